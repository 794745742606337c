"""The sums that a student would add up to find the best fit by hand.

They are for showing the working. The fit itself avoids raw powers, whose sums lose digits.
"""

from dataclasses import dataclass

import numpy as np

from .common.arrays import Array


def total(terms: Array) -> Array:
    """Σ along the last axis. A sum that cancels down to rounding is the 0 that a hand would get."""
    sums = terms.sum(axis=-1)
    return np.where(np.abs(sums) <= 1e-15 * np.abs(terms).sum(axis=-1), 0.0, sums)


@dataclass(frozen=True)
class LineSums:
    """The best line y = ax + b has a = sxy / sxx and b = mean_y − a·mean_x."""

    mean_x: float
    mean_y: float
    sxx: float
    sxy: float


def line_sums(x: Array, y: Array) -> LineSums:
    mean_x, mean_y = float(total(x)) / len(x), float(total(y)) / len(y)
    dx, dy = x - mean_x, y - mean_y
    return LineSums(mean_x, mean_y, sxx=float(total(dx * dx)), sxy=float(total(dx * dy)))


def normal_equations(x: Array, y: Array, degree: int, intercept: bool) -> tuple[Array, Array]:
    """XᵀX and Xᵀy, where X has a column for each power of x, or each column of x."""
    with np.errstate(over="ignore", invalid="ignore"):
        columns = [x**power for power in range(1, degree + 1)] if x.ndim == 1 else list(x.T)
        if intercept:
            columns.insert(0, np.ones_like(y))
        gram = [[total(first * second) for second in columns] for first in columns]
        return np.array(gram), np.array([total(column * y) for column in columns])
