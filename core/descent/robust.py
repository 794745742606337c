"""The minimum of the Huber and absolute losses, which have no formula.

Huber's loss is made of quadratic pieces, so Newton's method with a line search ends on its exact minimum.
The absolute loss is the limit of Huber's as δ shrinks (Madsen and Nielsen, 1993).
"""

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Array, blocks
from ..losses import ABSOLUTE

if TYPE_CHECKING:
    from .objective import Objective

_BLOCK = 16384


def robust_minimum(objective: "Objective") -> tuple[Array, float]:
    """The best point and its loss."""
    regression, coordinates = objective.regression, objective.coordinates
    # From the least-squares fit, move along directions that are orthonormal on the data.
    inverse_root = regression.solution.float_inverse_root
    origin = inverse_root @ coordinates.target_at_minimum
    directions = inverse_root
    if not objective.free.all():
        directions = coordinates.to_internal @ coordinates.free_spread
    search = _Search(directions.shape[1], regression.n)
    for rows in blocks(regression.n, _BLOCK):
        terms = regression.fit.basis.rows(regression.columns[rows])
        search.design[:, rows] = directions.T @ terms
        search.residuals[rows] = origin @ terms - regression.y[rows]

    delta = float(np.abs(search.residuals).mean())
    last = 1e-11 * delta if objective.kind.penalty is ABSOLUTE else max(objective.delta, 1e-11 * delta)
    while delta > 0:
        delta = max(delta / 10, last)
        search.minimise(delta)
        if delta == last:
            break
    loss = objective.factor * objective.kind.penalty.charge(np, search.residuals, objective.delta).sum()
    return coordinates.minimum + coordinates.free_spread @ search.position, float(loss)


class _Search:
    def __init__(self, size: int, n: int) -> None:
        self.design, self.residuals, self.position = np.empty((size, n)), np.empty(n), np.zeros(size)

    def minimise(self, delta: float) -> None:
        size = len(self.position)
        for _ in range(50 + 10 * size):
            pulls = np.clip(self.residuals, -delta, delta)
            gradient = self.design @ pulls
            if np.linalg.norm(gradient) <= 1e-9 * delta:
                return
            inside = self.design[:, pulls == self.residuals]
            # Where too few points are inside δ the loss is flat, and the tiny ridge sends the step
            # far along it.
            direction = -np.linalg.solve(inside @ inside.T + 1e-12 * np.eye(size), gradient)
            change = direction @ self.design
            length = _best_length(self.residuals, change, delta)
            if length * np.abs(change).max() <= 1e-9 * delta:
                return
            self.position += length * direction
            self.residuals += length * change


def _best_length(residuals: Array, change: Array, delta: float) -> float:
    """Where the loss along a line stops falling. Its slope is piecewise linear, with two corners
    per point."""
    moving = change != 0
    residuals, change = residuals[moving], change[moving]
    reach = delta / np.abs(change)
    centre = -residuals / change
    corners = np.concatenate([centre - reach, centre + reach])
    corners = np.append(0.0, np.sort(corners[corners > 0]))

    def slope(index: int) -> float:
        return float(np.clip(residuals + corners[index] * change, -delta, delta) @ change)

    low, high = 0, len(corners) - 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if slope(middle) < 0 else (low, middle)
    falling, rising = slope(low), slope(high)
    share = falling / (falling - rising) if falling < 0 <= rising else 0.0
    return float(corners[low] + share * (corners[high] - corners[low]))
