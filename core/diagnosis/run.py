"""A run as callers get it: its record, with the verdict on it."""

from collections.abc import Sequence

import numpy as np

from ..common.arrays import lazy
from ..common.messages import Message
from ..descent.record import Record
from .advice import Advice, advise
from .judge import judge
from .verdict import Status, Verdict


class Run(Record):
    @lazy
    def verdict(self) -> Verdict:
        return judge(self)

    @lazy
    def advice(self) -> Advice | None:
        """A change that was tried and helped."""
        return advise(self, self.verdict.cause)

    @property
    def status(self) -> Status:
        return self.verdict.status

    @property
    def message(self) -> Message:
        """The status with its cause, and the advice if there is any."""
        if self.advice is None:
            return self.verdict.message
        return Message("{verdict} {advice}", verdict=self.verdict.message, advice=self.advice.message)


def ranking(runs: Sequence[Run]) -> list[int]:
    """The runs' indexes in order: by arrival, then by final loss, and those that diverged behind."""

    def result(index: int) -> tuple[bool, float, float]:
        arrival, diverged = runs[index].steps_to(), runs[index].status is Status.DIVERGED
        if arrival is not None or diverged:
            return diverged, arrival or 0, 0
        return False, np.inf, runs[index].losses[-1]

    return sorted(range(len(runs)), key=result)
