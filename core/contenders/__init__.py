"""One descent written five ways, and the race that times them on this machine."""

from .apart import run_apart
from .entries import CONTENDERS, SHORTCUT
from .limits import MOST_EVER, host_limit, most_points
from .queueing import Job, Queue
from .race import Rules
from .standings import Standings
from .timing import Result
from .trial import BATCH_SIZES, RACE_LOSSES, Trial

__all__ = [
    "BATCH_SIZES",
    "CONTENDERS",
    "MOST_EVER",
    "RACE_LOSSES",
    "SHORTCUT",
    "Job",
    "Queue",
    "Result",
    "Rules",
    "Standings",
    "Trial",
    "host_limit",
    "most_points",
    "run_apart",
]
