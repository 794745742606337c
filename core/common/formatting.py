"""Numbers and equations, written as a teacher would write them."""

import math
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from .arrays import Array

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# The share of its terms that rounding can leave in a sum: a few units in their last place.
ROUNDING = 1e-15


@cache
def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def subscript(index: int) -> str:
    return str(index).translate(_SUBSCRIPTS)


def without_rounding(values: Array | float, sizes: Array | float) -> Array:
    """0 for each value that is only the rounding of terms of these sizes. Being small is not enough."""
    return np.where(np.abs(values) < ROUNDING * sizes, 0.0, values)


def digits_beside(value: float, scale: float, digits: int) -> int:
    """The digits that show `value` as finely as `digits` show `scale`, and never fewer."""
    if not 0 < abs(scale) < abs(value) < math.inf:
        return digits
    return min(digits + math.floor(math.log10(abs(value))) - math.floor(math.log10(abs(scale))), 15)


def format_number(value: float, digits: int = 4) -> str:
    """Round to significant digits, but never inside the whole part: 0.0002, −5781, 218253696, 1.5×10⁻⁹."""
    size = abs(value)
    if not size < math.inf:
        return "—" if math.isnan(value) else "∞" if value > 0 else "−∞"
    text = f"{size:.{digits}g}"
    if "e" in text:
        mantissa, _, exponent = text.partition("e")
        text = f"{size:.0f}" if 1 <= size < 1e10 else f"{mantissa}×10{superscript(int(exponent))}"
    return "−" + text if value < 0 else text


def format_numbers(values: Sequence[float], digits: int = 4) -> list[str]:
    """format_number for thousands of values at once. Most need only Python's own format, in one call."""
    joined = ((f"%.{digits}g " * len(values)) % tuple(values)).replace("-", "−")
    if not any(mark in joined for mark in ("e", "n", "−0 ")):  # an exponent, nan or inf, or a signed zero
        return joined.split()
    return [
        text if text[-1] <= "9" and "e" not in text and value else format_number(value, digits)
        for value, text in zip(values, joined.split(), strict=True)
    ]


def power_names(degree: int, intercept: bool = True, variable: str = "x") -> list[str]:
    """What each coefficient multiplies, in the engine's order: "" for the intercept, then x, x², …"""
    powers = [variable + (superscript(power) if power > 1 else "") for power in range(1, degree + 1)]
    return ["", *powers] if intercept else powers


def format_sum(coefficients: Iterable[float], terms: Sequence[str], digits: int | Sequence[int] = 4) -> str:
    """Write Σ coefficient·term in the order given, without zero terms, factors of 1 or "+ −"."""
    text = ""
    each = [digits] * len(terms) if isinstance(digits, int) else digits
    for coefficient, term, places in zip(coefficients, terms, each, strict=True):
        if coefficient == 0:
            continue
        size = format_number(abs(coefficient), places)
        if size == "1" and term:
            size = ""
        elif term and ("×" in size or term.partition("(")[0].rstrip("⁰¹²³⁴⁵⁶⁷⁸⁹") not in ("", "x", "z")):
            size += "·"
        sign = "−" if coefficient < 0 else "+"
        text += f" {sign} {size}{term}" if text else f"{sign.strip('+')}{size}{term}"
    return text or "0"


def format_polynomial(coefficients: Iterable[float], intercept: bool = True, digits: int = 4) -> str:
    """Write coefficients in the engine's order as an equation, highest power first: y = 0.0002x − 1.

    For a curve that belongs to data, core.equations chooses the digits.
    """
    rising = list(coefficients)
    terms = power_names(len(rising) - intercept, intercept)
    return "y = " + format_sum(rising[::-1], terms[::-1], digits)
