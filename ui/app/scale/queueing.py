"""Heavy work takes turns, so that one visitor cannot starve a class and no race slows another."""

import threading
from collections.abc import Callable
from time import monotonic

from core.common.messages import InputError, Message

Work = Callable[[Callable[[], None]], None]

MOST_JOBS = 20
PATIENCE = 5.0  # seconds that work goes on with nobody watching


class _Stopped(Exception):
    pass


class Job:
    """Its owner calls `watch` every so often. Once that stops, the owner has left, and the job ends."""

    def __init__(self, patience: float) -> None:
        self._patience, self._unwatched, self._checked = patience, 0.0, monotonic()
        self.cancelled = False
        self.ended = threading.Event()
        # Why it failed, if it did.
        self.problem: Message | None = None

    def watch(self) -> None:
        self._unwatched = 0.0

    def cancel(self) -> None:
        self.cancelled = True

    def check(self) -> None:
        # Whatever held this thread up may have held up the owner's too, so a long gap counts for little.
        now = monotonic()
        self._unwatched += min(now - self._checked, self._patience / 5)
        self._checked = now
        if self._unwatched > self._patience:
            self.cancel()
        if self.cancelled:
            raise _Stopped


class Queue:
    """First come, first served, one at a time."""

    def __init__(self, most: int = MOST_JOBS, patience: float = PATIENCE) -> None:
        self._most, self._patience = most, patience
        self._jobs: list[Job] = []
        self._changed = threading.Condition()

    def submit(self, work: Work) -> Job:
        """The work is handed a check, which it must call often."""
        job = Job(self._patience)
        with self._changed:
            if len(self._jobs) >= self._most:
                raise InputError(
                    "{count} races are waiting already. Try again in a minute.", count=self._most
                )
            self._jobs.append(job)
        threading.Thread(target=self._serve, args=(job, work), daemon=True).start()
        return job

    def ahead_of(self, job: Job) -> int:
        with self._changed:
            return self._jobs.index(job) if job in self._jobs else 0

    def _serve(self, job: Job, work: Work) -> None:
        try:
            with self._changed:
                while self._jobs[0] is not job:
                    job.check()
                    self._changed.wait(min(self._patience / 25, 0.2))
            job.check()
            work(job.check)
        except _Stopped:
            pass
        except InputError as error:
            job.problem = error.message
        finally:
            with self._changed:
                self._jobs.remove(job)
                self._changed.notify_all()
            job.ended.set()
