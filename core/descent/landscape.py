"""A function f(x, y) as a surface to descend on."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Namespace, Tensor, lazy
from ..backends.interface import Differentiated, Slope, Tensors
from ..messages import InputError, Message
from .landscape_verdicts import judge_landscape
from .run import Run, Status
from .settings import Plan, Runner
from .surface import Surface, adaptive_rate, round_down

Window: TypeAlias = tuple[tuple[float, float], tuple[float, float]]


class Function(Protocol):
    """f and its partial derivatives on any array namespace, as `parse_function` gives them."""

    @property
    def evaluate(self) -> Callable[..., Tensor]: ...

    @property
    def gradient(self) -> Callable[..., Tensors]: ...


@dataclass(frozen=True)
class Height(Slope):
    evaluate: Callable[..., Tensor]
    gradient: Callable[..., Tensors]
    private: bool = False

    def length(self, data: Tensors, batch: Tensors) -> int:
        return 1

    def terms(self, xp: Namespace, parameters: list[Tensor], data: Tensors, batch: Tensors) -> Tensors:
        return 1.0, self.evaluate(xp, *parameters, *data) + xp.zeros_like(parameters[0])

    def by_hand(self, data: Tensors) -> Differentiated:
        def partials(points: Array, batch: Tensors) -> Tensors:
            gradient = np.empty(points.shape)
            gradient[..., 0], gradient[..., 1] = self.gradient(np, points[..., 0], points[..., 1], *data)
            return None, gradient

        return partials


class Landscape(Surface):
    """`window` is ((x from, x to), (y from, y to)). Unless `minima` are given, they are sought in
    the window."""

    size = 2

    def __init__(
        self,
        function: Function,
        start: ArrayLike = (3.0, 3.0),
        window: Window = ((-5.0, 5.0), (-5.0, 5.0)),
        name: Message | None = None,
        formula: str = "",
        minima: ArrayLike | None = None,
        constants: tuple[float, ...] = (),
    ) -> None:
        self.name, self.formula, self.window = name or Message("Your own f(x, y)"), formula, window
        self.free, self.start = np.ones(2, bool), self.as_points(start)
        self.low, self.high = np.array(window, dtype=np.float64).T
        if not np.all((self.low < self.high) & np.isfinite(self.high - self.low)):
            raise InputError("The window must run from a lower number to a higher one.")
        self.width = float(np.max(self.high - self.low))
        self._height = Height(function.evaluate, function.gradient, private=name is None)
        self._constants, self._known_minima = constants, minima

    def value(self, points: ArrayLike) -> Array:
        array = self.as_points(points)
        with np.errstate(all="ignore"):
            _, heights = self._height.terms(np, list(array.reshape(-1, 2).T), self._constants, ())
        return np.asarray(heights).reshape(array.shape[:-1])[()]

    def gradient(self, points: ArrayLike) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self._height.by_hand(self._constants)(self.as_points(points), ())[1])

    def hessian_at(self, points: ArrayLike, reach: float = 1e-6) -> Array:
        """Second derivatives, shape (..., 2, 2), from the gradient `reach` of the window to either side."""
        array, step = self.as_points(points)[..., None, :], reach * self.width
        with np.errstate(all="ignore"):
            rows = (self.gradient(array + step * np.eye(2)) - self.gradient(array - step * np.eye(2))) / (
                2 * step
            )
            return (rows + rows.swapaxes(-1, -2)) / 2

    def excess(self, points: ArrayLike, losses: Array | None = None) -> Array:
        return np.maximum((self.value(points) if losses is None else losses) - self.minimum_loss, 0.0)

    @lazy
    def minima(self) -> Array:
        """The lowest points, one in each row. There is none where the ground falls away out of the window."""
        if self._known_minima is not None:
            return np.reshape(self._known_minima, (-1, 2)).astype(np.float64)
        inside = np.all((self.low < self._lowest) & (self._lowest < self.high))
        beyond = (
            self.value(self._lowest + 0.01 * self.width * _NEIGHBOURS) < self.minimum_loss - self.tolerance
        )
        return np.array([self._lowest] if inside or not beyond.any() else []).reshape(-1, 2)

    @property
    def has_minimum(self) -> bool:
        return len(self.minima) > 0

    @lazy
    def minimum_loss(self) -> float:
        """The height of the minima, or else the lowest in the window."""
        known = self._known_minima is not None and self.has_minimum
        return float(np.min(self.value(self.minima if known else self._lowest)))

    @lazy
    def baseline(self) -> float:
        return (
            float(np.quantile(self._survey[1], 0.25)) - self.minimum_loss
            or float(np.ptp(self._survey[1]))
            or 1.0
        )

    def default_rate(
        self, runner: Runner, batch_size: int | None = None, start: ArrayLike | None = None
    ) -> float:
        if runner.adaptive:
            return adaptive_rate(runner, self.width / 3)
        # Descent stays on ground lower than its start, so only the curvature there counts.
        first, (points, heights) = self.first_row(start), self._survey
        below = np.vstack([first, points[heights <= self.value(first)][::3], self.minima])
        hessians = np.nan_to_num(self.hessian_at(below, reach=0.003), nan=0, posinf=0, neginf=0)
        curvatures = np.abs(np.linalg.eigvalsh(hessians)).max(axis=1)
        steepest = max(float(curvatures[0]), float(np.quantile(curvatures, 0.98)))
        # Nor should the first step cross more than a twelfth of the window.
        steepness = math.hypot(*np.nan_to_num(self.gradient(first), posinf=0, neginf=0))
        return round_down((1 - 0.8 * runner.inertia) / (max(steepest, 12 * steepness / self.width) or 1.0))

    def slope(self, plan: Plan) -> tuple[Slope, Tensors]:
        return self._height, self._constants

    def judge(self, run: Run) -> tuple[Status, Message]:
        return judge_landscape(self, run)

    @lazy
    def _survey(self) -> tuple[Array, Array]:
        """The points of a grid over the window at which f is defined, and f there."""
        points = np.stack(np.meshgrid(*np.linspace(self.low, self.high, 61).T), axis=-1).reshape(-1, 2)
        heights = self.value(points)
        defined = np.abs(heights) < 1e300
        if not defined.any():
            raise InputError("The function has no finite value in this window.")
        return points[defined], heights[defined]

    @lazy
    def _lowest(self) -> Array:
        """From the lowest points of the grid, move to the lowest neighbour, looking closer when
        there is none."""
        points, heights = self._survey
        best = points[np.argsort(heights, kind="stable")[:8]]
        reach, rows = np.full(len(best), self.width / 60), np.arange(len(best))
        for _ in range(200):
            around = np.clip(best[:, None] + reach[:, None, None] * _NEIGHBOURS, self.low, self.high)
            chosen = np.nan_to_num(self.value(around), nan=np.inf, neginf=np.inf).argmin(axis=1)
            best, reach = around[rows, chosen], reach * np.where(chosen == 0, 0.3, 1.5)
            if reach.max() < 1e-10 * self.width:
                break
        return np.asarray(best[self.value(best).argmin()])


_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_NEIGHBOURS = np.vstack([[0.0, 0.0], np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])])
