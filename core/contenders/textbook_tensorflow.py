"""Gradient descent as TensorFlow tutorials write it: a tape finds the gradient, one operation at a time."""

from collections.abc import Iterable, Iterator

from ..common.arrays import Tensor
from .library import import_tensorflow


def descend(
    batches: Iterable[tuple[Tensor, Tensor]], loss: str, rate: float
) -> Iterator[tuple[float, float]]:
    tf = import_tensorflow()
    a = tf.Variable(0.0, dtype=tf.float64)
    b = tf.Variable(0.0, dtype=tf.float64)
    for x, y in batches:
        with tf.GradientTape() as tape:
            r = y - (a * x + b)
            if loss == "mse":
                costs = tf.square(r)
            elif loss == "absolute":
                costs = tf.abs(r)
            else:  # Huber's, with δ = 1
                size = tf.abs(r)
                costs = tf.where(size <= 1, 0.5 * tf.square(r), size - 0.5)
            mean = tf.reduce_mean(costs)
        slope_a, slope_b = tape.gradient(mean, [a, b])
        a.assign_sub(rate * slope_a)
        b.assign_sub(rate * slope_b)
        yield float(a), float(b)
