"""Steps along the tangent: forwards to predict a curve, and against the slope to walk downhill."""

import math
from dataclasses import dataclass

import numpy as np

from ..functions import Function, Shape, Slope
from ..functions.function import Floats

_FAR = 1e12


@dataclass(frozen=True)
class Walk:
    """The points visited, the slope used to leave each one, and what ended the walk early, if anything."""

    x: Floats
    y: Floats
    slopes: Floats
    obstacle: Slope | None


def follow_tangents(f: Function, start: float, stop: float, t: float) -> Walk:
    """Predict f from its first value and its slopes alone: y ← y + f′(x)·t, then x ← x + t."""
    count = math.ceil((stop - start) / t - 1e-9)
    x = np.round(start + t * np.arange(count + 1, dtype=np.float64), 12)
    slopes = f.derivative().slopes(x)
    values = np.array([slope.value for slope in slopes])
    y = slopes[0].height + t * np.concatenate([[0], np.cumsum(values[:-1])])
    return _until_obstacle(x, y, slopes[:-1], values)


def walk_downhill(f: Function, start: float, rates: Floats, steps: int) -> list[Walk]:
    """Gradient descent in one variable, x ← x − t·f′(x), once for each rate t."""
    derivative = f.derivative()
    x = np.full((steps + 1, len(rates)), float(start))
    for step in range(steps):
        moved = x[step] - rates * derivative.by_formula(x[step])
        # Rounded as on paper, so that steps of 0.1 from 0.3 land on 0.
        x[step + 1] = np.round(np.where(np.abs(moved) < _FAR, moved, np.nan), 12)
    places, where = np.unique(x, return_inverse=True)
    known = derivative.slopes(places)
    walks = []
    for path, indices in zip(x.T, where.reshape(x.shape).T, strict=True):
        reached = np.isfinite(path)
        slopes = [known[index] for index in indices[reached]]
        heights = np.array([slope.height for slope in slopes])
        walks.append(_until_obstacle(path[reached], heights, slopes, np.array([s.value for s in slopes])))
    return walks


def _until_obstacle(x: Floats, y: Floats, slopes: list[Slope], values: Floats) -> Walk:
    for index, slope in enumerate(slopes):
        if slope.shape is not Shape.SMOOTH:
            return Walk(x[: index + 1], y[: index + 1], values[: index + 1], slope)
    return Walk(x, y, values, None)
