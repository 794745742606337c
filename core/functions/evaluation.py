"""The value of a tree on arrays, in any namespace that has NumPy's names."""

import operator
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, cast

import numpy as np

from .elementary import ELEMENTARY
from .nodes import CONSTANTS, Call, Name, Negative, Node, Number, Power, Product, Quotient, Sum
from .tree import children, is_constant, walk


def evaluate(node: Node, xp: Any, variables: Mapping[str, Any]) -> Any:
    """An array of `xp`, or a plain float where the tree has no variable."""
    if isinstance(node, Number):
        return float(node.value)
    if isinstance(node, Name):
        return CONSTANTS.get(node.name) or variables[node.name]
    parts = [evaluate(child, xp, variables) for child in children(node)]
    if all(type(part) is float for part in parts):
        # Constants are worked out by NumPy, since TensorFlow would round them through float32.
        return float(combine(node, np, [np.float64(part) for part in parts]))
    return combine(node, xp, parts)


def combine(node: Node, xp: Any, parts: list[Any]) -> Any:
    """Apply one node to the values of its children."""
    match node:
        case Negative():
            return -parts[0]
        case Sum():
            return reduce(operator.add, parts)
        case Product():
            return reduce(operator.mul, parts)
        case Quotient():
            return parts[0] / parts[1]
        case Call(name):
            return ELEMENTARY[name].value(xp, parts[0])
    assert isinstance(node, Power)
    base, exponent = parts
    fraction = exact_value(node.exponent)
    if fraction is None or fraction.denominator == 1 or fraction.denominator % 2 == 0:
        # IEEE arithmetic makes NaN⁰ and 1^NaN equal 1, which would hide a point outside the domain.
        hides = fraction is None or fraction == 0
        return base**exponent + (0 * xp.sign(base + exponent) if hides else 0)
    # An odd root of a negative number is real: (−8)^(1/3) = −2.
    magnitude = xp.abs(base) ** exponent
    return xp.sign(base) * magnitude if fraction.numerator % 2 else magnitude


def constant_value(node: Node) -> float:
    with np.errstate(all="ignore"):
        return float(evaluate(node, np, {}))


def exact_value(node: Node) -> Fraction | None:
    """The value of plain arithmetic on numbers, such as the exponent in x^(2/3); otherwise None."""
    if isinstance(node, Number):
        return node.value
    if isinstance(node, Name | Power | Call):
        return None
    parts = [exact_value(child) for child in children(node)]
    if None in parts or (isinstance(node, Quotient) and parts[1] == 0):
        return None
    return cast(Fraction, combine(node, None, parts))


def rough_parts(tree: Node) -> Iterator[tuple[Node, Node]]:
    """The nodes that are not smooth everywhere, each with the child on which that depends."""
    for node in walk(tree):
        match node:
            case Call(name, inner) if ELEMENTARY[name].edge:
                pass
            case Quotient(_, inner):
                pass
            case Power(inner, exponent) if not _is_whole(exponent):
                pass
            case _:
                continue
        if not is_constant(inner):
            yield node, inner


def edge_values(node: Node, xp: Any, inner: Any) -> Any:
    """A quantity that is zero just where this one of the `rough_parts` is not smooth."""
    edge = ELEMENTARY[node.name].edge if isinstance(node, Call) else None
    return edge(xp, inner) if edge else inner


def _is_whole(node: Node) -> bool:
    value = exact_value(node)
    return value is not None and value.denominator == 1 and value >= 0
