"""Descent Lab's engine: least squares, derivatives and gradient descent, on NumPy or TensorFlow."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import more_optimizers
from .api import descend, descend_on, descend_rates, race
from .common.memory import available_memory
from .common.messages import InputError, Message
from .descent.engine import MAX_RUNNERS, tape_gradient
from .descent.landscape import Landscape
from .descent.landscapes import LANDSCAPES, bowl
from .descent.objective import Objective
from .descent.surface import Surface
from .descent.tuning import Sweep, sweep
from .diagnosis.advice import Advice
from .diagnosis.run import Run
from .diagnosis.verdict import Status
from .fast.backends import BACKENDS, device_name, tensorflow_problem
from .fitting import MAX_COLUMNS, MAX_DEGREE, Fit, Regression, least_squares
from .losses import LOSSES
from .optimizers import OPTIMIZERS
from .settings import SCHEDULES, Plan, Runner

if TYPE_CHECKING:
    from .functions import parse_function
    from .tables import read_table

# SymPy and the file readers are slow to import, so only their callers pay for them.
_LAZY = {"parse_function": ".functions", "read_table": ".tables"}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
