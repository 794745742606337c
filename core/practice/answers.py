"""Numbers as students type them and as a worked solution writes them."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction

from ..common.formatting import format_number
from ..common.messages import InputError

DIGITS = 3  # significant digits that an answer must get right
LONGEST_ANSWER = 60

# Dashes, the full stop of a Chinese keyboard, and signs of division.
_LOOKALIKES = str.maketrans("−‐‒–—ー。⁄∕÷", "------.///")
_DECIMAL = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?"
_SIGNED = re.compile(rf"[-+]?{_DECIMAL}")
_MIXED = re.compile(r"([-+]?)(\d+) (\d+/\d+)")
_BRACKETED = re.compile(r"([-+]?)\(([^()]*)\)")
_THOUSANDS_OR_DECIMALS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.,])")


def read_answer(typed: str) -> Fraction:
    """A decimal such as −0.75 or 2,5, or a fraction such as -3/4, 1 1/2 or ½."""
    if len(typed) > LONGEST_ANSWER:
        raise InputError("An answer can have at most {most} characters.", most=LONGEST_ANSWER)
    text = "".join(map(_plain, typed)).translate(_LOOKALIKES).lower()
    # Only a space between two digits means anything: it parts the 1 from the 1/2.
    text = re.sub(r"(?<!\d) | (?!\d)", "", " ".join(text.split())).lstrip("=≈")
    if _THOUSANDS_OR_DECIMALS.search(text):
        raise InputError("That comma could mark thousands or decimals. Leave it out, or type a point.")
    try:
        return _value(text.replace(",", "."))
    except ZeroDivisionError:
        raise InputError("A fraction cannot have 0 below the line.") from None


def _plain(letter: str) -> str:
    """Left to itself, Unicode's folding would turn 1½ into 11/2 and 3² into 32."""
    form = unicodedata.decomposition(letter)
    if form.startswith(("<super>", "<sub>")):
        return letter
    if unicodedata.category(letter) == "Cf":
        return ""
    return " " * form.startswith("<fraction>") + unicodedata.normalize("NFKC", letter)


def _value(text: str) -> Fraction:
    if _SIGNED.fullmatch(text):
        return Fraction(text)
    if parts := _BRACKETED.fullmatch(text):
        return _value(parts[2]) * int(parts[1] + "1")
    if parts := _MIXED.fullmatch(text):
        return (int(parts[2]) + _value(parts[3])) * int(parts[1] + "1")
    if text.count("/") == 1:
        above, below = text.split("/")
        return _value(above) / _value(below)
    raise InputError("Type one number: a decimal such as −0.75, or a fraction such as −3/4.")


def leeway(exact: Fraction) -> Fraction:
    """Half a unit in the last digit that must be right."""
    leading_place = (Decimal(exact.numerator) / exact.denominator).adjusted()
    return Fraction(10) ** (leading_place - DIGITS + 1) / 2 if exact else Fraction(0)


def agrees(answer: Fraction, exact: Fraction) -> bool:
    return abs(answer - exact) <= leeway(exact)


def is_short(value: Fraction, places: int) -> bool:
    """Whether its decimals end within so many places."""
    return (value * Fraction(10) ** places).denominator == 1


def written(value: Fraction) -> str:
    """Exactly: as a decimal if that is short, and otherwise as a fraction."""
    return format_number(float(value), 12) if is_short(value, 6) else str(value).replace("-", "−")


def factor(value: Fraction) -> str:
    """Written so that it can follow a sign or carry a power."""
    return f"({written(value)})" if value < 0 or not is_short(value, 6) else written(value)
