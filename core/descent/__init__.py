"""Gradient descent on a regression's loss or on a landscape."""

from .api import MAX_RUNNERS, descend, descend_on, descend_rates, race
from .objective import Objective
from .run import Run, Status
from .settings import SCHEDULES, Plan, Runner
from .surface import Surface

__all__ = [
    "MAX_RUNNERS",
    "SCHEDULES",
    "Objective",
    "Plan",
    "Run",
    "Runner",
    "Status",
    "Surface",
    "descend",
    "descend_on",
    "descend_rates",
    "race",
]
