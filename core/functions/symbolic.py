"""Exact derivatives by SymPy, arranged so that no formula can keep it busy.

Left alone, SymPy works numbers out (9^9^9), factors them (√ of a long integer), and searches for the sign
of whatever stands inside a function. Here it meets only sums, products and modest whole powers. Each
named function and every other power is a sealed symbol that knows nothing but its own derivative. That
also stops rewritings that are false for real numbers, such as (x^(2/3))^(3/2) = x.
"""

from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import sympy

from ..common.messages import InputError
from .elementary import ELEMENTARY
from .nodes import Call, Name, Negative, Node, Number, Power, Product, Quotient, Sum
from .tree import children, is_constant, number, product, size

MAX_DERIVATIVE_SIZE = 2500
_MAX_WORKED_OUT_BITS = 64
_MAX_NUMBER_BITS = 1000

Expression = Any


class _Sealed(sympy.Function):  # type: ignore[misc]
    is_number = False

    def fdiff(self, argindex: int = 1) -> Expression:
        return ELEMENTARY[type(self).__name__.removeprefix("sealed_")].slope(_FUNCTIONS, self.args[0])

    def _eval_derivative(self, variable: Expression) -> Expression:
        inner = self.args[0]
        if isinstance(self, _FUNCTIONS.ln) and isinstance(inner, _FUNCTIONS.abs):
            return inner.args[0].diff(variable) / inner.args[0]  # as in the textbooks: (ln|u|)′ = u′/u
        return super()._eval_derivative(variable)


class _RealPower(_Sealed):
    def fdiff(self, argindex: int = 1) -> Expression:
        base, exponent = self.args
        if argindex == 2:
            return self * _FUNCTIONS.ln(base)
        if exponent.free_symbols & base.free_symbols:
            return self * exponent / base
        return exponent * _power(base, exponent - 1)


_FUNCTIONS = SimpleNamespace(**{name: type(f"sealed_{name}", (_Sealed,), {}) for name in ELEMENTARY})
_ROOTS = {sympy.Rational(1, 2): _FUNCTIONS.sqrt, sympy.Rational(1, 3): _FUNCTIONS.cbrt}


def differentiate(tree: Node, variable: str, decimals: bool) -> Node:
    if _derivative_size(tree) > MAX_DERIVATIVE_SIZE:
        raise InputError(
            "The derivative of this formula would have more than {limit} parts. Try a simpler one.",
            limit=MAX_DERIVATIVE_SIZE,
        )
    return from_sympy(sympy.diff(to_sympy(tree), sympy.Symbol(variable)), decimals)


def _derivative_size(node: Node) -> int:
    """The product rule repeats a product once for each factor, and the chain rule repeats its inside."""
    varying = [child for child in children(node) if not is_constant(child)]
    copies = 0 if isinstance(node, Sum | Negative) else len(varying)
    return 1 + copies * size(node) + sum(map(_derivative_size, varying))


def to_sympy(node: Node) -> Expression:
    parts = [to_sympy(child) for child in children(node)]
    match node:
        case Number(value):
            return sympy.Rational(value.numerator, value.denominator)
        case Name(name):
            return sympy.Symbol(name)
        case Negative():
            return -parts[0]
        case Sum():
            return sympy.Add(*parts)
        case Product():
            return sympy.Mul(*parts)
        case Quotient():
            return parts[0] * _power(parts[1], sympy.Integer(-1))
        case Power():
            return _power(*parts)
    return getattr(_FUNCTIONS, node.name)(*parts)


def _power(base: Expression, exponent: Expression) -> Expression:
    if not exponent.is_Rational:
        return _RealPower(base, exponent)
    if base == 0 and exponent < 0:
        raise InputError("The formula divides by zero everywhere.")
    if exponent.is_Integer:
        bits = _bits(base.as_coeff_Mul()[0]) - 1
        if abs(exponent) <= 1 or bits * abs(exponent) <= _MAX_WORKED_OUT_BITS:
            return base**exponent
    if exponent < 0:
        return 1 / _power(base, -exponent)
    return _ROOTS[exponent](base) if exponent in _ROOTS else _RealPower(base, exponent)


def _bits(rational: Expression) -> int:
    return int(max(abs(rational.p), rational.q).bit_length())


def from_sympy(expression: Expression, decimals: bool) -> Node:
    """The tree as a person would write it. With `decimals`, 49/5 is written 9.8."""
    if expression.is_Symbol:
        return Name(expression.name)
    if expression.is_Add:
        terms = [from_sympy(term, decimals) for term in sorted(expression.args, key=_term_order)]
        if isinstance(terms[0], Negative) and len(terms) == 2:
            terms.sort(key=lambda term: isinstance(term, Negative))  # 1 − x² reads better than −x² + 1
        return Sum(tuple(terms))
    if isinstance(expression, _RealPower):
        return Power(*(from_sympy(part, decimals) for part in expression.args))
    if isinstance(expression, _Sealed):
        name = type(expression).__name__.removeprefix("sealed_")
        return Call(name, from_sympy(expression.args[0], decimals))
    return _fraction(expression, decimals)


def _fraction(expression: Expression, decimals: bool) -> Node:
    """A number, product or whole power, with its negative powers moved under a fraction bar."""
    coefficient, factors = expression.as_coeff_mul()
    if max(map(_bits, [coefficient, *(factor.as_base_exp()[1] for factor in factors)])) > _MAX_NUMBER_BITS:
        raise InputError("The numbers in this formula grow too large to work with.")
    value = Fraction(abs(coefficient.p), coefficient.q)
    above, below = (value, 1) if decimals and 10**12 % value.denominator == 0 else value.as_integer_ratio()
    top = [] if above == 1 else [number(above)]
    bottom = [] if below == 1 else [number(below)]
    for factor in sorted(factors, key=_factor_order):
        base, exponent = factor.as_base_exp()
        node = from_sympy(base, decimals)
        whole = abs(int(exponent))
        (top if exponent > 0 else bottom).append(node if whole == 1 else Power(node, number(whole)))
    result = Quotient(product(top), product(bottom)) if bottom else product(top)
    return Negative(result) if coefficient < 0 else result


def _term_order(term: Expression) -> tuple[int, int, bool, list[tuple[str, int]]]:
    """Rising powers of the step h, then falling powers of the variables; a plain number comes last."""
    powers = {base.name: int(power) for base, power in term.as_powers_dict().items() if base.is_Symbol}
    step = powers.pop("h", 0)
    variables = sorted((name, -power) for name, power in powers.items() if name not in ("pi", "e"))
    return step, sum(power for _, power in variables), term.is_Rational, variables


def _factor_order(factor: Expression) -> tuple[int, str]:
    """Constants, letters, brackets, then functions: 2πx(x + 1)·sin x."""
    base = factor.as_base_exp()[0]
    if base.is_Symbol:
        return {"pi": 0, "e": 0, "h": 2}.get(base.name, 1), base.name
    return (3 if base.is_Add else 4 if isinstance(base, _RealPower | _FUNCTIONS.exp) else 5), ""
