import json
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from core import InputError, Regression, least_squares
from core.common.formatting import format_polynomial
from core.fast.exact import solve


def exact_fit(x, y, degree=1, intercept=True):
    """Coefficients, SSE and the diagonal of (XᵀX)⁻¹, by Gauss-Jordan elimination on fractions."""
    x = np.reshape(x, (len(y), -1))
    unit = Fraction(1, max(Fraction(v).denominator for v in [*x.ravel().tolist(), *map(float, y)]))
    whole = np.frompyfunc(lambda v: int(Fraction(v) / unit), 1, 1)
    columns = [(whole(column) ** k, k) for column in x.T for k in range(1, degree + 1)]
    columns = [(np.ones(len(y), object), 0)] * intercept + columns + [(whole(np.array(y, float)), 1)]
    gram = np.array([[a.dot(b) * unit ** (i + j) for b, j in columns] for a, i in columns])
    size = len(gram) - 1
    rows = np.hstack([gram[:-1], np.eye(size, dtype=object)])
    for k in range(size):
        rows[k] /= rows[k, k]
        for other in set(range(size)) - {k}:
            rows[other] -= rows[other, k] * rows[k]
    sse = gram[-1, -1] - rows[:, size] @ gram[:-1, -1]
    return rows[:, size].astype(float), float(sse), rows[:, size + 1 :].diagonal().astype(float)


def assert_exact(x, y, degree=1, intercept=True, backend="numpy", digits=13):
    fit = least_squares(x, y, degree, intercept, backend)
    coefficients, sse, variances = exact_fit(x, y, degree, intercept)
    assert_allclose(fit.coefficients, coefficients, rtol=10.0**-digits)
    assert fit.sse == pytest.approx(sse, rel=1e-11)
    assert_allclose(fit.standard_errors, np.sqrt(variances * sse / (len(y) - len(variances))), rtol=1e-9)


def test_reference_fits(data_a, data_b, backend):
    line = least_squares(*data_a, backend=backend)
    assert [*line.coefficients, line.sse] == pytest.approx([3.2, 0.61, 90.2842105263], rel=1e-11)
    line = least_squares(*data_b, backend=backend)
    assert [*line.coefficients, line.sse] == pytest.approx([3.2, 0.458571428571, 163.935338346], rel=1e-11)
    curve = least_squares(*data_a, degree=2, backend=backend)
    assert [*curve.coefficients, curve.sse] == pytest.approx([2.75681818, 0.61, 0.01202922, 87.1652768])


def test_shifting_x_moves_the_intercept(data_a):
    assert least_squares(data_a[0] + 10, data_a[1]).coefficients == pytest.approx([-2.9, 0.61])


def test_nist_sets_keep_thirteen_digits(outside_data, backend):
    certified = json.loads((outside_data / "nist/certified.json").read_text())
    assert len(certified) == 11
    for name, known in certified.items():
        table = np.loadtxt(outside_data / f"nist/{name}.csv", delimiter=",", skiprows=1)
        fit = least_squares(table[:, 1:], table[:, 0], known["degree"] or 1, known["intercept"], backend)
        assert_allclose(fit.coefficients, np.array(known["coefficients"], float), rtol=1e-13, err_msg=name)
        assert_allclose(fit.standard_errors, np.array(known["standard_errors"], float), rtol=1e-12)
        assert fit.r_squared == pytest.approx(float(known["r_squared"]), abs=1e-14)


@given(
    degree=st.integers(1, 8),
    offset=st.sampled_from([0, 3, 2000, 1.7e9]),
    scale=st.sampled_from([1e-6, 1, 1e5]),
    noise=st.sampled_from([1e-6, 1, 1e6]),
    intercept=st.booleans(),
    seed=st.integers(0, 999),
)
def test_polynomials_match_fractions(degree, offset, scale, noise, intercept, seed):
    random = np.random.default_rng(seed)
    z = random.uniform(-1, 1, 25)
    assert_exact((z + offset) * scale, np.sin(3 * z) + noise * random.normal(size=25), degree, intercept)


@given(columns=st.integers(2, 5), intercept=st.booleans(), seed=st.integers(0, 999))
def test_nearly_parallel_columns_match_fractions(columns, intercept, seed):
    random = np.random.default_rng(seed)
    x = (random.normal(size=(20, 1)) + 1e-6 * random.normal(size=(20, columns)) + 50) * 10.0 ** np.arange(
        columns
    )
    assert_exact(x, random.normal(size=20), 1, intercept)


def test_degree_fifteen(backend):
    random = np.random.default_rng(0)
    assert_exact(np.arange(1980.0, 2020), random.integers(0, 99, 40).astype(float), 15, backend=backend)


@pytest.mark.parametrize(
    ("columns", "degree", "intercept"),
    [(1, 0, True), (1, 1, True), (1, 1, False), (1, 4, True), (1, 3, False), (3, 1, True), (2, 1, False)],
)
def test_the_float64_pass_matches_fractions(columns, degree, intercept, backend, monkeypatch):
    monkeypatch.setattr(solve, "_ALWAYS_EXACT", 0)
    monkeypatch.setattr(solve, "_CHEAPLY_EXACT", 0)
    monkeypatch.setattr(solve, "exact_sums", None)
    random = np.random.default_rng(1)
    x = random.uniform(1, 5, (9001, columns))
    y = 2 + sum(x**k for k in range(degree + 1)).sum(axis=1) + 0.1 * random.normal(size=9001)
    assert_exact(x, y, degree, intercept, backend, digits=12)


@pytest.mark.parametrize("low", [-4, 0, 2000])
@pytest.mark.parametrize(("intercept", "noise"), [(3, 1), (0, 1), (3, 1e-4)])
def test_a_large_line_matches_fractions(low, intercept, noise, monkeypatch):
    monkeypatch.setattr(solve, "_CHEAPLY_EXACT", 0)
    random = np.random.default_rng(3)
    z = random.uniform(0, 8, 30_001)
    assert_exact(z + low, intercept + 0.5 * (z - 4) + noise * random.normal(size=len(z)), digits=12)


def line_data(kind, n, seed=0):
    random = np.random.default_rng([n, seed])
    u, noise, i = random.uniform(-10, 10, n), random.normal(size=n), np.arange(float(n))
    skewed = np.exp(1.5 * noise)
    return {
        "noisy": (u, 3 + 0.5 * u + noise),
        "whole": (i, np.round(700 + 3 * i + 10 * noise)),
        "years": (1990 + i % 32, np.round(15 + 0.2 * (i % 32) + noise, 2)),
        "timestamps": (1.7e12 + 1000 * i, 20 + 0.01 * i + noise),
        "skewed": (skewed, 50 + skewed * random.lognormal(size=n)),
        "far y": (u, 1e9 + u + noise),
        "nearly on a line": (u, 3.2 + 0.61 * u + 1e-11 * noise),
        "neighbouring floats": (-(2.0**53) + 1 + i % 3, 1e15 + i % 3 + i % 2),
        "extreme units": (1e-70 * u, 1e70 * (3 + u + noise)),
    }[kind]


LINE_KINDS = ["noisy", "whole", "years", "timestamps", "skewed", "far y", "nearly on a line"]
LINE_KINDS += ["neighbouring floats", "extreme units"]


@given(kind=st.sampled_from(LINE_KINDS), n=st.integers(3, 60) | st.just(2000), seed=st.integers(0, 999))
def test_a_small_line_is_rounded_correctly(kind, n, seed):
    x, y = line_data(kind, n, seed)
    fit, (coefficients, sse, _) = least_squares(x, y), exact_fit(x, y)
    assert list(fit.coefficients) == list(coefficients)
    assert fit.sse in (0, pytest.approx(sse, rel=1e-9, abs=0))


@pytest.mark.parametrize("n", [2001, 8193, 20_000, 20_001, 32_769])
@pytest.mark.parametrize("kind", LINE_KINDS[:6] + LINE_KINDS[-1:])
def test_a_longer_line_needs_no_exact_pass(kind, n, monkeypatch):
    monkeypatch.setattr(solve, "exact_sums", None)
    assert_exact(*line_data(kind, n))


@pytest.mark.parametrize("kind", ["nearly on a line", "neighbouring floats"])
def test_a_split_keeps_residuals_near_the_rounding_of_y(kind):
    x, y = line_data(kind, 5000)
    fit, (coefficients, sse, _) = least_squares(x, y), exact_fit(x, y)
    assert_allclose([*fit.coefficients, fit.sse], [*coefficients, sse], rtol=1e-10)


@pytest.mark.parametrize("n", [2001, 40_000])
@pytest.mark.parametrize(
    ("first", "step", "intercept", "slope"),
    [(0, 1, 1, 2), (-7, 0.1, 0, 0.61), (1.7e9, 1, 1, 2), (1.7e9, 60, 0, -3), (0, 0.1, 0.3, 0), (0, 1, 0, 0)],
)
def test_points_on_a_line_need_no_exact_pass(first, step, intercept, slope, n, monkeypatch):
    monkeypatch.setattr(solve, "exact_sums", None)
    x = first + step * np.arange(n)
    fit = least_squares(x, intercept + slope * x)
    assert [*fit.coefficients, fit.sse, fit.r_squared] == [intercept, slope, 0, 1 if slope else None]


@pytest.mark.parametrize("n", [4096, 4097, 30_000])
def test_a_line_that_the_sample_misses(n):
    x, y = np.zeros(n), np.random.default_rng(n).normal(size=n)
    x[1] = 0.1
    assert list(least_squares(x, y).coefficients) == list(exact_fit(x, y)[0])
    x, y = line_data("noisy", n)
    x[1], y[2] = 1e7, -1e9
    fit = least_squares(x, y)
    assert (abs(fit.coefficients - exact_fit(x, y)[0]) < 1e-12 * fit.standard_errors).all()


def test_the_formulas_for_a_line_agree_with_the_matrices():
    solution = Regression(*line_data("skewed", 50)).solution
    inverse, spread = solution.float_inverse_triangle, solution.user_spread.astype(float)
    assert_allclose(solution.internal, inverse @ solution.target.astype(float), rtol=1e-13)
    assert_allclose(solution.sensitivity, np.linalg.norm(spread, axis=1), rtol=1e-13)
    assert solution.condition == pytest.approx(solve.Solution.condition.compute(solution))


def test_large_skewed_data_gets_the_exact_pass():
    random = np.random.default_rng(2)
    assert_exact(np.round(random.lognormal(0, 1.5, 9001), 3), random.normal(size=9001), degree=6)


def test_large_data_is_not_copied():
    x = np.random.default_rng(0).uniform(size=(2, 3_000_000))
    tracemalloc.start()
    least_squares(*x, degree=3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes / 4


@pytest.mark.parametrize("repeats", [1, 20_000])
@pytest.mark.parametrize(
    ("x", "y", "degree", "expected"),
    [
        (1700000000 + 60 * np.arange(5), [10, 13, 16, 19, 22], 1, [-84999990, 0.05]),
        (100000001 + np.arange(5), [3, 5, 7, 9, 11], 1, [-199999999, 2]),
        (100000001 + np.arange(5), 200000003 + 2 * np.arange(5), 1, [1, 2]),
        (np.arange(10, 15), np.arange(10, 15) ** 2, 2, [0, 0, 1]),
        (np.arange(10, 15), 0.1 * np.arange(10, 15), 1, [0, 0.1]),
        (np.arange(5), [0.3] * 5, 1, [0.3, 0]),
    ],
)
def test_exact_data_gives_clean_coefficients(x, y, degree, expected, repeats):
    fit = least_squares(np.tile(x, repeats), np.tile(y, repeats), degree)
    assert_allclose(fit.coefficients, expected, rtol=1e-14)
    assert fit.sse == 0


def test_predictions_far_from_the_origin():
    years = np.arange(2015, 2025)
    fit = least_squares(years, (years - 2020) ** 3, degree=3)
    assert fit.r_squared == 1
    assert fit.predict(2025) == pytest.approx(125, rel=1e-13)
    wiggle = least_squares(years, np.sin(years), degree=9)
    assert_allclose(wiggle.predict(years), np.sin(years), atol=1e-12)
    assert np.isnan([wiggle.residual_sd, *wiggle.standard_errors]).all()


def test_r_squared_cases():
    through_origin = least_squares([1, 2, 3, 4], [11, 10, 12, 11], intercept=False)
    assert (through_origin.coefficients[0], through_origin.centred) == (3.7, False)
    assert through_origin.r_squared == pytest.approx(0.845, abs=5e-4)
    assert least_squares([1, 2, 3], [0.1] * 3).r_squared is None


def test_equation_of_small_slope():
    assert (
        format_polynomial(least_squares([10000, 20000, 30000], [1, 3, 5]).coefficients) == "y = 0.0002x − 1"
    )


def test_shapes(data_a):
    x, y = data_a
    assert_allclose(least_squares(x[:, None], y[:, None]).coefficients, [3.2, 0.61])
    assert least_squares(x, y).predict(x[:, None]).shape == (20,)
    plane = least_squares(np.column_stack([x, x**2]), y)
    assert plane.predict([2, 4]) == pytest.approx(least_squares(x, y, 2).predict(2))


A, B = np.random.default_rng(0).normal(size=(2, 6))


@pytest.mark.parametrize(
    ("x", "y", "settings", "words"),
    [
        ([2, 2, 2], [1, 2, 3], {}, "x is 2 in every row"),
        ([0, 0], [1, 2], {"intercept": False}, "x is 0 in every row"),
        (np.c_[A, B, 2 * A], B, {"names": ["cm", "kg", "twice"]}, "twice can be worked out from cm\\."),
        (np.c_[A, B, 0.1 * A - B + 7], B, {}, "x3 can be worked out from x1, x2"),
        (np.c_[A, 0 * A + 0.1], B, {}, "x2 is 0.1 in every row"),
        ([1, 1, 2, 2], [1, 2, 3, 4], {"degree": 2}, "needs 3 distinct values of x, and the data has 2"),
        ([*range(20), 1e6], range(21), {"degree": 9}, "too close together"),
        ([1], [1], {}, "at least 2 points"),
        ([], [], {}, "the data has 0"),
        ([1, 2, 3], [1, 2], {}, "3 rows but y has 2"),
        ([1, 2, np.nan], [1, 2, 3], {}, "x has a missing or infinite value in row 3"),
        (range(50_000), [*range(49_998), np.inf, 0], {}, "y has a missing or infinite value in row 49999"),
        ([0.3] * 3000, range(3000), {}, "x is 0.3 in every row"),
        ([0, np.nan, *range(3000)], range(3002), {}, "x has a missing or infinite value in row 2"),
        (range(3002), [0, 1e152, *range(3000)], {}, "overflow"),
        (range(3002), [0, 1e-200] + [0] * 3000, {}, "squares vanish"),
        ([1, 2, 3], [1, 2, 1e200], {}, "overflow"),
        (["a", "b"], [1, 2], {}, "only real numbers"),
        (A, B, {"degree": 16}, "from 0 to 15"),
        (np.c_[A, B], B, {"degree": 2}, "single x column"),
        (A, B, {"backend": "jax"}, "numpy, tensorflow"),
    ],
)
def test_bad_input_names_its_cause(x, y, settings, words):
    with pytest.raises(InputError, match=words):
        least_squares(x, y, **settings)


def test_visitors_in_threads_get_their_own_answers(backend):
    x = np.arange(30.0)
    with ThreadPoolExecutor(4) as pool:
        slopes = pool.map(lambda k: Regression(x, k * x + 1, backend=backend).fit.coefficients[1], range(24))
    assert list(slopes) == list(range(24))


def test_a_flat_fit_explains_nothing():
    assert least_squares([9, 7, 8, 7, 9], [3, 5, 70, 9, 11]).r_squared == 0
