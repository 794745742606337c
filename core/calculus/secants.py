"""The slope of a secant, (f(x + h) − f(x)) / h, and the round numbers x and h that a lesson tries."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..functions.function import Floats

Heights = Callable[[Floats], Floats]

_ROUND_STEPS = (1, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.25, 0.2, 0.15)


def secant_slopes(f: Heights, x: ArrayLike, h: ArrayLike) -> Floats:
    """A negative h gives the secant from the left. NaN where either end is outside the domain."""
    x, h = np.asarray(x, dtype=np.float64), np.asarray(h, dtype=np.float64)
    with np.errstate(all="ignore"):
        return np.asarray((f(x + h) - f(x)) / h)


def secant_errors(f: Heights, x: ArrayLike, slope: ArrayLike) -> tuple[Floats, Floats]:
    """Steps h from 1 to 10⁻¹⁶, and how far the secant's slope is from the true one at each.

    The error first falls with h. Then f(x + h) and f(x) share most of their 16 digits, their difference is
    mostly rounding, and dividing by h magnifies it.
    """
    h = np.logspace(0, -16, 49)
    return h, np.abs(secant_slopes(f, np.asarray(x)[..., None], h) - np.asarray(slope)[..., None])


def shrinking_steps(largest: float, decades: int = 3) -> Floats:
    """Round steps that fall from `largest` or just under it to a power of ten: 2, 1.5, 1, 0.9, … 0.001."""
    top = math.ceil(math.log10(largest))
    last = math.floor(math.log10(largest)) - decades
    steps = [float(f"{step}e{power}") for power in range(top, last, -1) for step in _ROUND_STEPS]
    return np.array([step for step in steps if step <= largest] + [float(f"1e{last}")])


def round_grid(start: float, stop: float, most: int) -> Floats:
    """At most `most` + 1 round numbers from start to stop, so that a drag can land on 0 or 0.3 exactly."""
    power = math.floor(math.log10((stop - start) / most))
    spacing = next(size for size in (1, 2, 5, 10) if size * 10.0**power * most >= (stop - start) * (1 - 1e-9))
    unit = spacing * 10.0**power
    multiples = range(math.ceil(start / unit - 1e-9), math.floor(stop / unit + 1e-9) + 1)
    return np.array([float(f"{multiple * spacing}e{power}") for multiple in multiples])
