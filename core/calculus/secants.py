"""The slope of a secant, (f(x + h) − f(x)) / h."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array
from .grids import paper_sum, without_noise

Heights = Callable[[Array], Array]


def secant_slopes(f: Heights, x: ArrayLike, h: ArrayLike) -> Array:
    """A negative h gives the secant from the left. NaN where either end is outside the domain."""
    x, h = np.asarray(x, dtype=np.float64), np.asarray(h, dtype=np.float64)
    with np.errstate(all="ignore"):
        return np.asarray((f(x + h) - f(x)) / h)


def secant_errors(f: Heights, x: float, slope: float, side: int = 1) -> tuple[Array, Array]:
    """Steps h from 1 to 10⁻¹⁶, and how far the secant's slope is from the true one at each.

    The error first falls with h. Then f(x + h) and f(x) share most of their 16 digits, their difference is
    mostly rounding, and dividing by h magnifies it.
    """
    h = np.logspace(0, -16, 65)
    return h, np.abs(secant_slopes(f, x, side * h) - slope)


class Secants:
    """Every secant for some steps h (the rows) and points x (the columns). `side` is the sign of h."""

    def __init__(self, f: Heights, x: Array, h: Array) -> None:
        self.x, self.h, self.side = x, h[:, None], float(np.sign(h[0]))
        heights = f(x)
        self.heights = without_noise(heights)
        with np.errstate(all="ignore"):
            self.slopes = without_noise((f(paper_sum(x, self.h)) - heights) / self.h)
        self.rises = self.slopes * self.h

    def errors(self, true_slopes: Array) -> Array:
        """The secants' slopes minus the true ones. A straight line's are 0, not the rounding in them."""
        errors = self.slopes - true_slopes
        sizes = np.abs(self.heights) + np.abs(self.rises) + np.abs(true_slopes * self.x)
        return np.where(np.abs(errors * self.h) < 1e-15 * sizes, 0.0, errors)
