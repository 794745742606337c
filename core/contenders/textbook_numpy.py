"""Gradient descent as NumPy tutorials write it: each line works on a whole array, and makes a new one."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..common.arrays import Array


def descend(batches: Iterable[tuple[Array, Array]], loss: str, rate: float) -> Iterator[tuple[float, float]]:
    a = b = 0.0
    for x, y in batches:
        r = y - (a * x + b)
        if loss == "mse":
            derivative = 2 * r
        elif loss == "absolute":
            derivative = np.sign(r)
        else:  # Huber's, with δ = 1
            derivative = np.clip(r, -1, 1)
        slope_a, slope_b = -np.mean(derivative * x), -np.mean(derivative)
        a -= rate * slope_a
        b -= rate * slope_b
        yield a, b
