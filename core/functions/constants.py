"""A typed number, such as 3.14, 1/3 or π/2."""

import math
from typing import NamedTuple

from ..common.messages import InputError
from .evaluation import constant_value
from .nodes import Negative, Node, Number
from .parser import parse_constant
from .precise import PreciseArithmetic


class Constant(NamedTuple):
    """`value` is the nearest float. `exact` is None for a decimal, which that float already prints as."""

    value: float
    exact: Node | None = None


def parse_number(text: str) -> Constant:
    tree = parse_constant(text)
    if isinstance(tree.operand if isinstance(tree, Negative) else tree, Number):
        return Constant(constant_value(tree) + 0.0)
    value = float(PreciseArithmetic().evaluate(tree, {}))
    if not math.isfinite(value):  # tan(π/2), to which rounding gave a value
        raise InputError("The part at character {place} is too large or has no real value.", place=1)
    return Constant(value, tree)
