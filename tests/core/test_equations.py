"""Printed equations are read back, and compared with least squares done in exact fractions."""

import re
from fractions import Fraction

import numpy as np
import pytest

from core import least_squares
from core.fitting.equations import MOST_DIGITS, Notation, clearest_notation, plainest_notation, predictions
from tests.printed import height, number

YEARS = np.arange(2015.0, 2025)


def design(x, degree, intercept):
    rows = [list(map(Fraction, row)) for row in x.reshape(len(x), -1).tolist()]
    return [[1] * intercept + [v**power for v in row for power in range(1, degree + 1)] for row in rows]


def exact_heights(x, y, degree, intercept):
    """y projected on the columns, by Gram and Schmidt."""
    done, heights = [], 0
    for column in np.array(design(x, degree, intercept), dtype=object).T:
        for earlier, length in done:
            column = column - earlier * (column @ earlier / length)
        done.append((column, Fraction(column @ column)))
        heights = heights + column * (column @ [Fraction(value) for value in y] / done[-1][1])
    return heights


def awkward_data(seed):
    """x and y in any units and at any distance from 0, with noise from none to overwhelming."""
    rng = np.random.default_rng(seed)
    columns, intercept = rng.choice([1, 1, 1, 2, 4]), rng.random() < 0.8
    degree = int(rng.choice([1, 1, 2, 3, 5, 8])) if columns == 1 else 1
    n = degree + columns + rng.choice([1, 4, 12])
    z = (
        rng.permuted(np.tile(np.arange(n), (columns, 1)), axis=1).T + rng.random((n, columns)).round(1) / 2
    ) / n
    far = rng.choice([0, -0.5, 3, -40, 2000, 10**7], columns)
    x = ((z + far) * 10.0 ** rng.integers(-6, 7, columns)).squeeze()
    y = np.sin(z @ rng.normal(0, 3, columns)) + rng.choice([0, 0.01, 10]) * rng.normal(size=n)
    return x, (y + rng.choice([0, 0, 5, 10**6])) * 10.0 ** rng.integers(-9, 9), degree, intercept


def allowance(heights, y, digits):
    heights = np.array(heights, dtype=float)
    return 1.01 * 10.0 ** (1 - digits) * min(np.abs(heights).max(), 2 * max(np.ptp(heights), np.ptp(y)))


@pytest.mark.parametrize("seed", range(120))
def test_whatever_is_printed_gives_the_fit_back(seed):
    x, y, degree, intercept = awkward_data(seed)
    fit, exact = least_squares(x, y, degree, intercept), exact_heights(x, y, degree, intercept)
    for notation in (clearest_notation(fit, x, y), plainest_notation(fit, x, y, 6)):
        printed = [height(notation.equation, point) for point in x.reshape(len(x), -1).tolist()]
        assert np.abs(printed - exact).max() <= allowance(exact, y, notation.digits), notation.equation
    table = Notation(fit, x, y, 6)
    if table.needs <= MOST_DIGITS:
        printed = np.array(design(x, degree, intercept)) @ [number(text) for text in table.numbers]
        assert np.abs(printed - exact).max() <= allowance(exact, y, 6)


@pytest.mark.parametrize("degree", [1, 4, 15])
def test_rows_outside_the_sample_are_reproduced_too(degree):
    rng = np.random.default_rng(degree)
    x = 300 + rng.lognormal(0, 0.5, 3000)
    y = np.sqrt(x - 300) + rng.normal(0, 0.1, len(x))
    fit = least_squares(x, y, degree)
    equation, ends = clearest_notation(fit, x, y).equation, np.sort(x)[[0, 1, -3, -2, -1]]
    printed = [float(height(equation, [end])) for end in ends]
    assert printed == pytest.approx(fit.predict(ends), abs=allowance(fit.predict(x), y, 4))


@pytest.mark.parametrize(
    ("x", "y", "degree", "text"),
    [
        ([10000, 20000, 30000], [1, 3, 5], 1, "y = 0.0002x − 1"),
        (range(10, 15), [100, 121, 144, 169, 196], 2, "y = x²"),
        ([150, 160, 170], [45, 52, 59], 1, "y = 0.7x − 60"),
        (YEARS, 2 * YEARS + 1, 1, "y = 2x + 1"),
        (YEARS, (YEARS - 2020) ** 3, 3, "y = (x − 2020)³"),
        (-YEARS, (YEARS - 2020) / 3 + 1, 1, "y = −0.33333(x + 2020) + 1"),
        ([1, 2, 3], [np.pi] * 3, 1, "y = 3.1416"),
        ([1, 2, 3], [0, 0, 0], 1, "y = 0"),
        ([1, 2, 3], [3e-20, 5e-20, 7e-20], 1, "y = 2×10⁻²⁰·x + 1×10⁻²⁰"),
        ([1, 2, 3], [1 + 1e-9, 2 + 1e-9, 3 + 1e-9], 1, "y = x + 1×10⁻⁹"),
    ],
)
def test_the_form_that_a_teacher_would_choose(x, y, degree, text):
    x, y = np.array(x, dtype=float), np.array(y, dtype=float)
    assert clearest_notation(least_squares(x, y, degree), x, y).equation == text


@pytest.mark.parametrize("seed", range(30))
def test_a_curve_in_the_users_units_keeps_its_shape_when_centred(seed):
    x, y, degree, intercept = awkward_data(seed)
    fit = least_squares(x, y, degree, intercept)
    notation = Notation(fit, x, y, centred=True)
    terms = np.array(design(x, degree, intercept), dtype=object)
    curve = np.random.default_rng(seed).random(terms.shape[1]) / terms[0].astype(float).clip(1e-99)
    exact = terms @ [Fraction(value) for value in curve]
    (equation,) = notation.write(notation.from_powers(curve[None]))
    printed = [height(equation, point) for point in x.reshape(len(x), -1).tolist()]
    assert np.abs(printed - exact).max() <= max(allowance(exact, y, 4), 1e-13 * np.abs(exact).max())


def test_digits_do_not_come_and_go_between_frames():
    y = 2 * YEARS + 1
    notation = clearest_notation(least_squares(YEARS, y), YEARS, y)
    slopes = 2 + np.pi * 0.9 ** np.arange(200)
    texts = notation.write(np.column_stack([y.mean() - slopes * YEARS.mean(), slopes]))
    digits = [len(re.match(r"y = ([\d.]+)", text)[1]) for text in texts]
    assert texts[-1].startswith("y = 2x + ")
    # A last digit of 0 is left off, so compare each frame with the longest of its neighbours.
    longest = [max(digits[first : first + 10]) for first in range(0, 200, 10)]
    assert longest == sorted(longest, reverse=True)


def test_a_prediction_is_zero_only_where_it_is_rounding():
    x = np.array([0.1, 0.7, 1.3, 2.9])
    assert predictions(least_squares(x, 3 * x + 0.3), np.array([-0.1]))[0] == 0
    assert predictions(least_squares(x, 3 * x), np.array([0, 1e-20]))[0] == pytest.approx(
        [0, 3e-20], rel=1e-12, abs=0
    )
    assert predictions(least_squares(YEARS, (YEARS - 2020) ** 3, 3), np.array([2020, 2025]))[
        0
    ] == pytest.approx([0, 125], rel=1e-12, abs=0)
