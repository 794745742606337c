"""The Keras peers, in float64 and each in the fastest form that was found."""

from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from core import OPTIMIZERS
from core.common.arrays import Array, Tensor

keras.config.set_floatx("float64")
keras.config.set_dtype_policy("float64")


def _huber_by_cases(r: Tensor) -> Tensor:
    size = tf.abs(r)
    return tf.where(size <= 1, 0.5 * r * r, size - 0.5)


def _huber_by_clipping(r: Tensor) -> Tensor:
    clipped = tf.stop_gradient(tf.clip_by_value(r, -1, 1))
    return clipped * (r - 0.5 * clipped)


# XLA compiles equal formulas very differently, so each loss races in all its forms.
FORMS: dict[str, list[Callable[[Tensor], Tensor]]] = {
    "mse": [tf.square],
    "absolute": [tf.abs],
    "huber": [_huber_by_cases, _huber_by_clipping],
}


def keras_optimizer(name: str, rate: float) -> Any:
    if name in ("momentum", "nesterov"):
        return keras.optimizers.SGD(rate, momentum=0.9, nesterov=name == "nesterov")
    if name == "amsgrad":
        return keras.optimizers.Adam(rate, amsgrad=True)
    return getattr(keras.optimizers, OPTIMIZERS[name].name)(rate)


def keras_loop(
    x: Tensor,
    y: Tensor,
    form: Callable[[Tensor], Tensor],
    name: str,
    rate: float,
    steps: int,
    xla: bool = True,
) -> Callable[[], Array]:
    """A function that fits a line from 0 and returns (b, a). Like ours, each step also gives the loss."""
    weights = [keras.Variable(0.0, dtype="float64"), keras.Variable(0.0, dtype="float64")]
    optimizer = keras_optimizer(name, rate)
    optimizer.build(weights)
    firsts = [(variable, variable.numpy()) for variable in [*weights, *optimizer.variables]]

    def step(x: Tensor, y: Tensor) -> Tensor:
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean(form(weights[0] + weights[1] * x - y))
        optimizer.apply(tape.gradient(loss, weights), weights)
        return loss

    take_step = tf.function(step, jit_compile=True) if xla else step

    def run() -> Array:
        for variable, first in firsts:
            variable.assign(first)
        for _ in range(steps):
            take_step(x, y)
        return np.array([weight.numpy() for weight in weights])

    return run


def keras_fit(x: Array, y: Array, rate: float, batch: int, steps_per_execution: int) -> Callable[[], Array]:
    """One epoch of `fit` on rows that are already shuffled, batched and cached, which flatters Keras."""
    model = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
    model.compile(
        keras.optimizers.SGD(rate), "mse", jit_compile=True, steps_per_execution=steps_per_execution
    )
    batches = tf.data.Dataset.from_tensor_slices((x.reshape(-1, batch, 1), y.reshape(-1, batch, 1))).cache()

    def run() -> Array:
        model.set_weights([np.zeros((1, 1)), np.zeros(1)])
        model.fit(batches, epochs=1, shuffle=False, verbose=0)
        slope, intercept = model.get_weights()
        return np.append(intercept, slope)

    return run
