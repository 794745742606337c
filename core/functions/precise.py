"""The value of a tree to 150 digits, for looking closer at a point than floating point can."""

from collections.abc import Mapping
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import mpmath

from .evaluation import combine, edge_values
from .nodes import Call, Name, Node, Number, Power, Sum
from .tree import children

DIGITS = 150
_PERIODIC = ("sin", "cos", "tan", "cot", "sec", "csc")
_GROWING = ("exp", "sinh", "cosh", "tanh", "sigmoid")

Real = Any


class PreciseArithmetic:
    """Real arithmetic in which anything undefined is NaN. Each instance belongs to one thread."""

    def __init__(self, exact: Mapping[float, Node] | None = None) -> None:
        """`exact` says which number a float stands for, where that is not the decimal that it prints as."""
        self.exact = exact or {}
        self.mp = mp = mpmath.MPContext()
        mp.dps = DIGITS
        self.noise = mp.mpf(10) ** (15 - DIGITS)
        self.huge = mp.mpf(10) ** (DIGITS - 30)
        shared = ("sin", "cos", "tan", "sinh", "cosh", "tanh", "exp", "log", "log10", "sqrt", "sign", "floor")
        self.xp = SimpleNamespace(
            **{name: getattr(mp, name) for name in shared},
            arcsin=mp.asin,
            arccos=mp.acos,
            arctan=mp.atan,
            abs=abs,
            softplus=lambda u: max(u, mp.zero) + mp.log1p(mp.exp(-min(abs(u), self.huge))),
            log2=lambda u: mp.log(u, 2),
            cbrt=lambda u: mp.sign(u) * mp.cbrt(abs(u)),
        )

    def real(self, value: Fraction) -> Real:
        return self.mp.mpf(value.numerator) / value.denominator

    def point(self, coordinates: Mapping[str, float]) -> dict[str, Real]:
        """0.3 means three tenths, not the nearest binary fraction, so that |x − 0.3| has its corner there."""
        return {
            name: self.evaluate(self.exact.get(value) or Number(Fraction(repr(float(value)))), {})
            for name, value in coordinates.items()
        }

    def evaluate(self, node: Node, variables: Mapping[str, Real]) -> Real:
        mp = self.mp
        if isinstance(node, Number):
            return self.real(node.value)
        if isinstance(node, Name):
            return variables[node.name] if node.name in variables else +getattr(mp, node.name)
        parts = [self.evaluate(child, variables) for child in children(node)]
        if not all(map(mp.isfinite, parts)):
            return mp.nan
        try:
            value = self._apply(node, parts)
        except ZeroDivisionError:
            return mp.nan
        return self._settled(value) if isinstance(value, mp.mpf) and mp.isfinite(value) else mp.nan

    def _apply(self, node: Node, parts: list[Real]) -> Real:
        """`combine`, but with the zeros that rounding would miss, and in bounded time."""
        mp, name = self.mp, node.name if isinstance(node, Call) else ""
        if name in _GROWING:
            # Beyond this the result is as good as 0 or ∞, and its exponent alone could fill the memory.
            parts = [max(-self.huge, min(parts[0], self.huge))]
        elif isinstance(node, Power) and abs(parts[1]) > 1e6 and parts[0] > 0:
            return self._apply(Call("exp", node), [parts[1] * mp.log(parts[0])])
        elif isinstance(node, Power) and abs(parts[1]) > 1e6:
            return mp.nan
        elif name in (*_PERIODIC, "floor", "ceil") and abs(parts[0]) > self.huge:
            return mp.nan if name in _PERIODIC else parts[0]
        elif name in _PERIODIC[2:] and abs(edge_values(node, self.xp, parts[0])) < self.noise * abs(parts[0]):
            return mp.nan
        value = combine(node, self.xp, parts)
        cancels = isinstance(node, Sum) or name in _PERIODIC[:4]
        return mp.zero if cancels and abs(value) < self.noise * max(map(abs, parts)) else value

    def _settled(self, value: Real) -> Real:
        """10 × 0.3 must be 3 exactly, or floor would miss its step."""
        if not 0.5 < abs(value) < self.huge:
            return value
        whole = self.mp.nint(value)
        return whole if abs(value - whole) < self.noise * abs(value) else value
