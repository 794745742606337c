"""What the scenes use of the engine, in one place. `ui/engine.py` says why they cannot import its parts."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import loop
from .api import descend_on, descend_rates, race
from .closed_form import line_sums, total
from .common.arrays import EPSILON, Array, blocks, lazy
from .common.formatting import (
    digits_beside,
    format_number,
    format_numbers,
    power_names,
    subscript,
    without_rounding,
)
from .common.hyperparameters import Hyperparameter, Term
from .common.messages import InputError, Message
from .common.time_axis import TIME_UNITS, TimeAxis
from .descent import contours, cost, sensitivity
from .descent.engine import MAX_RUNNERS
from .descent.landscape import Landscape
from .descent.landscapes import LANDSCAPES, bowl
from .descent.objective import Objective
from .descent.surface import Surface
from .descent.tuning import Tuning
from .diagnosis.advice import Advice
from .diagnosis.run import Run, ranking
from .diagnosis.verdict import Cause, Status
from .fast.backends import BACKENDS, load_tensorflow
from .fitting import MAX_COLUMNS, MAX_DEGREE, Fit, Regression, samples
from .fitting.equations import MOST_DIGITS, Notation, clearest_notation, plainest_notation, predictions
from .fitting.model_selection import DegreeTrial, hold_out, try_degrees
from .losses import LOSSES, Loss
from .optimizers import OPTIMIZERS, Moment, Optimizer
from .settings import SCHEDULES, Plan, Runner, choose

if TYPE_CHECKING:
    from . import calculus, contenders, functions, practice, tables


def __getattr__(name: str) -> object:
    """Some of these are slow to import, so only their users pay for them."""
    if name not in ("calculus", "contenders", "functions", "practice", "tables"):
        raise AttributeError(name)
    return import_module(f".{name}", __package__)
