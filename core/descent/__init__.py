"""Gradient descent on a regression's loss or on a landscape."""

from ..settings import SCHEDULES, Plan, Runner
from .api import MAX_RUNNERS, descend, descend_on, descend_rates, race, tape_gradient
from .landscape import Landscape
from .objective import Objective
from .run import Run
from .surface import Surface
from .tuning import Sweep, sweep

__all__ = [
    "MAX_RUNNERS",
    "SCHEDULES",
    "Landscape",
    "Objective",
    "Plan",
    "Run",
    "Runner",
    "Surface",
    "Sweep",
    "descend",
    "descend_on",
    "descend_rates",
    "race",
    "sweep",
    "tape_gradient",
]
