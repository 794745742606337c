"""The minimum of any convex loss, from nothing but its value and its derivative.

Averaging the loss over a small width rounds its corners, so that Newton's method applies. The width then
shrinks until it no longer matters.
"""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from ..common.arrays import Array
from ..losses import Loss


def convex_move(X: Array, y: Array, y_hat: Array, loss: Loss, settings: Mapping[str, float]) -> Array:
    """The change in θ that takes the predictions `y_hat` to the least loss. X should be about orthonormal."""
    value, derivative = (partial(each, np, y, **settings) for each in (loss.value, loss.derivative))

    def derivatives(y_hat: Array, width: float) -> tuple[Array, Array]:
        """The averaged loss's first and second. The first lies between the slopes at the ends."""
        below, above = derivative(y_hat - width), derivative(y_hat + width)
        first = (value(y_hat + width) - value(y_hat - width)) / (2 * width)
        return np.clip(first, below, above), (above - below) / (2 * width)

    move, typical = np.zeros(X.shape[1]), float(np.abs(y_hat - y).mean())
    finest = 1e-13 * np.abs(y_hat).max() or 1e-300
    for width in np.unique(np.maximum(typical * 0.1 ** np.arange(1, 10), finest))[::-1]:
        for _ in range(50 + 10 * len(move)):
            now = y_hat + X @ move
            first, second = derivatives(now, width)
            # Between corners the loss is flat, and the tiny ridge sends the step along it.
            ridge = 1e-10 * (second.max() or np.abs(first).max() / width or 1.0)
            direction = -np.linalg.solve((X.T * second) @ X + ridge * np.eye(len(move)), first @ X)
            change = X @ direction
            length = _bottom(lambda t: float(derivatives(now + t * change, width)[0] @ change))  # noqa: B023
            move += length * direction
            if length * np.abs(change).max() <= 1e-4 * width:
                break
    return move


def _bottom(slope: Callable[[float], float]) -> float:
    """Where a rising slope passes 0, by halving the range of its logarithm."""
    low, high = 1e-20, 1e20
    while high > (1 + 1e-9) * low:
        middle = (low * high) ** 0.5
        low, high = (middle, high) if slope(middle) < 0 else (low, middle)
    return low
