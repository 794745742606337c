"""A polynomial's derivative worked from the definition: for x² the secant's slope is 2x + h, so 2x."""

from dataclasses import dataclass

import sympy

from ..functions import Function
from ..functions.latex import latex
from ..functions.nodes import CONSTANTS, Name, Sum
from ..functions.symbolic import Expression, from_sympy, to_sympy
from ..functions.tree import substitute

# The working for a higher degree would not fit on a screen.
MAX_DEGREE = 6


@dataclass(frozen=True)
class Working:
    """Each line of the working, as LaTeX."""

    moved: str  # f(x + h), not yet multiplied out
    rise: str  # f(x + h) − f(x)
    slope: str  # the rise divided by h
    limit: str  # what is left as h → 0


def work_secant(f: Function) -> Working | None:
    """None unless f is a polynomial in one variable, of degree MAX_DEGREE at most."""
    if f.rough_parts or len(f.variables) > 1 or f.variables == ("h",):
        return None
    expression = to_sympy(f.tree)
    if _degree(expression) > MAX_DEGREE:
        return None
    (variable,) = f.variables
    ring, x, h, *_ = sympy.ring([variable, "h", *CONSTANTS], sympy.QQ)
    polynomial = ring(expression)
    rise = polynomial.compose(x, x + h) - polynomial
    slope = rise.quo(h)
    if len(rise) > 30 or any(max(abs(c.numerator), c.denominator) > 1e15 for c in rise.coeffs()):
        return None
    lines = (latex(from_sympy(line.as_expr(), f.has_decimals)) for line in (rise, slope, slope.subs(h, 0)))
    return Working(latex(substitute(f.tree, variable, Sum((Name(variable), Name("h"))))), *lines)


def _degree(expression: Expression) -> float:
    """An upper bound, found without multiplying out. It counts π and e as letters too."""
    if expression.is_Atom:
        return int(expression.is_Symbol)
    if expression.is_Add:
        return max(map(_degree, expression.args))
    if expression.is_Mul:
        return sum(map(_degree, expression.args))
    if expression.is_Pow and 0 < expression.exp <= MAX_DEGREE:
        return int(expression.exp) * _degree(expression.base)
    return float("inf")
