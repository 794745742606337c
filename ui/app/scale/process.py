"""Runs a race in a process of its own.

In the server's process, a race and the visitors would fight over Python's one lock: the times would be wrong
and every page slow. A process can also be stopped at any moment, and takes TensorFlow's memory with it.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from core.common.memory import kills_for_memory
from core.common.messages import InputError, Message
from core.contenders.standings import Finish, Standings

from .heats import OUT_OF_MEMORY, Heats, Rules, blame

_CHECK_EVERY = 0.1  # seconds
_IMPORT_ROOT = Path(__file__).parents[__name__.count(".")]
_SIGNALS = {number.value: number.name for number in signal.Signals}


def run_in_process(standings: Standings, rules: Rules, check: Callable[[], None] = lambda: None) -> None:
    """Fills in the standings as the race goes. `check` is called often, and cancels the race by raising."""
    while True:
        kills = kills_for_memory()
        code = _run_process(standings, rules, check)
        if standings.is_complete:
            return
        if _SIGNALS.get(-code) == "SIGKILL" and kills_for_memory() > kills:
            cause = OUT_OF_MEMORY
        else:
            cause = Message("the process ended with code {code}", code=_SIGNALS.get(-code, code))
        turn = standings.stage.turn
        if turn is None or standings.outcome(*turn) is not None:
            raise InputError("The race broke off: {cause}", cause=cause)
        # A contender took the process with it. The others go on in a new one.
        standings.take(Finish.failure(*turn, cause))


def _run_process(standings: Standings, rules: Rules, check: Callable[[], None]) -> int:
    """Returns the exit code."""
    refusals: list[Message] = []
    with _launch() as process:
        reader = threading.Thread(target=_listen, args=(process.stdout, standings, refusals), daemon=True)
        reader.start()
        try:
            if process.stdin:
                # If the process has died already, its exit code says so.
                with suppress(OSError), process.stdin:
                    pickle.dump((standings, rules), process.stdin)
            while reader.is_alive():
                check()
                reader.join(_CHECK_EVERY)
        finally:
            process.kill()
            reader.join()
    if refusals:
        raise InputError(refusals[0].template, **refusals[0].values)
    return process.returncode


def _launch() -> subprocess.Popen[bytes]:
    start = f"import sys; sys.path.insert(0, sys.argv[1]); from {__name__} import serve; serve()"
    command = [sys.executable, "-P", "-c", start, str(_IMPORT_ROOT)]
    try:
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    except OSError as error:
        raise InputError("The server could not start a race: {reason}", reason=error.strerror) from error


def _listen(stream: IO[bytes], standings: Standings, refusals: list[Message]) -> None:
    # A stopped race may end in the middle of its news.
    with suppress(EOFError, pickle.UnpicklingError):
        while (news := pickle.load(stream)) is not None:
            if isinstance(news, Message):
                refusals.append(news)
            else:
                standings.take(news)
        standings.is_complete = True


def serve() -> None:
    """The racing process. If the server has gone, its next piece of news fails and ends it."""
    standings, rules = pickle.load(sys.stdin.buffer)
    with os.fdopen(os.dup(1), "wb") as stream:
        os.dup2(2, 1)  # whatever a library prints must not mix with the news

        def tell(news: object) -> None:
            pickle.dump(news, stream)
            stream.flush()

        try:
            Heats(standings, rules, tell).run()
            tell(None)
        except InputError as error:
            tell(error.message)
        except Exception as error:
            tell(Message("The race broke off: {cause}", cause=blame(error)))
