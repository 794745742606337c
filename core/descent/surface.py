"""Anything that gradient descent can walk on: a regression's loss, or a landscape."""

import math
from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..common.arrays import Array
from ..common.messages import InputError
from ..fast.backends.interface import Slope, Tensors
from ..optimizers import OPTIMIZERS, Moment
from ..settings import Plan, Runner, as_numbers

# An adaptive rule's step hardly depends on the gradient's size, so its rate is a share of the way to go.
_SHARE_OF_DISTANCE = {"adagrad": 0.3, "rmsprop": 0.01, "adadelta": 10.0, "adamax": 0.1, "lion": 0.01}


class Surface(ABC):
    """Points are arrays of shape (..., size) in the coordinates that descent moves in."""

    size: int
    free: NDArray[np.bool_]
    start: Array  # the default start, in the user's units
    n = 0  # rows of data, which a landscape has none of
    backend = "numpy"

    @property
    @abstractmethod
    def baseline(self) -> float:
        """A typical loss, against which others count as small or large."""

    @property
    @abstractmethod
    def tolerance(self) -> float:
        """The loss above the minimum that counts as having arrived."""

    @property
    def has_minimum(self) -> bool:
        return True

    @abstractmethod
    def value(self, points: ArrayLike) -> Array: ...

    @abstractmethod
    def gradient(self, points: ArrayLike) -> Array: ...

    @abstractmethod
    def excess(self, points: ArrayLike, losses: Array | None = None) -> Array:
        """The loss above the minimum. Passing the losses at the points may save computing them again."""

    @abstractmethod
    def default_rate(
        self, runner: Runner, batch_size: int | None = None, start: ArrayLike | None = None
    ) -> float:
        """A rate that is stable, and slow enough to watch."""

    @abstractmethod
    def slope(self, plan: Plan) -> tuple[Slope, Tensors]:
        """The loss for the loop, and its data."""

    def in_view(self, point: Array) -> bool:
        """Whether the point is where the minimum was sought. Elsewhere an equal loss is no arrival."""
        return True

    def stable_rate(self, runner: Runner, batch_size: int | None = None) -> float | None:
        """The rate from which the runner diverges, where theory gives one."""
        return None

    def to_user(self, points: ArrayLike) -> Array:
        return self.as_points(points)

    def from_user(self, coefficients: ArrayLike) -> Array:
        return self.as_points(coefficients)

    def needs_pass(self) -> bool:
        """Whether each evaluation of the loss reads all the data."""
        return False

    def rough_loss(self) -> float:
        """A loss at least as large as the baseline that takes no pass to find."""
        return self.baseline

    def stop_scale(self) -> float:
        """What the stop rule multiplies the loss by."""
        return 1.0

    def batch(self, batch_size: int | None) -> int | None:
        """The batch size, or None if a batch is all the data."""
        return batch_size if batch_size is not None and batch_size < self.n else None

    def as_points(self, points: ArrayLike) -> Array:
        array = as_numbers(points, "start")
        if array.shape[-1:] != (self.size,):
            raise InputError("Give {size} numbers, one for each parameter.", size=self.size)
        return array

    def first_row(self, start: ArrayLike | None) -> Array:
        """The start in the user's units, with held parameters at their values."""
        row = self.start if start is None else self.as_points(np.ravel(as_numbers(start, "start")))
        if not np.isfinite(row).all():
            raise InputError("The start must be made of finite numbers.")
        return np.where(self.free, row, self.start)


def adaptive_rate(runner: Runner, distance: float, plain_rate: float) -> float:
    """`plain_rate` is the one that SGD would get."""
    rule = OPTIMIZERS[runner.optimizer]
    # On a gradient much smaller than its ε or its first accumulator, a rule is only SGD at another rate.
    faint = Moment(gradient=1e-100, parameters=0.0, rate=1.0, t=1e9)
    as_plain = plain_rate * faint.gradient / -rule.rule(np, faint, dict(rule.state), runner.settings)["step"]
    rate = max(_SHARE_OF_DISTANCE.get(runner.optimizer, 0.05) * distance, float(as_plain))
    # Weight decay takes rate × decay of each parameter per step, which has to stay a small part.
    decay = runner.settings.weight_decay if runner.optimizer == "adamw" else 0
    return round_down(min(rate, 0.1 / decay) if decay else rate)


def round_down(rate: float) -> float:
    """Keep two digits, so that the rate on the screen is the rate in use."""
    if not 1e-300 < rate < 1e300:
        raise InputError("The numbers are too large or too small to choose a learning rate for.")
    power = math.floor(math.log10(rate)) - 1
    return float(f"{math.floor(rate / 10.0**power + 1e-9)}e{power}")
