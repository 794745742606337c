"""The same formula, rearranged so that a modest value does not pass through a huge one.

In ln(1 + eˣ) or eˣ/(1 + eˣ) at 800, eˣ overflows though the answer is 800 or 1. So each part is also kept
as factor·e^power. Products add the powers, quotients subtract them, and a logarithm brings one down. The
result is again a tree, so NumPy, TensorFlow's gradients and exported scripts all get the same cure.
"""

from functools import reduce
from typing import NamedTuple

from .evaluation import constant_value
from .nodes import Call, Negative, Node, Power, Product, Quotient, Sum
from .tree import children, is_constant, number, product, rebuilt, size

# A sum repeats its terms' powers, so a long or nested one would grow without bound. It is left as typed.
_LARGEST_SUM = 200
_ONE, _TWO = number(1), number(2)
_ROOTS = {"sqrt": _TWO, "cbrt": number(3)}


class _Scaled(NamedTuple):
    """factor·e^power. The power is None where nothing grows exponentially."""

    factor: Node
    power: Node | None = None


def without_overflow(tree: Node) -> Node:
    return _rearranged(tree)[0]


def _rearranged(node: Node) -> tuple[Node, _Scaled]:
    """The node as it should be evaluated, and as a factor and a power."""
    inner = [_rearranged(child) for child in children(node)]
    plain, parts = rebuilt(node, [tree for tree, _ in inner]), [part for _, part in inner]
    growing = sum(part.power is not None for part in parts)
    if not growing:
        return plain, _exponential(plain)
    factor, power = parts[0]
    match plain:
        case Negative():
            return plain, _Scaled(_minus(factor), power)
        case Sum():
            return plain, _sum(parts) or _Scaled(plain)
        case Call("ln" | "log2" | "log10" as name) if power:
            down = power if name == "ln" else Quotient(power, Call("ln", number(int(name[3:]))))
            plain = down if factor == _ONE else Sum((Call(name, factor), down))
            return plain, _Scaled(plain)
        case Product():
            powers = reduce(_plus, (part.power for part in parts))
            scaled, cancels = _Scaled(_times(*(part.factor for part in parts)), powers), growing > 1
        case Quotient():
            bottom, below = parts[1]
            top = factor if bottom == _ONE else Quotient(factor, bottom)
            scaled, cancels = _Scaled(top, _plus(power, below and _minus(below))), below is not None
        case Power(_, exponent) if power and is_constant(exponent):
            raised = factor if factor == _ONE else Power(factor, exponent)
            scaled, cancels = _Scaled(raised, _times(exponent, power)), constant_value(exponent) < 1
        case Call(name) if power and name in _ROOTS:
            root = factor if factor == _ONE else Call(name, factor)
            scaled, cancels = _Scaled(root, Quotient(power, _ROOTS[name])), True
        case Call("abs"):
            scaled, cancels = _Scaled(Call("abs", factor), power), False
        case _:
            return plain, _Scaled(plain)
    return (_times(scaled.factor, Call("exp", scaled.power)) if cancels and scaled.power else plain), scaled


def _exponential(node: Node) -> _Scaled:
    match node:
        case Call("exp", u) if not is_constant(u):
            return _Scaled(_ONE, u)
        case Power(base, u) if is_constant(base) and not is_constant(u) and constant_value(base) > 0:
            return _Scaled(_ONE, _times(Call("ln", base), u))
        case Call("sigmoid", u) if not is_constant(u):
            return _Scaled(_ONE, Negative(Call("softplus", _minus(u))))
        case Call("cosh" | "sinh" as name, u) if not is_constant(u):
            far = Call("abs", u)
            cosh = Quotient(Sum((_ONE, Call("exp", Negative(_times(_TWO, far))))), _TWO)
            return _Scaled(cosh if name == "cosh" else _times(Call("tanh", u), cosh), far)
    return _Scaled(node)


def _sum(terms: list[_Scaled]) -> _Scaled | None:
    modest = [term.factor for term in terms if term.power is None]
    growing = [term for term in terms if term.power is not None]
    total = _Scaled(Sum(tuple(modest)) if modest[1:] else modest[0]) if modest else growing.pop(0)
    for term in growing:
        total = _add(total, term)
        if size(total.factor) + size(total.power or _ONE) > _LARGEST_SUM:
            return None
    return total


def _add(first: _Scaled, second: _Scaled) -> _Scaled:
    """With d = q − p:  a·eᵖ + b·e^q = (a·σ(−d) + b·σ(d))·e^(p + softplus d)."""
    (a, p), (b, q) = first, second
    match p, q:
        # 1 − σ(−u) is σ(u), which the subtraction would round to 0.
        case None, Negative(Call("softplus", u)) if a == _minus(b):
            return _Scaled(a, Negative(Call("softplus", _minus(u))))
    d = _plus(q, p and _minus(p))
    assert d
    shares = _times(a, Call("sigmoid", _minus(d))), _times(b, Call("sigmoid", d))
    return _Scaled(a if a == b else Sum(shares), _plus(p, Call("softplus", d)))


def _plus(first: Node | None, second: Node | None) -> Node | None:
    if first is None or second is None:
        return first or second
    # u − softplus u would cancel to rounding, and so would any multiple of it.
    match first, second:
        case u, Negative(Call("softplus", v)) if u == v:
            return Negative(Call("softplus", _minus(u)))
        case Product((k, u)), Negative(Product((j, Call("softplus", v)))) if (k, u) == (j, v):
            return _times(k, Negative(Call("softplus", _minus(u))))
    return Sum((first, second))


def _minus(node: Node) -> Node:
    return node.operand if isinstance(node, Negative) else Negative(node)


def _times(*factors: Node) -> Node:
    return product([factor for factor in factors if factor != _ONE])
