import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import least_squares
from core.common.formatting import format_number, format_numbers, format_polynomial


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.0002, "0.0002"),
        (-5780.83, "−5781"),
        (218253696.11, "218253696"),
        (1.5e-9, "1.5×10⁻⁹"),
        (2e15, "2×10¹⁵"),
        (-0.0, "0"),
        (-math.inf, "−∞"),
        (math.nan, "—"),
    ],
)
def test_numbers(value, text):
    assert format_number(value) == text


@given(st.floats(-1e300, 1e300, allow_subnormal=False), st.integers(2, 12))
def test_a_number_reads_back_to_its_digits(value, digits):
    text = (
        format_number(value, digits)
        .replace("×10", "e")
        .translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
    )
    assert abs(float(text) - value) <= 0.5001 * 10 ** (1 - digits) * abs(value)


@given(st.lists(st.floats() | st.floats(-1e5, 1e5)), st.integers(1, 12))
def test_many_numbers_are_written_as_each_would_be(values, digits):
    assert format_numbers(values, digits) == [format_number(value, digits) for value in values]


@pytest.mark.parametrize(
    ("coefficients", "intercept", "text"),
    [
        ([0, 0, 1], True, "y = x²"),
        ([0, 0], True, "y = 0"),
        ([1, -1], True, "y = −x + 1"),
        ([3.7], False, "y = 3.7x"),
        ([2, 1e-7], True, "y = 1×10⁻⁷·x + 2"),
    ],
)
def test_equations(coefficients, intercept, text):
    assert format_polynomial(coefficients, intercept) == text


def test_a_small_slope_is_not_rounded_away():
    assert (
        format_polynomial(least_squares([10000, 20000, 30000], [1, 3, 5]).coefficients) == "y = 0.0002x − 1"
    )
