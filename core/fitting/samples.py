"""Made-up data sets. Each is a function of its seed alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..common.messages import InputError

Points = tuple[NDArray[np.float64], NDArray[np.float64]]


def _classroom(seed: int) -> Points:
    x = np.linspace(-10, 10, 20)
    return x, 0.5 * x + 3 - np.random.RandomState(seed).randint(-5, 5, 20)


def data_a() -> Points:
    return _classroom(42)


def data_a_shifted() -> Points:
    """Data A moved so that x no longer has mean 0."""
    x, y = data_a()
    return x + 10, y


def data_b() -> Points:
    return _classroom(1)


def diagonal() -> Points:
    """A thousand points exactly on y = x."""
    x = np.arange(0, 10, 0.01)
    return x, x.copy()


def one_outlier() -> Points:
    x, y = generate(20, [3, 0.5], noise=0.6, seed=3)
    y[-2] -= 25
    return x, y


def mini_batch(intercept: float) -> Points:
    """A thousand normally spread points very close to y = 2x + intercept."""
    random = np.random.RandomState(0)
    x = random.standard_normal(1000)
    return x, 2 * x + intercept + 0.01 * random.standard_normal(1000)


def wave() -> Points:
    """A few noisy points on a curve, which a high degree overfits."""
    x = np.linspace(0, 6, 18)
    return x, np.sin(x) + 0.25 * np.random.RandomState(2).standard_normal(18)


def anscombe(number: int) -> Points:
    """Four very different sets, 1 to 4, with one best line (F. J. Anscombe, 1973)."""
    x = [8, 8, 8, 8, 8, 8, 8, 19, 8, 8, 8] if number == 4 else [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    y = {
        1: [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68],
        2: [9.14, 8.14, 8.74, 8.77, 9.26, 8.10, 6.13, 3.10, 9.13, 7.26, 4.74],
        3: [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73],
        4: [6.58, 5.76, 7.71, 8.84, 8.47, 7.04, 5.25, 12.50, 5.56, 7.91, 6.89],
    }[number]
    return np.array(x, dtype=float), np.array(y)


def generate(
    n: int,
    coefficients: Sequence[float],
    noise: float,
    outliers: int = 0,
    x_range: tuple[float, float] = (-10, 10),
    seed: int = 0,
) -> Points:
    """Evenly spaced points around a polynomial (intercept first), with normal noise and a few outliers."""
    low, high = x_range
    if not low < high:
        raise InputError("The range of x must start below where it ends.")
    if outliers > n:
        raise InputError("There cannot be {outliers} outliers among {n} points.", outliers=outliers, n=n)
    # RandomState's streams are frozen, so a shared seed gives the same points under every later NumPy.
    random = np.random.RandomState(seed)
    x = np.linspace(low, high, n)
    y = np.polynomial.polynomial.polyval(x, coefficients) + noise * random.standard_normal(n)
    reach = np.ptp(y) or 1.0
    y[random.permutation(n)[:outliers]] += (
        reach * random.uniform(1, 2, outliers) * random.choice([-1, 1], outliers)
    )
    return x, y
