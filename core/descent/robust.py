"""The minimum of the Huber and absolute losses, which have no formula.

Huber's loss is made of quadratic pieces, so Newton's method with a line search ends on its exact minimum.
The absolute loss is the limit of Huber's as δ shrinks (Madsen and Nielsen, 1993). On large data only the
points near a corner of the loss are kept, and the rest are summed (Portnoy and Koenker, 1997).
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Array, blocks
from ..blocked import all_dots
from ..losses import ABSOLUTE

if TYPE_CHECKING:
    from .objective import Objective

_SMALL = 10_000


def robust_minimum(objective: "Objective") -> tuple[Array, float]:
    """The best point and its loss."""
    data, n = _Data(objective), objective.n
    corner = 0.0 if objective.kind.penalty is ABSOLUTE else objective.delta
    sample = max(_SMALL, round(n ** (2 / 3)))
    rows = slice(None) if n <= sample else np.random.default_rng(0).integers(n, size=sample)
    search = _Search(*data.read(rows))
    data.position += search.minimise(corner)
    if n > sample:
        radius = float(np.quantile(_room(search.design, search.residuals, corner), min(3 * sample / n, 1)))
        radius = max(radius, 1e-3 * float(np.abs(search.residuals).mean())) or 1e-9 * objective.rough_loss()
        # Within the radius no summed point can pass a corner, so a minimum found there is the true one.
        while np.linalg.norm(move := data.near_corners(corner, radius).minimise(corner)) > radius:
            radius = 3 * radius or np.inf
        data.position += move
    charges = (objective.kind.penalty.charge(np, residuals, corner).sum() for _, residuals in data.blocks())
    coordinates = objective.coordinates
    return coordinates.minimum + coordinates.free_spread @ data.position, objective.factor * float(
        sum(charges)
    )


class _Data:
    """The data seen from `position`: a move from the least-squares fit, in directions orthonormal on it."""

    def __init__(self, objective: "Objective") -> None:
        self.regression, coordinates = objective.regression, objective.coordinates
        self.directions = self.regression.solution.float_inverse_root
        self.origin = self.directions @ coordinates.target_at_minimum
        if not objective.free.all():
            self.directions = coordinates.to_internal @ coordinates.free_spread
        self.position = np.zeros(self.directions.shape[1])

    def read(self, rows: Any) -> tuple[Array, Array]:
        """The design, with a row for each direction, and the residuals."""
        terms = self.regression.fit.basis.rows(self.regression.columns[rows])
        design = self.directions.T @ terms
        return design, self.origin @ terms - self.regression.y[rows] + self.position @ design

    def blocks(self) -> Iterator[tuple[Array, Array]]:
        return (self.read(rows) for rows in blocks(self.regression.n, 8192))

    def near_corners(self, corner: float, radius: float) -> "_Search":
        size = len(self.position)
        kept, signs, inside = [], np.zeros(size), np.zeros((size, size + 1))
        for design, residuals in self.blocks():
            far, within = _room(design, residuals, corner) > radius, np.abs(residuals) < corner
            both = np.vstack([design, residuals])
            kept.append(both[:, ~far])
            signs += design @ (np.sign(residuals) * (far & ~within))
            if corner:
                inside += all_dots(design * (far & within), both)
        near = np.hstack(kept)
        search = _Search(near[:-1], near[-1])
        search.signs, search.hessian, search.gradient = signs, inside[:, :-1], inside[:, -1]
        return search


def _room(design: Array, residuals: Array, corner: float) -> Array:
    """How far the position must move before each point reaches a corner of the loss."""
    return np.asarray(np.abs(np.abs(residuals) - corner) / np.sqrt((design * design).sum(axis=0) + 1e-300))


class _Search:
    def __init__(self, design: Array, residuals: Array) -> None:
        size = len(design)
        self.design, self.residuals, self.move = design, residuals, np.zeros(size)
        # What the summed points add: a fixed pull from those beyond δ, and a parabola from those within.
        self.signs, self.gradient, self.hessian = np.zeros(size), np.zeros(size), np.zeros((size, size))

    def minimise(self, corner: float) -> Array:
        delta = float(np.abs(self.residuals).mean()) if len(self.residuals) else corner
        last = max(corner, 1e-11 * delta)
        while last > 0:
            delta = max(delta / 10, last)
            self._newton(delta)
            if delta == last:
                break
        return self.move

    def _newton(self, delta: float) -> None:
        size = len(self.move)
        for _ in range(50 + 10 * size):
            pulls = np.clip(self.residuals, -delta, delta)
            summed = delta * self.signs + self.gradient + self.hessian @ self.move
            gradient = self.design @ pulls + summed
            if np.linalg.norm(gradient) <= 1e-9 * delta:
                return
            inside = self.design[:, pulls == self.residuals]
            # With too few points inside δ the loss is flat, and the tiny ridge sends the step along it.
            direction = -np.linalg.solve(inside @ inside.T + self.hessian + 1e-12 * np.eye(size), gradient)
            change = direction @ self.design
            length = self._best_length(
                change, delta, float(summed @ direction), direction @ self.hessian @ direction
            )
            if length * np.linalg.norm(direction) <= 1e-9 * delta:
                return
            self.move += length * direction
            self.residuals += length * change

    def _best_length(self, change: Array, delta: float, slope_at_0: float, curvature: float) -> float:
        """Where the loss along a line stops falling. Its slope is straight between the points' corners."""
        with np.errstate(all="ignore"):
            corners = np.concatenate([(-delta - self.residuals) / change, (delta - self.residuals) / change])
        corners = np.concatenate([[0.0, 1.0], corners[(corners > 0) & (corners < 1e100)]])
        corners.sort()

        def slope(index: int) -> float:
            length = corners[index]
            pulls = (self.residuals + length * change).clip(-delta, delta)
            return float(pulls @ change + slope_at_0 + curvature * length)

        low, high = 0, len(corners) - 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if slope(middle) < 0 else (low, middle)
        falling, rising = slope(low), slope(high)
        share = 0.0 if falling >= 0 else falling / (falling - rising) if rising >= 0 else 1.0
        return float(corners[low] + share * (corners[high] - corners[low]))
