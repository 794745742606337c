"""Made-up data sets. Each is a function of its seed alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .messages import InputError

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


def generate(
    n: int,
    coefficients: Sequence[float],
    noise: float,
    outliers: int = 0,
    x_range: tuple[float, float] = (-10, 10),
    seed: int = 0,
) -> Points:
    """Evenly spaced points around a polynomial (intercept first), with normal noise and a few far outliers."""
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
