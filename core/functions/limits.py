"""The derivative from its definition: the limits of the secant's slope from the left and the right.

The rules of differentiation hold wherever every part of a formula is smooth. At the remaining points, such
as 0 for |x|, only the definition can tell a corner from a jump, or find that x·|x| has a slope after all.
"""

import math
from collections.abc import Mapping
from enum import StrEnum
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from .nodes import Node
from .precise import PreciseArithmetic, Real

_STEPS = [Fraction(1, 10**power) for power in (20, 30, 40, 50)]


class Shape(StrEnum):
    """What a curve does at one point."""

    SMOOTH = "smooth"
    CORNER = "corner"
    CUSP = "cusp"
    VERTICAL = "vertical"
    JUMP = "jump"
    ENDPOINT = "endpoint"
    POLE = "pole"
    HOLE = "hole"
    OUTSIDE = "outside"
    OVERFLOW = "overflow"
    UNSETTLED = "unsettled"


class Slope(NamedTuple):
    """`left` and `right` are the one-sided slopes: infinite if they grow for ever, NaN if there is none."""

    shape: Shape
    height: float = math.nan
    left: float = math.nan
    right: float = math.nan

    @property
    def value(self) -> float:
        return self.right if self.shape is Shape.SMOOTH else math.nan


def slope_by_limits(
    arithmetic: PreciseArithmetic, tree: Node, point: Mapping[str, float], variable: str
) -> Slope:
    exact = arithmetic.point(point)

    def f(step: Fraction) -> Real:
        return arithmetic.evaluate(tree, exact | {variable: exact[variable] + arithmetic.real(step)})

    centre = f(Fraction(0))
    height = float(centre)
    sides = [{step: f(step) for step in (sign * h for h in _STEPS)} for sign in (-1, 1)]
    defined = [side for side in sides if not any(map(math.isnan, side.values()))]
    if math.isinf(height):
        return Slope(Shape.OVERFLOW)
    if math.isnan(height):
        heights = [_limit(list(side.values())) for side in defined]
        if any(map(math.isinf, heights)):
            return Slope(Shape.POLE)
        if len(defined) < 2:
            return Slope(Shape.OUTSIDE)
        return Slope(Shape.JUMP if _differ(*heights) else Shape.HOLE)

    left, right = (
        _limit([(value - centre) / arithmetic.real(step) for step, value in side.items()]) for side in sides
    )
    if len(defined) < 2:
        shape = Shape.ENDPOINT
    elif any(abs(_limit([value - centre for value in side.values()])) > 0 for side in sides):
        shape = Shape.JUMP
    elif math.isnan(left) or math.isnan(right):
        shape = Shape.UNSETTLED
    elif math.isinf(left) and math.isinf(right):
        shape = Shape.VERTICAL if left == right else Shape.CUSP
    else:
        shape = Shape.CORNER if _differ(left, right) else Shape.SMOOTH
    return Slope(shape, height, left, right)


def _differ(left: float, right: float) -> bool:
    return not (math.isnan(left + right) or math.isclose(left, right, rel_tol=1e-12))


def _limit(values: list[Real]) -> float:
    """Where a sequence taken at the `_STEPS` is heading: a number, ±∞, or NaN if it does not settle."""
    if any(map(math.isnan, values)):
        return math.nan
    last = values[-1]
    first_change, second_change, last_change = (after - before for before, after in pairwise(values))
    if math.isinf(last) or abs(last_change) <= 1e-16 * abs(last):
        return float(last)
    if abs(last) < 1e-3 * abs(values[-2]):
        return 0.0
    if abs(last) > 1e3 * abs(values[-2]) and all(value * last > 0 for value in values):
        return math.copysign(math.inf, last)
    # What is left moves slowly, like h^0.1 or ln h: each change is a steady multiple of the one before.
    if not first_change or not second_change:
        return math.nan
    ratio = last_change / second_change
    if ratio <= 0 or abs(ratio - second_change / first_change) > 1e-6 * ratio:
        return math.nan
    if ratio > 1 - 1e-6:
        return math.copysign(math.inf, last_change)
    limit = last + last_change * ratio / (1 - ratio)
    return float(limit) if abs(limit) > 1e-9 * abs(last) else 0.0
