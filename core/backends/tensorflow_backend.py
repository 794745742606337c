"""TensorFlow: float64 on the GPU if there is one, gradients by GradientTape, and loops compiled by XLA.

This is the only module that imports TensorFlow, and it is itself imported on first use.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import numpy as np
import tensorflow as tf

from ..arrays import Array, Tensor, blocks
from .interface import Slope, Tensors

_BLOCK = 65536
_SMALLEST_BLOCK = 256


class Float64NumPy:
    """tf.experimental.numpy, with plain operations in place of those that compile less well."""

    def __getattr__(self, name: str) -> Any:
        return getattr(tf.experimental.numpy, name)

    sign = staticmethod(tf.sign)
    dot = matmul = staticmethod(tf.matmul)
    take = staticmethod(tf.gather)
    clip = staticmethod(tf.clip_by_value)


class TensorFlowBackend:
    xp = Float64NumPy()

    def __init__(self) -> None:
        cards = tf.config.get_visible_devices("GPU")
        for card in cards:
            # It is too late for this if the caller has already used TensorFlow.
            with suppress(RuntimeError):
                tf.config.experimental.set_memory_growth(card, True)
        on_card = "GPU" in tf.zeros(1, tf.float64).device
        details = tf.config.experimental.get_device_details(cards[0]) if on_card else {}
        self.device: str = details.get("device_name", "GPU") if on_card else "CPU"

    def place(self, arrays: Tensors) -> Tensors:
        return tuple(tf.nest.map_structure(_place, arrays))

    def fetch(self, tensors: Tensors) -> Tensors:
        return tuple(tensor.numpy() for tensor in tensors)

    def map_blocks(
        self,
        function: Callable[..., Tensor],
        static: Hashable,
        x: Array,
        y: Array,
        numbers: Tensors,
        most: int | None = None,
    ) -> Iterator[Array]:
        # Few distinct sizes mean few compilations: adding a point to the data does not cause one.
        size = _SMALLEST_BLOCK
        while size < min(len(y), most or _BLOCK):
            size *= 16
        program, placed = _shared_program(function, self.xp, static), self.place(numbers)
        for rows in blocks(len(y), size):
            count = np.float64(rows.stop - rows.start)
            present = np.less(np.arange(size), count).astype(np.float64)
            yield program(self.pad(x[rows], size), self.pad(y[rows], size), present, placed).numpy()

    def differentiate(self, slope: Slope, data: Tensors) -> Callable[[Tensor, Tensors], Tensors]:
        def loss_and_gradient(points: Tensor, batch: Tensors) -> Tensors:
            with tf.GradientTape() as tape:
                tape.watch(points)
                loss = slope.loss(self.xp, points, data, batch)
            return loss, tape.gradient(loss, points, unconnected_gradients=tf.UnconnectedGradients.ZERO)

        return loss_and_gradient

    def scan(
        self, advance: Callable[..., Tensors], carry: Tensors, inputs: Tensors, count: Tensor
    ) -> Tensors:
        def body(i: Tensor, carry: Tensors, record: Tensors) -> Tensors:
            carry, outputs = advance(carry, *(tf.gather(rows, i) for rows in inputs))
            return i + 1, carry, tuple(rows.write(i, row) for rows, row in zip(record, outputs, strict=True))

        length = inputs[0].shape[0]
        examples = advance(carry, *(rows[0] for rows in inputs))[1]  # only their shapes are used
        record = tuple(tf.TensorArray(tf.float64, length, element_shape=row.shape) for row in examples)
        _, carry, record = tf.while_loop(lambda i, *_: i < count, body, (0, carry, record))
        return carry, tuple(rows.stack() for rows in record)

    def compile(
        self, function: Callable[..., Tensors], slope: Slope, *static: Hashable
    ) -> Callable[..., Tensors]:
        return (_program if slope.private else _shared_program)(function, self, slope, *static)

    def pad(self, inputs: Array, length: int) -> Array:
        missing = length - len(inputs)
        return np.concatenate([inputs, np.repeat(inputs[-1:], missing, axis=0)]) if missing else inputs


def _place(array: Any) -> Tensor:
    # Going through NumPy keeps a Python float from being rounded to float32.
    return None if array is None else tf.identity(np.asarray(array))


def _program(function: Callable[..., Any], *static: Any) -> Callable[..., Any]:
    program: Callable[..., Any] = tf.function(partial(function, *static), jit_compile=True, autograph=False)
    return program


_shared_program = lru_cache(maxsize=64)(_program)

BACKEND = TensorFlowBackend()
