"""Gradient descent with no library at all: Python visits one point at a time."""

from collections.abc import Iterable, Iterator, Sequence

Column = Sequence[float]


def descend(
    batches: Iterable[tuple[Column, Column]], loss: str, rate: float
) -> Iterator[tuple[float, float]]:
    a = b = 0.0
    for xs, ys in batches:
        slope_a = slope_b = 0.0
        for x, y in zip(xs, ys, strict=True):
            r = y - (a * x + b)
            if loss == "mse":
                derivative = 2 * r
            elif loss == "absolute":
                derivative = 1 if r > 0 else -1 if r < 0 else 0
            else:  # Huber's, with δ = 1
                derivative = 1 if r > 1 else -1 if r < -1 else r
            slope_a -= derivative * x
            slope_b -= derivative
        a -= rate * slope_a / len(xs)
        b -= rate * slope_b / len(xs)
        yield a, b
