"""The round numbers that a lesson tries for x, h and t."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array

_ROUND_STEPS = (1, 0.8, 0.6, 0.5, 0.4, 0.3, 0.2, 0.15)


def round_steps(largest: float, smallest: float) -> Array:
    """The round numbers between the two, falling: 2, 1.5, 1, 0.8, …"""
    powers = range(math.ceil(math.log10(largest)), math.floor(math.log10(smallest)) - 1, -1)
    steps = [float(f"{step}e{power}") for power in powers for step in _ROUND_STEPS]
    return np.array([step for step in steps if smallest * (1 - 1e-9) <= step <= largest * (1 + 1e-9)])


def shrinking_steps(largest: float, decades: int = 3) -> Array:
    """Round steps that end on a power of ten, so that the last secant's slope reads like 2.001."""
    return round_steps(largest, 10.0 ** (math.floor(math.log10(largest)) - decades))


def round_grid(start: float, stop: float, most: int) -> Array:
    """At most `most` + 1 round numbers from start to stop, so that a drag can land on 0 or 0.3 exactly."""
    least = (stop - start) / most * (1 - 1e-9)
    power = math.floor(math.log10(least))
    spacing = next(size for size in (1, 2, 2.5, 5, 10) if size * 10.0**power >= least)
    unit = spacing * 10.0**power
    multiples = range(math.ceil(start / unit - 1e-9), math.floor(stop / unit + 1e-9) + 1)
    return np.array([float(f"{multiple * spacing}e{power}") for multiple in multiples])


def with_stop(grid: Array, value: float) -> tuple[Array, int]:
    """The grid with its nearest stop moved onto the value, and that stop."""
    index = int(np.abs(grid - value).argmin())
    stops = grid.copy()
    stops[index] = value
    return stops, index


def paper_sum(first: ArrayLike, second: ArrayLike) -> Array:
    """As on paper, 0.1 + 0.2 lands on a corner at 0.3. Only rounding goes, so π keeps its digits."""
    total = np.add(first, second)
    short = np.round(total, 12)
    is_rounding = np.abs(short - total) <= 2 * np.spacing(np.abs(first) + np.abs(second))
    return np.where(is_rounding & (np.asarray(second) != 0), short, total)


def without_noise(values: Array) -> Array:
    """Zero for a value that its neighbours in the row show to be rounding, such as cos(π/2) = 6×10⁻¹⁷."""
    sizes = np.abs(values)
    around = np.concatenate([sizes[..., 1:2], sizes, sizes[..., -2:-1]], axis=-1)
    return np.where(sizes < 1e-11 * np.minimum(around[..., :-2], around[..., 2:]), 0.0, values)
