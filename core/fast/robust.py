"""The minimum of the Huber or absolute loss, found exactly.

On large data only the points near a corner of the loss are kept, and the rest are summed (Portnoy and
Koenker, 1997).
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ..common.arrays import Array, blocks
from ..fitting.fit import Regression
from ..losses import Loss, absolute, huber
from .bowl import Bowl
from .huber_search import HuberSearch
from .products import all_dots

_SMALL = 10_000


def corner_of(loss: Loss, settings: Mapping[str, float]) -> float | None:
    """The size of residual at which the loss turns straight; None for a loss that is not supported here."""
    return {absolute: 0.0, huber: settings.get("delta")}.get(loss.value)


def robust_move(data: "FromLeastSquares", corner: float, nothing: float) -> None:
    """Moves the data's position to the minimum. A distance of `nothing` is too small to matter."""
    n = data.regression.n
    sample = max(_SMALL, round(n ** (2 / 3)))
    rows = slice(None) if n <= sample else np.random.default_rng(0).integers(n, size=sample)
    search = HuberSearch(*data.read(rows))
    data.position += search.minimise(corner)
    if n > sample:
        radius = float(np.quantile(_room(search.design, search.residuals, corner), min(3 * sample / n, 1)))
        radius = max(radius, 1e-3 * float(np.abs(search.residuals).mean())) or nothing
        # Within the radius no summed point can pass a corner, so a minimum found there is the true one.
        while np.linalg.norm(move := data.near_corners(corner, radius).minimise(corner)) > radius:
            radius = 3 * radius or np.inf
        data.position += move


class FromLeastSquares:
    """The data seen from `position`: a move from the least-squares fit, in directions orthonormal on it."""

    def __init__(self, regression: Regression, bowl: Bowl) -> None:
        self.regression, self.directions = regression, regression.solution.float_inverse_triangle
        self.origin = self.directions @ bowl.target_at_minimum
        if not bowl.free.all():
            self.directions = bowl.to_internal @ bowl.free_spread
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
