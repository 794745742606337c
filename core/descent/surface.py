"""Anything that gradient descent can walk on: a regression's loss, or a landscape."""

from abc import ABC, abstractmethod

from numpy.typing import ArrayLike

from ..common.arrays import Array
from ..fast.problems import FastProblem
from ..loop import Problem
from ..regression import Coordinates
from ..settings import Plan, Runner, as_points, first_row


class Surface(ABC):
    """Points are arrays of shape (..., size) in the coordinates that descent moves in."""

    n = 0  # rows of data, which a landscape has none of
    backend = "numpy"

    def __init__(self, coordinates: Coordinates) -> None:
        self.coordinates, self.size, self.free = coordinates, len(coordinates.free), coordinates.free
        self.start = coordinates.start  # the default start, in the user's units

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
    def fast_problem(self, plan: Plan) -> FastProblem: ...

    def plain_problem(self) -> Problem | None:
        """The textbook's problem, where there are so few points that nothing is faster."""
        return None

    def in_view(self, point: Array) -> bool:
        """Whether the point is where the minimum was sought. Elsewhere an equal loss is no arrival."""
        return True

    def stable_rate(self, runner: Runner, batch_size: int | None = None) -> float | None:
        """The rate from which the runner diverges, where theory gives one."""
        return None

    def to_user(self, points: ArrayLike) -> Array:
        return self.coordinates.to_user(self.as_points(points))

    def from_user(self, coefficients: ArrayLike) -> Array:
        return self.as_points(coefficients) @ self.coordinates.in_z.T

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
        return as_points(points, self.size)

    def first_row(self, start: ArrayLike | None) -> Array:
        return first_row(start, self.start, self.free)
