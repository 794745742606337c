"""The minimum of an objective with the Huber or absolute loss.

On large data only the points near a corner of the loss are kept, and the rest are summed (Portnoy and
Koenker, 1997).
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..common.arrays import Array, blocks
from ..fast.huber_search import HuberSearch
from ..fast.products import all_dots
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
    search = HuberSearch(*data.read(rows))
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
        self.directions = self.regression.solution.float_inverse_triangle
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

    def near_corners(self, corner: float, radius: float) -> HuberSearch:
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
        search = HuberSearch(near[:-1], near[-1])
        search.signs, search.hessian, search.gradient = signs, inside[:, :-1], inside[:, -1]
        return search


def _room(design: Array, residuals: Array, corner: float) -> Array:
    """How far the position must move before each point reaches a corner of the loss."""
    return np.asarray(np.abs(np.abs(residuals) - corner) / np.sqrt((design * design).sum(axis=0) + 1e-300))
