"""What a problem is made of, and how an answer to it is judged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations

from ..common.messages import Message
from .answers import DIGITS, agrees, leeway

Point = tuple[Fraction, Fraction]

# An answer this many leeways off, about 1%, was rounded too early or too far.
_NEARLY = 10


@dataclass(frozen=True)
class Marking:
    right: bool
    message: Message


@dataclass(frozen=True)
class Blank:
    label: str | Message
    answer: Fraction
    # The advice for each well-known slip, and the answer that the slip leads to.
    slips: Mapping[Message, Fraction]

    def judge(self, given: Fraction) -> Marking:
        if agrees(given, self.answer):
            return Marking(True, Message("Right."))
        for advice, wrong in self.slips.items():
            if agrees(given, wrong):
                return Marking(False, advice)
        is_whole = self.answer.denominator == 1
        if not is_whole and abs(given - self.answer) <= _NEARLY * leeway(self.answer):
            close = Message("Close. Round only at the end, to {digits} significant digits.", digits=DIGITS)
            return Marking(False, close)
        return Marking(False, Message("Not yet. Go through it once more, one term at a time."))

    def tells_slips_apart(self) -> bool:
        """Whether no typed number could match two of the answer and its slips."""
        outcomes = combinations([self.answer, *self.slips.values()], 2)
        return all(abs(one - other) > 2 * (leeway(one) + leeway(other)) for one, other in outcomes)


@dataclass(frozen=True)
class Step:
    """One step of a worked solution: what to do, and the arithmetic."""

    words: Message
    lines: Sequence[str]


@dataclass(frozen=True)
class Exercise:
    task: Message
    questions: Sequence[Blank]
    working: Sequence[Step]
    points: Sequence[Point] = ()
    # The other numbers in the task, by name.
    given: Mapping[str, Fraction] = field(default_factory=dict)
    # The function, in problems that have one instead of points.
    formula: str = ""
