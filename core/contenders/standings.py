"""What a race has found so far. One thread may read it while another adds to it."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..common.messages import Message
from .entries import CONTENDERS, SHORTCUT
from .timing import Result
from .trial import Trial


@dataclass(frozen=True)
class Stage:
    """What the race is doing, and the share of it that is done."""

    words: Message
    share: float = 0.0
    # The contender and the size, which are to blame if the process dies now.
    turn: tuple[str, int] | None = None


@dataclass(frozen=True)
class Finish:
    """One contender's result at one size, or why it has none."""

    contender: str
    n: int
    outcome: Result | Message
    failed: bool = False

    @staticmethod
    def failure(contender: str, n: int, cause: str | Message) -> "Finish":
        return Finish(contender, n, Message("Failed on {n} points: {cause}", n=f"{n:,}", cause=cause), True)


class Standings:
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.entered = [id for id in CONTENDERS if id != SHORTCUT or trial.has_shortcut]
        self.stage = Stage(Message("Making the points"))
        self.finishes: list[Finish] = []
        self.is_complete = False

    def take(self, news: Stage | Finish) -> None:
        if isinstance(news, Stage):
            self.stage = news
        else:
            self.finishes.append(news)

    @property
    def size(self) -> int:
        """The largest size that has been reached."""
        return self.finishes[-1].n if self.finishes else self.trial.sizes[0]

    def outcome(self, id: str, n: int) -> Result | Message | None:
        return next((found.outcome for found in self.finishes if (found.contender, found.n) == (id, n)), None)

    def history(self, id: str) -> list[Result]:
        """One contender's results, smallest size first."""
        return [found for n in self.trial.sizes if isinstance(found := self.outcome(id, n), Result)]

    def results(self, n: int) -> dict[str, Result]:
        return {id: found for id in self.entered if isinstance(found := self.outcome(id, n), Result)}

    def largest_difference(self, n: int) -> float | None:
        """In a or b, between any two contenders after any step that both took."""
        paths = [result.path for result in self.results(n).values() if len(result.path)]
        gaps = (np.abs(one[: len(other)] - other[: len(one)]).max() for one, other in combinations(paths, 2))
        return max(map(float, gaps), default=None)
