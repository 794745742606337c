"""The race: every contender at every size, smallest first."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

from core.common.arrays import Array
from core.common.messages import InputError, Message
from core.contenders.entries import CONTENDERS
from core.contenders.standings import Finish, Stage, Standings
from core.contenders.timing import Budget, Result
from core.fast.backends import get_backend, is_loaded
from core.fast.backends.faults import cause_of

from .limits import check_memory, check_size

SMALLER_SHARE = 0.1  # of the budget, at each size on the way to the full one
OUT_OF_MEMORY = Message("the memory ran out")


def blame(error: Exception) -> str | Message:
    logging.getLogger(__name__).warning("A race met an error.", exc_info=error)
    # TensorFlow has its own class for this, which cannot be named without importing it.
    is_memory = isinstance(error, MemoryError) or type(error).__name__ == "ResourceExhaustedError"
    return OUT_OF_MEMORY if is_memory else cause_of(error)


@dataclass(frozen=True)
class Rules:
    budget: float = 2.0  # seconds for each contender at the full size
    tensorflow: bool = True


class Heats:
    """Takes the turns that the standings still lack."""

    def __init__(self, standings: Standings, rules: Rules, tell: Callable[[Stage | Finish], None]) -> None:
        self.standings, self.rules, self.tell = standings, rules, tell
        self.trial = trial = standings.trial
        racing = [
            id for id in self.standings.entered if rules.tensorflow or CONTENDERS[id].backend == "numpy"
        ]
        self.budgets = {
            (id, n): rules.budget * (1 if n == trial.n else SMALLER_SHARE)
            for n in trial.sizes
            for id in racing
        }
        self.spent = 0.0

    def run(self) -> Standings:
        check_size(self.trial.n)
        x, y = self.trial.points()
        for (id, n), seconds in self.budgets.items():
            if self.standings.outcome(id, n) is None:
                finish = self._finish(id, x[:n], y[:n], seconds)
                self.standings.take(finish)
                self.tell(finish)
            self.spent += seconds
        return self.standings

    def _finish(self, id: str, x: Array, y: Array, seconds: float) -> Finish:
        for earlier in self.standings.finishes:
            if earlier.contender == id and earlier.failed:
                return replace(earlier, n=len(x))
        try:
            return Finish(id, len(x), self._turn(id, x, y, seconds))
        except InputError as error:
            return Finish(id, len(x), error.message)
        except Exception as error:
            return Finish.failure(id, len(x), blame(error))

    def _turn(self, id: str, x: Array, y: Array, seconds: float) -> Result:
        contender, trial = CONTENDERS[id], replace(self.trial, n=len(x))

        def announce(words: Message, done: float = 0.0) -> None:
            share = (self.spent + done * seconds) / sum(self.budgets.values())
            self.tell(Stage(words, min(share, 1.0), (id, trial.n)))

        if earlier := self.standings.history(id):
            guess = earlier[-1].scaled_to(trial)
            # A step cannot be cut short, so one that would take most of the budget is not begun.
            if guess.seconds / trial.steps > self.rules.budget / 2:
                return guess
        if not is_loaded(contender.backend):
            announce(Message("Loading TensorFlow"))
            get_backend(contender.backend)
        check_memory(contender.bytes_per_point * trial.n)
        words = Message("{contender} on {n} points", contender=contender.name, n=f"{trial.n:,}")
        announce(words)
        return contender.time(trial, x, y, Budget(seconds, lambda done: announce(words, done)))
