"""A typed function: call it, typeset it, differentiate it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..common.arrays import Array
from ..common.messages import InputError
from .constants import Constant
from .evaluation import combine, edge_values, evaluate, rough_parts
from .latex import latex
from .limits import Shape, Slope, slope_by_limits
from .nodes import Node, Number
from .overflow import without_overflow
from .parser import parse
from .precise import PreciseArithmetic
from .symbolic import differentiate
from .tree import children, size, subscripted, walk

# 150 digits are slow, so one call uses them at no more points than this, divided by the formula's size.
_CLOSER_LOOK_BUDGET = 600


class Function:
    """A real function of one or two variables. It is NaN wherever it has no finite value."""

    def __init__(
        self, tree: Node, variables: tuple[str, ...], name: str, exact: Mapping[float, Node] | None = None
    ) -> None:
        # `tree` is for showing and for algebra; every number comes from `safe_tree`.
        self.tree, self.safe_tree = tree, without_overflow(tree)
        self.exact = exact or {}
        self.variables = variables
        self.name = name
        self._derivatives: dict[str, Derivative] = {}

    @cached_property
    def latex(self) -> str:
        return latex(self.tree)

    @cached_property
    def has_decimals(self) -> bool:
        return any(isinstance(node, Number) and node.value.denominator > 1 for node in walk(self.tree))

    def __call__(self, *point: ArrayLike) -> Array:
        arrays = np.broadcast_arrays(*_arrays(point))
        values = np.array(self.by_formula(*arrays))
        # Rounding would give tan(πx) a value at 0.5, and infinity would give 1/(1/x) one at 0.
        self._refine(values, arrays, self._near_an_edge(arrays), _CLOSER_LOOK_BUDGET)
        return values[()]

    def by_formula(self, *point: ArrayLike) -> Array:
        """The formula's own values on NumPy, with no second look at its rough places."""
        with np.errstate(all="ignore"):
            values = self.evaluate(np, *_arrays(point))
        values = np.where(np.isfinite(values), values, np.nan)
        if self.exact:
            # sin π is 0, though the sine of the nearest float is not.
            arrays = np.broadcast_arrays(*_arrays(point))
            named = np.isin(arrays, list(self.exact)).any(axis=0) & np.isfinite(values)
            self._refine(values, arrays, named, 5 * _CLOSER_LOOK_BUDGET)
        return values[()]

    def evaluate(self, xp: Any, *point: Any) -> Any:
        """The value on float64 arrays of `xp`, which is NumPy or tf.experimental.numpy."""
        return sum(map(xp.zeros_like, point)) + evaluate(self.safe_tree, xp, self._named(point))

    def gradient(self, xp: Any, *point: Any) -> tuple[Any, ...]:
        """The partial derivatives for an optimizer. As in TensorFlow, |x| counts as flat at its corner."""
        return tuple(self.derivative(variable).evaluate(xp, *point) for variable in self.variables)

    def derivative(self, variable: str | None = None) -> "Derivative":
        """The exact derivative, by the first variable unless another is named."""
        variable = subscripted(variable or self.variables[0])
        if variable not in self.variables:
            raise InputError("The function has no variable “{name}”.", name=variable)
        if variable not in self._derivatives:
            self._derivatives[variable] = Derivative(self, variable)
        return self._derivatives[variable]

    @cached_property
    def rough_parts(self) -> list[tuple[Node, Node]]:
        return list(dict.fromkeys(rough_parts(self.safe_tree)))

    def _near_an_edge(self, arrays: Any) -> NDArray[np.bool_]:
        """Where a root, divisor or bar holds so nearly zero that a tiny move changes it by as much."""
        near = np.zeros(np.shape(arrays[0]), dtype=bool)
        if not self.rough_parts:
            return near
        moves = [1e-6 * np.maximum(np.abs(array), 1e-3) for array in arrays]
        # Here, then a little to each side. Uneven moves keep off a diagonal edge such as x = y.
        around = [
            np.stack([array, array - move * (1 + axis), array + move])
            for axis, (array, move) in enumerate(zip(arrays, moves, strict=True))
        ]
        with np.errstate(all="ignore"):
            for node, inner in self.rough_parts:
                edge = edge_values(node, np, evaluate(inner, np, self._named(around)))
                change = np.fmax(np.abs(edge[1] - edge[0]), np.abs(edge[2] - edge[0]))
                near |= (edge[0] == 0) | (np.abs(edge[0]) <= 1e-2 * change)
        return near

    def _overflows(self, arrays: Any) -> NDArray[np.bool_]:
        """Where a missing value is due to size, since every root, logarithm and divisor is in its domain."""
        outside = np.zeros(np.shape(arrays[0]), dtype=bool)
        with np.errstate(all="ignore"):
            for node, _ in self.rough_parts:
                parts = [evaluate(child, np, self._named(arrays)) for child in children(node)]
                outside |= np.isnan(combine(node, np, parts)) & np.isfinite(sum(parts))
        return ~outside

    def _closer_looks(
        self, arrays: Any, doubtful: NDArray[np.bool_], budget: int = _CLOSER_LOOK_BUDGET
    ) -> Iterator[tuple[int, PreciseArithmetic, dict[str, float]]]:
        """The flat index and coordinates of as many doubtful points as the budget allows."""
        indices = np.flatnonzero(doubtful & np.isfinite(sum(arrays))).tolist()
        if indices:
            arithmetic = PreciseArithmetic(self.exact)
            for index in indices[: budget // size(self.safe_tree) + 1]:
                yield index, arithmetic, self._named([array.flat[index] for array in arrays])

    def _refine(self, values: Array, arrays: Any, doubtful: NDArray[np.bool_], budget: int) -> None:
        """Work the doubtful values out again, in place, to 150 digits."""
        for index, arithmetic, place in self._closer_looks(arrays, doubtful, budget):
            value = float(arithmetic.evaluate(self.safe_tree, arithmetic.point(place)))
            values.flat[index] = value if math.isfinite(value) else math.nan

    def _named(self, point: Sequence[Any]) -> dict[str, Any]:
        if len(point) != len(self.variables):
            names = ", ".join(self.variables)
            raise InputError("The function needs one value for each of {names}.", names=names)
        return dict(zip(self.variables, point, strict=True))


class Derivative(Function):
    """A derivative is NaN wherever it does not exist, even if its formula gives a number there."""

    def __init__(self, original: Function, variable: str) -> None:
        tree = differentiate(original.tree, variable, original.has_decimals)
        super().__init__(tree, original.variables, original.name + "′", original.exact)
        self.original = original
        self.variable = variable

    def evaluate(self, xp: Any, *point: Any) -> Any:
        slope = super().evaluate(xp, *point)
        if not self.original.rough_parts:
            return slope
        # The derivative of ln x is 1/x, but not at x = −1.
        return xp.where(xp.isfinite(self.original.evaluate(xp, *point)), slope, slope * math.nan)

    @cached_property
    def rough_parts(self) -> list[tuple[Node, Node]]:
        return list(dict.fromkeys([*self.original.rough_parts, *rough_parts(self.safe_tree)]))

    def __call__(self, *point: ArrayLike) -> Array:
        arrays = np.broadcast_arrays(*_arrays(point))
        values = np.array(self.by_formula(*arrays))
        for index, slope in self._limits(arrays, self.original.by_formula(*arrays), values).items():
            values.flat[index] = slope.value
        return values[()]

    def slopes(self, *point: ArrayLike) -> list[Slope]:
        """What the original function does at each point: its slope, or why it has none."""
        arrays = [np.ravel(array) for array in np.broadcast_arrays(*_arrays(point))]
        heights, values = self.original.by_formula(*arrays), self.by_formula(*arrays)
        overflows = self.original._overflows(arrays) if np.isnan(heights).any() else np.isnan(heights)
        slopes = [
            Slope(Shape.OVERFLOW if overflow else Shape.OUTSIDE)
            if math.isnan(height)
            else Slope(Shape.SMOOTH, height, value, value)
            for height, value, overflow in zip(heights.tolist(), values.tolist(), overflows, strict=True)
        ]
        for index, slope in self._limits(arrays, heights, values).items():
            slopes[index] = slope
        return slopes

    def _limits(self, arrays: Any, heights: Array, values: Array) -> dict[int, Slope]:
        """The slopes, by flat index, at the points where the formula cannot be trusted."""
        doubtful = self.original._near_an_edge(arrays) | (np.isfinite(heights) & np.isnan(values))
        slopes = dict.fromkeys(np.flatnonzero(doubtful).tolist(), Slope(Shape.UNSETTLED))
        for index, arithmetic, point in self.original._closer_looks(arrays, doubtful):
            slope = slope_by_limits(arithmetic, self.original.safe_tree, point, self.variable)
            # A limit sees only the last formula, and the slope of |x| is no constant through x = 0.
            inherits_gap = isinstance(self.original, Derivative) and np.isnan(self.original(*point.values()))
            slopes[index] = Slope(Shape.HOLE) if inherits_gap else slope
        return slopes


def _arrays(point: tuple[ArrayLike, ...]) -> list[Array]:
    return [np.asarray(values, dtype=np.float64) for values in point]


def parse_function(text: str, inputs: int | None = None, points: Iterable[Constant] = ()) -> Function:
    """Read a typed formula, such as "3sin(x)" or "f(x, y) = x² + xy".

    `inputs` is the number of variables wanted, 1 or 2; left out, the formula decides. Bad or too costly
    text raises an InputError here, never at a later call for values or first derivatives.
    At the value of one of the `points`, the function takes that point exactly: |3x − 1| has a corner at 1/3.
    """
    function = Function(*parse(text, inputs), {point.value: point.exact for point in points if point.exact})
    for variable in function.variables:
        function.derivative(variable)
    return function
