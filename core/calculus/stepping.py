"""Steps along the tangent: forwards to predict a curve, and against the slope to walk downhill."""

import math
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Array
from ..functions import Function, Shape, Slope
from .grids import paper_sum, round_grid, round_steps

_FAR = 1e12


@dataclass(frozen=True)
class Walk:
    """The points visited, the slope used to leave each one, and what ended the walk early, if anything."""

    x: Array
    y: Array
    slopes: Array
    obstacle: Slope | None


def first_with_slope(f: Function, start: float, stop: float) -> float:
    """`start`, or the next round number at which a walk can begin: √x has no slope at 0."""
    x = np.append(start, round_grid(start, stop, 20)[:-1])
    return float(x[np.isfinite(f.derivative()(x)).argmax()])


def follow_tangents(f: Function, start: float, stop: float, t: float) -> Walk:
    """Predict f from its first value and its slopes alone: y ← y + f′(x)·t, then x ← x + t."""
    count = math.ceil((stop - start) / t - 1e-9)
    x = paper_sum(start, t * np.arange(count + 1, dtype=np.float64))
    slopes = f.derivative().slopes(x)
    values = np.array([slope.value for slope in slopes])
    y = slopes[0].height + t * np.concatenate([[0], np.cumsum(values[:-1])])
    return _until_obstacle(x, y, slopes[:-1], values)


def walk_downhill(f: Function, start: float, rates: Array, steps: int) -> list[Walk]:
    """Gradient descent in one variable, x ← x − t·f′(x), once for each rate t."""
    derivative = f.derivative()
    x = np.full((steps + 1, len(rates)), float(start))
    for step in range(steps):
        with np.errstate(all="ignore"):
            moved = paper_sum(x[step], -rates * derivative.by_formula(x[step]))
        x[step + 1] = np.where(np.abs(moved) < _FAR, moved, np.nan)
    places, where = np.unique(x, return_inverse=True)
    known = derivative.slopes(places)
    walks = []
    for path, indices in zip(x.T, where.reshape(x.shape).T, strict=True):
        reached = np.isfinite(path)
        slopes = [known[index] for index in indices[reached]]
        heights = np.array([slope.height for slope in slopes])
        walks.append(_until_obstacle(path[reached], heights, slopes, np.array([s.value for s in slopes])))
    return walks


def telling_rates(f: Function, start: float, stop: float) -> Array:
    """Rates from a crawl to past 2/curvature, where a walk overshoots by more than it gains."""
    x = np.linspace(start, stop, 100)
    slopes = f.derivative().by_formula(x)
    # Where the slope is level just past a sample, any change before the next is a corner, not curvature.
    near, far = f.derivative().by_formula(x[:-1] + np.outer([0.01, 0.02], np.diff(x)))
    with np.errstate(all="ignore"):
        bends = np.abs(far - near) > 1e-13 * np.abs(near)
        guesses = ((np.diff(slopes) / np.diff(x))[bends], 4 * slopes / (stop - start), np.ones(1))
    # A straight line or |x| has no curvature, so its slope sets the scale.
    usable = (np.abs(guess[(np.abs(guess) > 1e-9) & (np.abs(guess) < 1e9)]) for guess in guesses)
    curvature = float(np.median(next(sizes for sizes in usable if sizes.size)))
    return round_steps(3.2 / curvature, 0.019 / curvature)[::-1]


def _until_obstacle(x: Array, y: Array, slopes: list[Slope], values: Array) -> Walk:
    for index, slope in enumerate(slopes):
        if slope.shape is not Shape.SMOOTH:
            return Walk(x[: index + 1], y[: index + 1], values[: index + 1], slope)
    return Walk(x, y, values, None)
