"""A function f(x, y) as a surface to descend on."""

import math
from collections.abc import Callable
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array, Tensor, Tensors, lazy
from ..common.messages import InputError, Message
from ..fast.problems import FastProblem, Formula, Height
from ..rates import adaptive_rate, round_down
from ..regression import Coordinates, Model
from ..settings import Plan, Runner
from .arrival import SHARE_OF_LEAST
from .minima import find_minima
from .surface import Surface

_CLOSE = 0.004  # of the window: about two pixels

Window: TypeAlias = tuple[tuple[float, float], tuple[float, float]]


class Differentiable(Protocol):
    """f and its partial derivatives on any array namespace, as `parse_function` gives them."""

    @property
    def evaluate(self) -> Callable[..., Tensor]: ...

    @property
    def gradient(self) -> Callable[..., Tensors]: ...


class Landscape(Surface):
    """`window` is ((x from, x to), (y from, y to)). `minima` are sought in it, unless they are given."""

    def __init__(
        self,
        function: Differentiable,
        start: ArrayLike = (3.0, 3.0),
        window: Window = ((-5.0, 5.0), (-5.0, 5.0)),
        name: Message | None = None,
        formula: str = "",
        minima: ArrayLike | None = None,
        constants: tuple[float, ...] = (),
    ) -> None:
        self.name, self.formula, self.window = name or Message("Your own f(x, y)"), formula, window
        # A typed function has letters of its own, as in L(w, b).
        self.variables = list(getattr(function, "variables", "xy"))
        self.signature = f"{getattr(function, 'name', 'f')}({', '.join(self.variables)})"
        super().__init__(Coordinates(Model(columns=2, degree=1, intercept=False), {}, None))
        self.start = self.coordinates.start = self.as_points(start)
        self.low, self.high = np.array(window, dtype=np.float64).T
        if not np.all((self.low < self.high) & np.isfinite(self.high - self.low)):
            raise InputError("The window must run from a lower number to a higher one.")
        self.width = float(np.max(self.high - self.low))
        self.height = Height(Formula(function.evaluate, function.gradient), constants)
        self.height.private, self._known_minima = name is None, minima

    def value(self, points: ArrayLike) -> Array:
        array = self.as_points(points)
        with np.errstate(all="ignore"):
            _, heights = self.height.terms(np, list(array.reshape(-1, 2).T), ())
        return np.asarray(heights).reshape(array.shape[:-1])[()]

    def gradient(self, points: ArrayLike) -> Array:
        with np.errstate(all="ignore"):
            return self.height.gradient(self.as_points(points))

    def hessian_at(self, points: ArrayLike, reach: float = 1e-6) -> Array:
        """Second derivatives, shape (..., 2, 2), from the gradient `reach` of the window to either side."""
        array, step = self.as_points(points)[..., None, :], reach * self.width
        with np.errstate(all="ignore"):
            ahead, behind = self.gradient(array + step * np.eye(2)), self.gradient(array - step * np.eye(2))
            rows = (ahead - behind) / (2 * step)
            return (rows + rows.swapaxes(-1, -2)) / 2

    def excess(self, points: ArrayLike, losses: Array | None = None) -> Array:
        return (self.value(points) if losses is None else losses) - self.minimum_loss

    def in_view(self, point: Array) -> bool:
        margin = 0.01 * (self.high - self.low)
        return bool(((self.low - margin <= point) & (point <= self.high + margin)).all())

    @lazy
    def minima(self) -> Array:
        """The lowest of the minima in the window, one in each row. There may be none."""
        if self._known_minima is not None:
            return np.reshape(self._known_minima, (-1, 2)).astype(np.float64)
        return find_minima(self, *self._grid)

    @property
    def has_minimum(self) -> bool:
        return len(self.minima) > 0

    @lazy
    def minimum_loss(self) -> float:
        """The height of the minima, or else the lowest in the window."""
        return float(np.min(self.value(self.minima) if self.has_minimum else self._survey[1]))

    @lazy
    def lowest_in_view(self) -> float:
        """This is below the minima where the ground falls away at the window's edge."""
        return min(self.minimum_loss, float(self._survey[1].min()))

    @lazy
    def baseline(self) -> float:
        heights = self._survey[1]
        return float(np.quantile(heights, 0.25)) - self.lowest_in_view or float(np.ptp(heights)) or 1.0

    @lazy
    def tolerance(self) -> float:
        if not self.has_minimum:
            return 1e-6 * self.baseline
        return self.tolerance_at(self.minima[0], self.minimum_loss)

    def tolerance_at(self, minimum: Array, height: float) -> float:
        """A millionth of a typical height, unless a run could be that low and yet visibly elsewhere."""
        hessian = np.nan_to_num(self.hessian_at(minimum, _CLOSE), nan=0, posinf=0, neginf=0)
        curvatures = np.linalg.eigvalsh(hessian)
        # Steep walls raise the typical height. Along a level valley every point is a minimum.
        rises = curvatures[curvatures > 1e-12 * abs(curvatures[-1])] * (_CLOSE * self.width) ** 2 / 2
        tolerance = float(rises.min(initial=1e-6 * self.baseline))
        if abs(height) > tolerance:
            tolerance = min(tolerance, SHARE_OF_LEAST * abs(height))
        return max(tolerance, 1e-14 * abs(height))

    def default_rate(
        self, runner: Runner, batch_size: int | None = None, start: ArrayLike | None = None
    ) -> float:
        plain = self._plain_rate(self.first_row(start))
        if runner.adaptive:
            return adaptive_rate(runner, self.width / 3, plain)
        return round_down((1 - 0.8 * runner.inertia) * plain)

    def _plain_rate(self, first: Array) -> float:
        # Descent stays on ground lower than its start, so only the curvature there counts.
        points, heights = self._survey
        below = np.vstack([first, points[heights <= self.value(first)][::3], self.minima])
        hessians = np.nan_to_num(self.hessian_at(below, reach=0.003), nan=0, posinf=0, neginf=0)
        curvatures = np.abs(np.linalg.eigvalsh(hessians)).max(axis=1)
        steepest = max(float(curvatures[0]), float(np.quantile(curvatures, 0.98)))
        # Nor should the first step cross more than a twelfth of the window.
        steepness = math.hypot(*np.nan_to_num(self.gradient(first), posinf=0, neginf=0))
        return 1 / (max(steepest, 12 * steepness / self.width) or 1.0)

    def fast_problem(self, plan: Plan) -> FastProblem:
        return self.height

    @lazy
    def _grid(self) -> tuple[Array, Array]:
        """The points of a grid over the window, and f there; ∞ where it has no finite value."""
        points = np.stack(np.meshgrid(*np.linspace(self.low, self.high, 61).T), axis=-1)
        heights = self.value(points)
        defined = np.abs(heights) < 1e300
        if not defined.any():
            raise InputError("The function has no finite value in this window.")
        return points, np.where(defined, heights, np.inf)

    @lazy
    def _survey(self) -> tuple[Array, Array]:
        """The part of the grid at which f is defined."""
        points, heights = self._grid
        return points[heights < np.inf], heights[heights < np.inf]
