"""A regression's loss as a function of its parameters."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array, blocks, lazy
from ..common.messages import InputError
from ..fast.backends.interface import Slope, Tensors
from ..fitting.fit import Regression, as_rows, evaluate, median_size
from ..losses import HALF_SQUARE, LOSSES
from ..settings import Plan, Runner, as_numbers, choose, positive_number, whole_number
from . import rates
from .coordinates import Coordinates
from .robust import robust_minimum
from .slopes import Bowl, FullPass, MiniBatch, design_columns
from .surface import Surface
from .tolerance import regression_tolerance


class Objective(Surface):
    """`held` maps the index of a parameter to the value, in the user's units, that it keeps.

    Curvature is that of the squared loss; for the absolute and Huber losses, that of Σr²/2n.
    """

    def __init__(
        self,
        regression: Regression,
        loss: str = "mse",
        delta: float = 1.0,
        standardize: bool = False,
        held: Mapping[int, float] | None = None,
    ) -> None:
        self.regression, self.loss, self.standardize = regression, loss, standardize
        self.kind, self.delta = choose(LOSSES, loss), positive_number(delta, "delta")
        self.size, self.n, self.backend = regression.size, regression.n, regression.backend
        self.factor = self.kind.factor(self.n)
        self.held = dict(held or {})
        self.free, self.start = np.ones(self.size, bool), np.zeros(self.size)
        for index, value in self.held.items():
            self.free[whole_number(index, "held", 0, self.size - 1)] = False
            self.start[index] = as_numbers(value, "held")
        if not self.free.any() or not np.isfinite(self.start).all():
            raise InputError("Hold parameters at finite values, and leave at least one free.")
        self.coordinates = Coordinates(regression, standardize, self.free, self.start)
        self.centre, self.scale = self.coordinates.centre, self.coordinates.scale
        self._whole = FullPass(regression.model, self.kind.penalty)

    def to_user(self, points: ArrayLike) -> Array:
        return np.where(self.free, self.as_points(points) @ self.coordinates.to_user.T, self.start)

    def from_user(self, coefficients: ArrayLike) -> Array:
        return self.as_points(coefficients) @ self.coordinates.from_user.T

    def predict(self, points: ArrayLike, x: ArrayLike) -> Array:
        """The curve of each point at each x: shape (..., len(x))."""
        return evaluate(self.regression.fit.basis, self.as_points(points) @ self.coordinates.to_internal.T, x)

    def design(self, x: ArrayLike) -> Array:
        """What each parameter multiplies, a row for each x. The gradient is factor·pull(residuals)·design."""
        rows, _ = as_rows(x, self.regression.model.columns)
        return np.array(design_columns(np, self.regression.model, rows, self.centre, 1 / self.scale)).T

    def pull(self, residuals: ArrayLike) -> Array:
        """What each residual ŷ − y puts into the gradient: itself, its sign, or itself cut off at δ."""
        return np.asarray(self.kind.penalty.pull(np, as_numbers(residuals, "residuals"), self.delta))

    def value(self, points: ArrayLike) -> Array:
        if not self.kind.squared:
            return self._pass(points)[0]
        return self._bowl(points, self.coordinates.target) + self.factor / 2 * self.regression.fit.sse

    def gradient(self, points: ArrayLike) -> Array:
        """Every partial derivative, also those of held parameters."""
        if not self.kind.squared:
            return self._pass(points)[1]
        array = self.as_points(points)
        return np.reshape(Bowl().by_hand(self._bowl_data())(array.reshape(-1, self.size), ())[1], array.shape)

    def excess(self, points: ArrayLike, losses: Array | None = None) -> Array:
        if self.kind.squared:
            return self._bowl(points, self.coordinates.target_at_minimum)
        return np.maximum((self.value(points) if losses is None else losses) - self.minimum_loss, 0.0)

    @property
    def minimum(self) -> Array:
        """The point with the least loss, over the free parameters."""
        return self._least[0]

    @property
    def minimum_loss(self) -> float:
        return self._least[1]

    @property
    def best(self) -> Array:
        """The minimum in the user's units."""
        exact = self.kind.squared and not self.held
        return self.regression.fit.coefficients if exact else self.to_user(self.minimum)

    @lazy
    def _least(self) -> tuple[Array, float]:
        if self.kind.squared:
            return self.coordinates.minimum, self.factor / 2 * self.coordinates.least_sse
        return robust_minimum(self)

    @property
    def hessian(self) -> Array:
        return self.factor * self.coordinates.triangle.T @ self.coordinates.triangle

    @property
    def curvatures(self) -> Array:
        """The Hessian's eigenvalues over the free parameters, smallest first."""
        return self.factor * self.coordinates.eigenvalues

    @property
    def condition_number(self) -> float:
        least, most = self.coordinates.eigenvalues[[0, -1]].tolist()
        return most / least if least else np.inf

    def distance(self, points: ArrayLike) -> Array:
        """The root mean square gap between each point's curve and the best one."""
        with np.errstate(over="ignore", invalid="ignore"):
            gaps = (self.as_points(points) - self.minimum) @ self.coordinates.triangle.T
            return np.asarray(np.linalg.norm(gaps, axis=-1) / self.n**0.5)

    @lazy
    def residual_size(self) -> float:
        """The median size of a residual at the minimum."""
        x, y = self.regression.sample
        return median_size(self.predict(self.minimum, x) - y, self.size)

    @lazy
    def spread(self) -> float:
        """How much y varies, outliers aside."""
        return float(self.predict(self.minimum, self.regression.sample[0]).std()) + self.residual_size

    def loss_of(self, residual: float) -> float:
        """The loss if every residual had this size."""
        return self.factor * self.n * float(self.kind.penalty.charge(np, residual, self.delta))

    @lazy
    def baseline(self) -> float:
        """The loss of predicting mean(y)."""
        y, (mean, deviation) = self.regression.y, self.regression.y_summary
        if self.kind.squared:
            return self.loss_of(deviation)
        charges = (self.kind.penalty.charge(np, mean - y[rows], self.delta) for rows in blocks(self.n, 16384))
        return self.factor * sum(float(some.sum()) for some in charges)

    @lazy
    def tolerance(self) -> float:
        return regression_tolerance(self)

    def stable_rate(self, runner: Runner, batch_size: int | None = None) -> float | None:
        if runner.adaptive or not self.kind.squared or self.batch(batch_size):
            return None
        return rates.limit(runner, float(self.curvatures[-1]))

    def default_rate(
        self, runner: Runner, batch_size: int | None = None, start: ArrayLike | None = None
    ) -> float:
        return rates.safe_rate(self, runner, self.batch(batch_size), self.from_user(self.first_row(start)))

    def equivalent_rate(self, rate: float, loss: str, runner: Runner | None = None) -> float:
        """The rate that takes the same full-batch steps under another squared-loss convention."""
        if runner is not None and runner.adaptive:
            return rate
        return rate * self.factor / choose(LOSSES, loss).factor(self.n)

    def slope(self, plan: Plan) -> tuple[Slope, Tensors]:
        if self.batch(plan.batch_size):
            batched = MiniBatch(self.regression.model, self.kind.penalty, self.kind.summed)
            return batched, self._rows_data(self.kind.weight)
        if self.kind.penalty is HALF_SQUARE and not plan.pass_per_step:
            return Bowl(), self._bowl_data()
        return self._whole, self._rows_data(self.factor)

    def needs_pass(self) -> bool:
        return not self.kind.squared

    def rough_loss(self) -> float:
        deviation = self.regression.y_summary[1]
        return self.factor * self.n * max(deviation, deviation**2) if self.needs_pass() else self.baseline

    def stop_scale(self) -> float:
        return 2 / self.factor if self.kind.squared else self.n

    def _bowl(self, points: ArrayLike, target: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            array = self.as_points(points)
            error = self.coordinates.triangle @ array.reshape(-1, self.size).T - target[:, None]
            return np.asarray(self.factor / 2 * (error * error).sum(axis=0)).reshape(array.shape[:-1])[()]

    def _bowl_data(self) -> Tensors:
        return self.coordinates.triangle, self.coordinates.target, self.factor

    def _rows_data(self, factor: float) -> Tensors:
        return self.regression.columns, self.regression.y, self.centre, 1 / self.scale, self.delta, factor

    def _pass(self, points: ArrayLike) -> tuple[Array, Array]:
        array = self.as_points(points)
        flat, by_hand = array.reshape(-1, self.size), self._whole.by_hand(self._rows_data(self.factor))
        loss, gradient = np.empty(len(flat)), np.empty(flat.shape)
        with np.errstate(over="ignore", invalid="ignore"):
            for some in blocks(len(flat), max(16, 32768 // self.n)):
                loss[some], gradient[some] = by_hand(flat[some], ())
        return loss.reshape(array.shape[:-1])[()], gradient.reshape(array.shape)
