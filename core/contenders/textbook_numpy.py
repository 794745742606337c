"""Gradient descent as NumPy tutorials write it: each line works on a whole array, and makes a new one."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..arrays import Array


def descend(batches: Iterable[tuple[Array, Array]], loss: str, rate: float) -> Iterator[tuple[float, float]]:
    a = b = 0.0
    for x, y in batches:
        r = a * x + b - y
        if loss == "mse":
            pull = 2 * r
        elif loss == "absolute":
            pull = np.sign(r)
        else:  # Huber's, with δ = 1
            pull = np.clip(r, -1, 1)
        a -= rate * np.mean(pull * x)
        b -= rate * np.mean(pull)
        yield a, b
