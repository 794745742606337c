"""The least Huber or absolute loss of a linear model, which no formula gives.

Huber's loss is made of quadratic pieces, so Newton's method with a line search ends on its exact minimum.
The absolute loss is the limit of Huber's as δ shrinks (Madsen and Nielsen, 1993).
"""

import numpy as np

from ..common.arrays import Array


class HuberSearch:
    """`design` has a row for each direction, and the rows should be about orthonormal."""

    def __init__(self, design: Array, residuals: Array) -> None:
        size = len(design)
        self.design, self.residuals, self.move = design, residuals, np.zeros(size)
        # What the summed points add: a fixed slope from those beyond δ, and a parabola from those within.
        self.signs, self.gradient, self.hessian = np.zeros(size), np.zeros(size), np.zeros((size, size))

    def minimise(self, corner: float) -> Array:
        """The move to the least loss for δ = `corner`, where 0 stands for the absolute loss."""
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
            clipped = np.clip(self.residuals, -delta, delta)
            summed = delta * self.signs + self.gradient + self.hessian @ self.move
            gradient = self.design @ clipped + summed
            if np.linalg.norm(gradient) <= 1e-9 * delta:
                return
            inside = self.design[:, clipped == self.residuals]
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
            clipped = (self.residuals + length * change).clip(-delta, delta)
            return float(clipped @ change + slope_at_0 + curvature * length)

        low, high = 0, len(corners) - 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if slope(middle) < 0 else (low, middle)
        falling, rising = slope(low), slope(high)
        share = 0.0 if falling >= 0 else falling / (falling - rising) if rising >= 0 else 1.0
        return float(corners[low] + share * (corners[high] - corners[low]))
