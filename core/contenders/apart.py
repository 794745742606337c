"""Runs a race in a process of its own.

In the server's process, a race and the visitors would fight over Python's one lock: the times would be wrong
and every page slow. A process can also be stopped at any moment, and takes TensorFlow's memory with it.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

from ..messages import InputError, Message
from .race import Race, Rules
from .standings import Standings

_CHECK_EVERY = 0.1  # seconds
_IMPORT_ROOT = Path(__file__).parents[__name__.count(".")]


def run_apart(standings: Standings, rules: Rules, check: Callable[[], None] = lambda: None) -> None:
    """Fills in the standings as the race goes. `check` is called often, and cancels the race by raising."""
    refusals: list[Message] = []
    with _launch() as process:
        reader = threading.Thread(target=_listen, args=(process.stdout, standings, refusals), daemon=True)
        reader.start()
        try:
            if process.stdin:
                process.stdin.write(pickle.dumps((standings.trial, rules)))
                process.stdin.close()
            while reader.is_alive():
                check()
                reader.join(_CHECK_EVERY)
        finally:
            process.kill()
            reader.join()
    if refusals:
        raise InputError(refusals[0].template, **refusals[0].values)
    if not standings.is_complete:
        raise InputError("The race broke off, most likely for lack of memory. Choose fewer points.")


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
    trial, rules = pickle.load(sys.stdin.buffer)
    with os.fdopen(os.dup(1), "wb") as stream:
        os.dup2(2, 1)  # whatever a library prints must not mix with the news

        def tell(news: object) -> None:
            pickle.dump(news, stream)
            stream.flush()

        try:
            Race(trial, rules, tell).run()
            tell(None)
        except InputError as error:
            tell(error.message)
