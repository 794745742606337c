"""A regression's loss as a function of its parameters."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array, blocks, lazy
from ..fast.bowl import Bowl, moments_of
from ..fast.passes import Data, Form, FullPass, MiniBatch
from ..fast.problems import Factored, FastProblem, Shortcut
from ..fast.robust import FromLeastSquares, corner_of, robust_move
from ..fitting.fit import Regression, as_rows, evaluate, median_size
from ..losses import LOSSES
from ..rates import Scales, safe_rate, stable_rate
from ..regression import Coordinates, RegressionLoss
from ..settings import Plan, Runner, as_numbers, check_held, check_settings, choose, defaults_of
from .arrival import SHARE_OF_LEAST, gap_within_four_digits
from .convex import convex_move
from .surface import Surface

# Up to here the textbook's problem is as quick as any.
FEW_POINTS = 100


class Objective(Surface):
    """`held` maps the index of a parameter to the value, in the user's units, that it keeps. `settings` are
    the loss's own. Curvature is that of the squared loss; for any other, that of Σr²/2n."""

    def __init__(
        self,
        regression: Regression,
        loss: str = "mse",
        delta: float | None = None,
        standardize: bool = False,
        held: Mapping[int, float] | None = None,
        **settings: Any,
    ) -> None:
        self.regression, self.loss, self.standardize = regression, loss, standardize
        self.kind, self.n, self.backend = choose(LOSSES, loss), regression.n, regression.backend
        given = settings | ({"delta": delta} if "delta" in self.kind.settings else {})
        self.settings: dict[str, Any] = defaults_of(self.kind) | check_settings(LOSSES, loss, given)
        self.factor, self.held = self.kind.factor(self.n), check_held(held, regression.size)
        x, moments = regression.columns, None
        if standardize and regression.degree:
            few = self.n <= FEW_POINTS
            moments = (x.mean(axis=0), x.std(axis=0)) if few else moments_of(regression.solution)
        with np.errstate(over="ignore", invalid="ignore"):
            super().__init__(Coordinates(regression.model, self.held, moments))
        self.centre, self.scale = self.coordinates.centre, self.coordinates.scale
        self.bowl = Bowl(regression.solution, regression.fit.sse, self.coordinates)

    def predict(self, points: ArrayLike, x: ArrayLike) -> Array:
        """The curve of each point at each x: shape (..., len(x))."""
        return evaluate(self.regression.fit.basis, self.as_points(points) @ self.bowl.to_internal.T, x)

    def design(self, x: ArrayLike) -> Array:
        """X: what each parameter multiplies, a row for each x."""
        return self.coordinates.design(as_rows(x, self.regression.model.columns)[0])

    def derivative(self, y: ArrayLike, y_hat: ArrayLike) -> Array:
        """Of each point's cost, by its prediction. The gradient is factor × derivative @ design."""
        y, y_hat = as_numbers(y, "y"), as_numbers(y_hat, "y_hat")
        return np.asarray(self.kind.derivative(np, y, y_hat, **self.settings))

    def pull(self, errors: ArrayLike) -> Array:
        """`derivative` from ŷ − y alone, under the name that version 0.1 gave it."""
        return self.derivative(0.0, errors)

    def steepness(self, size: ArrayLike) -> Array:
        """The size of the derivative at a residual of this size, on the average of its two sides."""
        return (self.derivative(0.0, size) - self.derivative(size, 0.0)) / 2

    def value(self, points: ArrayLike) -> Array:
        if not self.kind.squared:
            return self.full_pass().at(self.as_points(points))[0]
        return self._height(points, self.bowl.target) + self.factor / 2 * self.regression.fit.sse

    def gradient(self, points: ArrayLike) -> Array:
        """Every partial derivative, also those of held parameters."""
        if not self.kind.squared:
            return self.full_pass().at(self.as_points(points))[1]
        return self.fast_problem(Plan()).gradient(self.as_points(points))

    def excess(self, points: ArrayLike, losses: Array | None = None) -> Array:
        if self.kind.squared:
            return self._height(points, self.bowl.target_at_minimum)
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
            return self.bowl.minimum, self.factor / 2 * self.bowl.least_sse
        data = FromLeastSquares(self.regression, self.bowl)
        if (corner := corner_of(self.kind, self.settings)) is not None:
            robust_move(data, corner, 1e-9 * self.rough_loss())
        else:
            (columns, errors), y = data.read(slice(None)), self.regression.y
            data.position += convex_move(columns.T, y, y + errors, self.kind, self.settings)
        costs = 0.0
        for rows in blocks(self.n, 8192):
            costs += self._costs(y := self.regression.y[rows], y + data.read(rows)[1])
        return self.bowl.minimum + self.bowl.free_spread @ data.position, self.factor * costs

    @property
    def hessian(self) -> Array:
        return self.factor * self.bowl.triangle.T @ self.bowl.triangle

    @property
    def curvatures(self) -> Array:
        """The Hessian's eigenvalues over the free parameters, smallest first."""
        return self.factor * self.bowl.eigenvalues

    @property
    def condition_number(self) -> float:
        least, most = self.bowl.eigenvalues[[0, -1]].tolist()
        return most / least if least else np.inf

    def distance(self, points: ArrayLike) -> Array:
        """The root mean square gap between each point's curve and the best one."""
        with np.errstate(over="ignore", invalid="ignore"):
            gaps = (self.as_points(points) - self.minimum) @ self.bowl.triangle.T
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
        """The loss if every residual had this size, half of them on each side."""
        return self.factor * self.n * self._costs(np.zeros(2), np.array([residual, -residual])) / 2

    @lazy
    def baseline(self) -> float:
        """The loss of predicting mean(y)."""
        y, (mean, deviation) = self.regression.y, self.regression.y_summary
        if self.kind.squared:
            return self.loss_of(deviation)
        return self.factor * sum(self._costs(y[rows], mean) for rows in blocks(self.n, 16384))

    @lazy
    def tolerance(self) -> float:
        """A share of the least loss. Where that is next to nothing, the coefficients must agree instead."""
        least, size = self.minimum_loss, math.hypot(*self.bowl.triangle @ self.minimum) / self.n**0.5
        spread = (self.coordinates.in_x @ self.bowl.free_spread)[self.free] * self.n**0.5
        # The search for the minimum of another loss is less exact than the formula for the squared one.
        gap = gap_within_four_digits(self.best[self.free], spread, size, 1e-12 if self.kind.squared else 1e-7)
        agreeing = self.loss_of(gap)
        on_curve = least <= self.loss_of(max(1e-4 * gap, 1e-13 * size))
        tolerance = agreeing if on_curve else SHARE_OF_LEAST * least
        # No run can get closer than rounding allows.
        rounding = self.loss_of(1e-14 * size)
        if self.kind.squared:
            return max(tolerance, rounding)
        # One outlier makes the least loss as large as one likes, though it hardly moves the best curve.
        without_outliers = self.loss_of(10 * self.residual_size)
        return max(min(tolerance, max(SHARE_OF_LEAST * without_outliers, agreeing)), rounding, 1e-14 * least)

    def stable_rate(self, runner: Runner, batch_size: int | None = None) -> float | None:
        is_bowl = self.kind.squared and not self.batch(batch_size)
        return stable_rate(runner, float(self.curvatures[-1])) if is_bowl else None

    def default_rate(
        self, runner: Runner, batch_size: int | None = None, start: ArrayLike | None = None
    ) -> float:
        theta, batch, bowl = self.from_user(self.first_row(start)), self.batch(batch_size), self.bowl
        designs = (self.design(self.regression.columns[rows]).T[self.free] for rows in blocks(self.n, 16384))
        longest = max(float(np.square(some).sum(axis=0).max()) for some in designs) if batch else 0.0
        error = math.hypot(*bowl.triangle @ theta - bowl.target_at_minimum) / self.n**0.5
        if self.kind.squared:
            error, flatness = max(error, 1e-3 * self.regression.y_summary[1]) or 1.0, (1.0, 1.0)
        else:
            # An outlier can drag the least-squares curve any distance from the one that this loss leads to.
            resistant = max(float(self.distance(theta)), 1e-3 * self.spread)
            error = min(max(error, resistant / 2), 2 * resistant) or 1.0
            # A corner curves without bound, so there the rate has to settle for getting near.
            has_corner = self.steepness(1e-200 * error) > self.steepness(error) / 2
            near = max(self.regression.typical_residual / 2, error / 100 if has_corner else 1e-50 * error)
            # A loss that curves ever more steeply is least stable at the start.
            flatness = (min(map(self._flatness, (near, 4 * (error + near)))), self._flatness(error / 4))
        return safe_rate(runner, Scales(self.kind, self.n, bowl.eigenvalues, error, longest, flatness), batch)

    def equivalent_rate(self, rate: float, loss: str, runner: Runner | None = None) -> float:
        """The rate that takes the same full-batch steps under another squared-loss convention."""
        if runner is not None and runner.adaptive:
            return rate
        return rate * self.factor / choose(LOSSES, loss).factor(self.n)

    def plain_problem(self) -> RegressionLoss | None:
        x, y = self.regression.columns, self.regression.y
        return RegressionLoss(self.design(x), y, self.kind, self.settings) if self.n <= FEW_POINTS else None

    def fast_problem(self, plan: Plan) -> FastProblem:
        if self.batch(plan.batch_size):
            whole = self.full_pass()
            return MiniBatch(whole.form, whole.numbers._replace(factor=self.kind.weight))
        if self.kind.squared and not plan.pass_per_step:
            return Shortcut(None, Factored(self.bowl.triangle, self.bowl.target, self.factor))
        return self.full_pass()

    def full_pass(self, rows: Any = slice(None)) -> FullPass:
        """Over all the rows, or over a sample that stands for them."""
        x, y, kind = self.regression.columns[rows], self.regression.y[rows], self.kind
        data = Data(x, y, self.centre, 1 / self.scale, self.factor * (self.n / len(y)), self.settings)
        return FullPass(Form(self.regression.model, kind.value, kind.derivative, kind.summed), data)

    def needs_pass(self) -> bool:
        return not self.kind.squared

    def rough_loss(self) -> float:
        deviation = self.regression.y_summary[1]
        return self.factor * self.n * max(deviation, deviation**2) if self.needs_pass() else self.baseline

    def stop_scale(self) -> float:
        return self.kind.to_sum(self.n)

    def _height(self, points: ArrayLike, target: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):
            array = self.as_points(points)
            error = self.bowl.triangle @ array.reshape(-1, self.size).T - target[:, None]
            return np.asarray(self.factor / 2 * (error * error).sum(axis=0)).reshape(array.shape[:-1])[()]

    def _flatness(self, size: float) -> float:
        """A residual over the slope there, from the first size at which the loss has a slope."""
        sizes = size * 2.0 ** np.arange(200)
        first = sizes[np.argmax(self.steepness(sizes) > 0)]
        return float(first / self.steepness(first))

    def _costs(self, y: Array, y_hat: Array | float) -> float:
        return float(self.kind.value(np, y, y_hat, **self.settings).sum())
