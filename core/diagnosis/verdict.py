"""What can be said about how a run ended."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from ..common.messages import Message


class Status(StrEnum):
    CONVERGED = "converged"
    HOVERING = "hovering"
    UNFINISHED = "unfinished"
    DIVERGED = "diverged"

    @property
    def label(self) -> Message:
        return _LABELS[self]


_LABELS = {
    Status.CONVERGED: Message("converged"),
    Status.HOVERING: Message("hovering"),
    Status.UNFINISHED: Message("unfinished"),
    Status.DIVERGED: Message("diverged"),
}


class Cause(Enum):
    """Why a run is not at the minimum."""

    UNSTABLE = auto()
    OVERSHOOT = auto()
    BATCH_NOISE = auto()
    SMALL_RATE = auto()
    FALLING_RATE = auto()
    VALLEY = auto()
    WEIGHT_DECAY = auto()
    STOP_RULE = auto()
    # Nothing is wrong with the run but that it ended too soon.
    UNDER_WAY = auto()
    # It is held by the ground: a saddle, a summit or a slope with no end.
    TERRAIN = auto()
    LOCAL_MINIMUM = auto()
    MINIMUM_ELSEWHERE = auto()


@dataclass(frozen=True)
class Verdict:
    status: Status
    # None for a run that has arrived.
    cause: Cause | None
    message: Message

    @property
    def label(self) -> Message:
        return Message("local minimum") if self.cause is Cause.LOCAL_MINIMUM else self.status.label
