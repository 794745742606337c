"""The race: every contender at every size, smallest first."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..arrays import Array
from ..backends import get_backend
from ..messages import InputError, Message
from .entries import CONTENDERS
from .limits import check_memory, check_size
from .standings import Finish, Stage, Standings
from .timing import Budget, Result
from .trial import Trial

SMALLER_SHARE = 0.1  # of the budget, at each size on the way to the full one


@dataclass(frozen=True)
class Rules:
    budget: float = 2.0  # seconds for each contender at the full size
    tensorflow: bool = True


class Race:
    def __init__(self, trial: Trial, rules: Rules, tell: Callable[[Stage | Finish], None]) -> None:
        self.trial, self.rules, self.tell = trial, rules, tell
        self.standings = Standings(trial)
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
            try:
                finish = Finish(id, n, self._turn(id, x[:n], y[:n], seconds))
            except InputError as error:
                finish = Finish(id, n, error.message)
            self.spent += seconds
            self.standings.take(finish)
            self.tell(finish)
        return self.standings

    def _turn(self, id: str, x: Array, y: Array, seconds: float) -> Result:
        contender, trial = CONTENDERS[id], replace(self.trial, n=len(x))
        if earlier := self.standings.history(id):
            guess = earlier[-1].scaled_to(trial)
            # A step cannot be cut short, so one that would take most of the budget is not begun.
            if guess.seconds / trial.steps > self.rules.budget / 2:
                return guess
        elif contender.backend == "tensorflow":
            self._announce(Message("Loading TensorFlow"), 0)
            get_backend("tensorflow")
        check_memory(contender.bytes_per_point * trial.n)
        words = Message("{contender} on {n} points", contender=contender.name, n=f"{trial.n:,}")
        self._announce(words, 0)
        return contender.time(
            trial, x, y, Budget(seconds, lambda done: self._announce(words, done * seconds))
        )

    def _announce(self, words: Message, seconds: float) -> None:
        self.tell(Stage(words, min((self.spent + seconds) / sum(self.budgets.values()), 1.0)))
