"""The exact fit against SciPy, scikit-learn, NumPy and the plain normal equations; and its memory."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.stats import linregress
from sklearn.linear_model import LinearRegression

from benchmarks.engine_timing import Row, check_agreement, line_data, time_all
from core import Objective, Plan, Regression, available_memory, descend_on, least_squares
from core.common.arrays import Array


def powers(x: Array, degree: int) -> Array:
    """One contiguous row per power, which is several times quicker to build than np.vander."""
    rows = np.empty((degree + 1, len(x)))
    rows[0] = 1
    for k in range(degree):
        np.multiply(rows[k], x, out=rows[k + 1])
    return rows


def normal_equations(rows: Array, y: Array) -> Array:
    return np.asarray(np.linalg.solve(rows @ rows.T, rows @ y))


def scikit_learn(design: Array, y: Array, copy: bool) -> Array:
    # Its default tolerance drops real directions of a polynomial design.
    model = LinearRegression(copy_X=copy, tol=1e-15).fit(design, y)
    return np.append(model.intercept_, model.coef_)


def tuned_row(n: int, degree: int, bell: bool = False) -> Row:
    """The quickest way found in NumPy alone. It keeps few digits once x is far from 0 or the degree
    is high."""
    x, y = line_data(n, bell)
    contenders: dict[str, Callable[[], Array]] = {
        "NumPy": lambda: least_squares(x, y, degree).coefficients,
        "hand-tuned normal equations": lambda: normal_equations(powers(x, degree), y),
    }
    return _compare(
        f"degree {degree}, {n:,} points{', bell-shaped x' if bell else ''}", contenders, None, 0.6
    )


def polynomial_row(n: int, degree: int, target: float | None) -> Row:
    x, y = line_data(n)
    contenders: dict[str, Callable[[], Array]] = {
        "NumPy": lambda: least_squares(x, y, degree).coefficients,
        "plain normal equations": lambda: normal_equations(np.vander(x, degree + 1, increasing=True).T, y),
        "polyfit": lambda: np.polyfit(x, y, degree)[::-1],
        "scikit-learn": lambda: scikit_learn(powers(x, degree)[1:].T, y, copy=False),
    }
    if degree == 1:
        contenders["linregress"] = lambda: np.array(linregress(x, y)[1::-1])
    return _compare(f"degree {degree}, {n:,} points", contenders, target, budget=0.6 if n > 10**5 else 0.1)


def line_row(n: int, on_line: bool) -> Row:
    """Against the one peer that also gives standard errors and R²."""
    x, y = line_data(n)
    if on_line:
        y = 0.61 * x
    contenders: dict[str, Callable[[], Array]] = {
        "NumPy": lambda: least_squares(x, y).coefficients,
        "linregress": lambda: np.array(linregress(x, y)[1::-1]),
    }
    return _compare(f"line, {n:,} {'points on it' if on_line else 'noisy points'}", contenders, 1, 0.3)


def columns_row(n: int, columns: int, target: float | None) -> Row:
    random = np.random.default_rng(0)
    x = random.standard_normal((n, columns))
    y = x @ random.standard_normal(columns) + 3 + random.standard_normal(n)
    contenders: dict[str, Callable[[], Array]] = {
        "NumPy": lambda: least_squares(x, y).coefficients,
        "scikit-learn": lambda: scikit_learn(x, y, copy=True),
        "lstsq": lambda: np.asarray(np.linalg.lstsq(np.column_stack([np.ones(n), x]), y)[0]),
    }
    return _compare(f"{n:,} rows by {columns} columns", contenders, target, budget=0.6)


def _compare(
    work: str, contenders: dict[str, Callable[[], Array]], target: float | None, budget: float
) -> Row:
    times, answers = time_all(contenders, budget)
    for name, answer in answers.items():
        check_agreement(name, answer, answers["NumPy"], 1e-5)
    return Row(work, {"NumPy": times.pop("NumPy")}, times, target)


def fits() -> Iterator[Row]:
    for degree in (1, 3, 9):
        yield polynomial_row(10_000_000, degree, target=3)
    yield columns_row(1_000_000, 20, target=2)
    for degree, bell in ((1, False), (3, False), (9, False), (9, True)):
        yield tuned_row(10_000_000, degree, bell)
    yield polynomial_row(3_141_593, 2, None)
    yield columns_row(271_829, 7, None)
    for n in (123_457, 1000, 20):
        yield polynomial_row(n, 1, None)
    for n in (3, 20, 100, 1000, 2000, 5000, 20_000, 50_000, 100_000, 300_000, 10**6, 10**7):
        yield from (line_row(n, on_line) for on_line in (False, True))


def memory() -> Iterator[str]:
    """The most that NumPy and Python hold beyond the input, as tracemalloc counts it."""
    for n in (10_000_000, 100_000_000):
        if available_memory() < 32 * n:
            yield f"| {n:,} points | skipped for lack of memory | | |"
            continue
        x, y = line_data(n)

        def descent(loss: str, steps: int, x: Array = x, y: Array = y) -> object:
            return descend_on(Objective(Regression(x, y), loss), plan=Plan(steps)).status

        works: dict[str, Callable[[], object]] = {
            "exact fit, degree 9": partial(least_squares, x, y, 9),
            "1000 steps, squared loss": partial(descent, "mse", 1000),
            "3 steps and the status, Huber loss": partial(descent, "huber", 3),
        }
        for name, work in works.items():
            tracemalloc.start()
            work()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            share = peak / (x.nbytes + y.nbytes)
            verdict = "met" if share < 0.25 else "MISSED"
            yield f"| {name}, {n:,} points | {peak / 1e6:.1f} MB | {share:.2%} | under 25%, {verdict} |"
