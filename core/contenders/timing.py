"""A time budget for one contender, and what it did within it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter

from ..common.arrays import Array
from .trial import Trial

_REPORT_EVERY = 0.2  # seconds


@dataclass(frozen=True, eq=False)
class Result:
    trial: Trial
    # For all the trial's steps, whether or not all were taken.
    seconds: float
    # (a, b) after each step that was really taken.
    path: Array
    device: str = "CPU"
    # Seconds outside the run; None where there is no such stage.
    transfer: float | None = None
    compile: float | None = None

    @property
    def estimated(self) -> bool:
        return len(self.path) < self.trial.steps

    @property
    def points_per_second(self) -> float:
        return self.trial.visits / self.seconds

    def scaled_to(self, trial: Trial) -> "Result":
        """An estimate for a larger trial, of which not one step is taken."""
        seconds = trial.visits / self.points_per_second
        return replace(self, trial=trial, seconds=seconds, path=self.path[:0], transfer=None, compile=None)


class Budget:
    """Told of each step done, it says when to stop. Now and then, `report` gets the share done."""

    def __init__(self, seconds: float, report: Callable[[float], None]) -> None:
        self.seconds, self.report = seconds, report
        self.first: tuple[int, float] | None = None
        self.last, self.reported = (0, 0.0), 0.0

    def is_spent(self, done: int, steps: int) -> bool:
        # The clock starts after the first step, so that compiling and shuffling are not mistaken for steps.
        self.last = (done, perf_counter())
        self.first = self.first or self.last
        elapsed = self.last[1] - self.first[1]
        if elapsed > self.reported + _REPORT_EVERY:
            self.reported = elapsed
            self.report(min(max(done / steps, elapsed / self.seconds), 1))
        return elapsed >= self.seconds

    def remaining(self, steps: int) -> float:
        """The seconds that the steps not taken would take, at the pace of those that were."""
        done, now = self.last
        if self.first is None or done >= steps:
            return 0.0
        return (steps - done) * (now - self.first[1]) / (done - self.first[0])
