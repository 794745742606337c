"""TensorFlow: float64 on the GPU if there is one, gradients by GradientTape, and loops compiled by XLA.

This is the only module that imports TensorFlow, and it is itself imported on first use.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, cast

import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla

from ...common.arrays import Array, Tensor, Tensors, blocks
from .numpy_backend import Backend, Work

_SMALLEST_BLOCK = 256
_LONG = 100_000
_STRIPS = 64
_MOST_SHAPES = 32


class TensorNumPy:
    """tf.experimental.numpy, with plain operations in place of those that compile less well."""

    def __getattr__(self, name: str) -> Any:
        return getattr(tf.experimental.numpy, name)

    matmul = staticmethod(tf.matmul)
    take = staticmethod(tf.gather)
    clip = staticmethod(tf.clip_by_value)

    @staticmethod
    def with_derivative(
        function: Callable[..., Tensor], derivative: Callable[..., Tensor], x: Tensor
    ) -> Tensor:
        return tf.custom_gradient(lambda x: (function(x), lambda upstream: upstream * derivative(x)))(x)

    @staticmethod
    def sign(x: Tensor) -> Tensor:
        """tf.sign compiles to a branch, which residuals of random sign make slow. The factor takes the
        smallest normal number to 1."""
        return tf.clip_by_value(x * 2.0**1022, -1.0, 1.0)


class TensorFlowBackend(Backend):
    xp = TensorNumPy()

    def __init__(self) -> None:
        cards = tf.config.get_visible_devices("GPU")
        for card in cards:
            # It is too late for this if the caller has already used TensorFlow.
            with suppress(RuntimeError):
                tf.config.experimental.set_memory_growth(card, True)
        on_card = "GPU" in tf.zeros(1, tf.float64).device
        details = tf.config.experimental.get_device_details(cards[0]) if on_card else {}
        self.device = details.get("device_name", "GPU") if on_card else "CPU"
        self._try_out()

    def _try_out(self) -> None:
        """A TensorFlow that imports may still be unable to compile or to run, as with half of CUDA."""

        def advance(carry: Tensors, x: Tensor) -> Tensors:
            with tf.GradientTape() as tape:
                tape.watch(x)
                terms = self.xp.exp(x)
            return carry, tuple(_add_together([tape.gradient(terms, x)]))

        program = _program(self.scan, advance, ())
        self.fetch(program(*self.place(((np.zeros((1, 1, 2)),), np.int32(1))))[1])

    def place(self, arrays: Tensors) -> Tensors:
        return tuple(tf.nest.map_structure(_place, arrays))

    def fetch(self, tensors: Tensors) -> Tensors:
        return tuple(tensor.numpy() for tensor in tensors)

    def map_blocks(self, work: Work, x: Array, y: Array, numbers: Tensors, most: int) -> Iterator[Array]:
        # Few distinct sizes mean few compilations: adding a point to the data does not cause one.
        size = _SMALLEST_BLOCK
        while size < min(len(y), most):
            size *= 16
        program, placed = _shared_program(work[0], self.xp, work[1]), self.place(numbers)
        for rows in blocks(len(y), size):
            count = np.float64(rows.stop - rows.start)
            present = np.less(np.arange(size), count).astype(np.float64)
            yield program(self.pad(x[rows], size), self.pad(y[rows], size), present, placed).numpy()

    def differentiate(self, terms_at: Callable[..., Tensors], points: Tensor, length: int) -> Tensors:
        """Each run's loss and gradient. Every term gets its own copy of the parameters, so the tape gives
        every term's gradient. Then one reduction adds up everything, and the data is read only once."""
        shape = (points.shape[0], length)
        copies = [tf.broadcast_to(points[:, k : k + 1], shape) for k in range(points.shape[1])]
        with tf.GradientTape() as tape:
            tape.watch(copies)
            factor, terms = terms_at(copies)
        gradients = tape.gradient(terms, copies, unconnected_gradients=tf.UnconnectedGradients.ZERO)
        loss, *partials = _add_together([terms, *gradients])
        return factor * loss, factor * tf.stack(partials, axis=1)

    def tie(self, numbers: Any, points: Tensor) -> Any:
        """Make the short vectors seem to depend on the points. Otherwise XLA builds the whole design matrix
        ahead of the loop, which is slower to read than x is to rescale."""
        zero = tf.minimum(tf.cast(tf.math.is_nan(points[0, 0]), tf.float64), tf.zeros((), tf.float64))
        return tf.nest.map_structure(
            lambda part: part + zero if part.shape.num_elements() <= 100 else part, numbers
        )

    def scan(
        self, advance: Callable[..., Tensors], carry: Tensors, inputs: Tensors, count: Tensor
    ) -> Tensors:
        """Repeat carry, outputs = advance(carry, *inputs[i]); give the last carry and the stacked outputs."""

        def body(i: Tensor, carry: Tensors, record: Tensors) -> Tensors:
            carry, outputs = advance(carry, *(tf.gather(rows, i) for rows in inputs))
            return i + 1, carry, tuple(rows.write(i, row) for rows, row in zip(record, outputs, strict=True))

        length = inputs[0].shape[0]
        examples = advance(carry, *(rows[0] for rows in inputs))[1]  # only their shapes are used
        record = tuple(tf.TensorArray(tf.float64, length, element_shape=row.shape) for row in examples)
        _, carry, record = tf.while_loop(lambda i, *_: i < count, body, (0, carry, record))
        return carry, tuple(rows.stack() for rows in record)

    def compile(
        self, function: Callable[..., Any], private: bool, *static: Hashable
    ) -> Callable[..., Tensors]:
        """function(backend, *static, ...) as a program that takes the remaining arguments."""
        program: Any = (_program if private else _shared_program)(function, self, *static)
        # A program keeps a version for every shape of data it has seen, so that too needs a bound.
        if program.experimental_get_tracing_count() > _MOST_SHAPES:
            _shared_program.cache_clear()
        return cast("Callable[..., Tensors]", program)

    def warm_up(self, program: Any, arguments: Tensors) -> None:
        traced = program.experimental_get_tracing_count()
        program.get_concrete_function(*arguments)
        if program.experimental_get_tracing_count() > traced:
            program(*arguments)

    def pad(self, inputs: Array, length: int) -> Array:
        missing = length - len(inputs)
        return np.concatenate([inputs, np.repeat(inputs[-1:], missing, axis=0)]) if missing else inputs


def _add_together(tensors: list[Tensor]) -> list[Tensor]:
    """The sum along each row of each tensor. Separate sums would each write out their terms first."""
    count = len(tensors)
    add = tf.function(lambda *both: [both[k] + both[k + count] for k in range(count)], autograph=False)
    reducer = add.get_concrete_function(*[tf.TensorSpec((), tf.float64)] * (2 * count))

    def along_last_axis(parts: list[Tensor]) -> list[Tensor]:
        zeros = [tf.zeros((), tf.float64)] * count
        return list(xla.variadic_reduce(parts, zeros, [len(parts[0].shape) - 1], reducer))

    runs, length = tensors[0].shape
    if length >= _LONG:
        # XLA gives a row to one thread, so long rows are first summed in strips.
        whole = length - length % _STRIPS
        strips = along_last_axis([tf.reshape(tensor[:, :whole], (runs, _STRIPS, -1)) for tensor in tensors])
        tensors = [
            tf.concat([sums, tensor[:, whole:]], 1) for sums, tensor in zip(strips, tensors, strict=True)
        ]
    return along_last_axis(tensors)


def _place(array: Any) -> Tensor:
    # Going through NumPy keeps a Python float from being rounded to float32.
    return None if array is None else tf.identity(np.asarray(array))


def _program(function: Callable[..., Any], *static: Any) -> Callable[..., Any]:
    program: Callable[..., Any] = tf.function(partial(function, *static), jit_compile=True, autograph=False)
    return program


_shared_program = lru_cache(maxsize=64)(_program)

BACKEND = TensorFlowBackend()
