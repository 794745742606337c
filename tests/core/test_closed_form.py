from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import least_squares
from core.closed_form import line_sums, normal_equations
from core.fitting import samples


@given(st.lists(st.tuples(st.integers(-99, 99), st.integers(-99, 99)), min_size=2, max_size=12))
def test_sums_match_exact_fractions(points):
    mean_x, mean_y = (Fraction(sum(column), len(points)) for column in zip(*points, strict=True))
    sxx = sum((x - mean_x) ** 2 for x, _ in points)
    sxy = sum((x - mean_x) * (y - mean_y) for x, y in points)
    sums = line_sums(*np.array(points, dtype=float).T)
    assert list(vars(sums).values()) == pytest.approx([mean_x, mean_y, sxx, sxy], abs=1e-9)


def test_b_is_the_mean_of_y_only_when_x_is_centred():
    assert line_sums(*samples.data_a()).mean_x == 0
    shifted = line_sums(*samples.data_a_shifted())
    assert shifted.mean_y == pytest.approx(3.2)
    assert shifted.mean_y - shifted.sxy / shifted.sxx * shifted.mean_x == pytest.approx(-2.9)


@pytest.mark.parametrize(("shape", "degree"), [((9,), 1), ((9,), 3), ((9, 2), 1)])
@pytest.mark.parametrize("intercept", [True, False])
def test_the_fit_solves_the_normal_equations(shape, degree, intercept):
    random = np.random.default_rng(1)
    x, y = random.normal(size=shape), random.normal(size=9)
    gram, moments = normal_equations(x, y, degree, intercept)
    assert gram @ least_squares(x, y, degree, intercept).coefficients == pytest.approx(moments)
