"""Level curves of a regression's loss.

A grid misses a narrow valley altogether. But every loss here is convex, so a ray from the minimum crosses
each level exactly once, and in the bowl's own axes evenly spread rays trace the curves well.
"""

import numpy as np

from ..common.arrays import Array
from .objective import Objective

MOST_ROWS = 2000


def is_sampled(objective: Objective) -> bool:
    """Whether a picture of this loss, which needs thousands of passes, is drawn from a sample of the rows."""
    return objective.needs_pass() and objective.n > MOST_ROWS


def heights(objective: Objective, points: Array) -> Array:
    """The loss above the minimum, for drawing."""
    if not is_sampled(objective):
        return objective.excess(points)
    rows = np.random.default_rng(0).choice(objective.n, MOST_ROWS, replace=False)
    sample = objective.full_pass(rows)
    return np.maximum(sample.at(points)[0] - sample.at(objective.minimum)[0], 0)


def on_slice(objective: Objective, axes: list[int], values: Array) -> Array:
    """Points that have these values on these axes, and are at the minimum on every other."""
    points = np.tile(objective.minimum, (*values.shape[:-1], 1))
    points[..., axes] = values
    return points


def level_curves(objective: Objective, axes: list[int], levels: Array, rays: int = 72) -> Array:
    """Closed curves on a two-parameter slice, with shape (levels, rays + 1, 2)."""
    angles = np.linspace(0, 2 * np.pi, rays + 1)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    triangle = np.linalg.qr(objective.bowl.triangle[:, axes], mode="r")
    directions = np.linalg.solve(triangle, circle.T).T
    centre = objective.minimum[axes]
    # Along these directions the squared loss rises by exactly factor·radius²/2.
    radii = np.sqrt(2 * levels / objective.factor)[:, None]
    if not objective.kind.squared:
        # Far from the minimum a loss may rise only in a straight line, and more gently on one side.
        gentlest = np.abs(objective.derivative(0.0, [-1e100, 1e100])).min() or 1.0
        farthest = 4 * max(radii.max(), levels.max() * objective.n**0.5 / gentlest)
        tries = farthest * np.geomspace(3e-4, 1, 56)
        found = heights(objective, on_slice(objective, axes, centre + directions[:, None] * tries[:, None]))
        rising = np.maximum.accumulate(found, axis=1)
        radii = np.array([np.interp(np.sqrt(levels), np.sqrt(along), tries) for along in rising]).T
    return np.asarray(centre + radii[..., None] * directions)
