"""A regression's gradient from the data, without holding all of X: in mini-batches, or block by block."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Array, Namespace, Tensor, Tensors, blocks, lazy
from ..losses import absolute, half_square, huber
from ..regression import LINE, Model
from .problems import FastProblem, predict
from .products import all_dots, combine

# BLAS gives a longer dot product to its threads, which stall when other visitors have the cores.
_BLOCK = 10_000


class Form(NamedTuple):
    model: Model
    value: Callable[..., Tensor]
    derivative: Callable[..., Tensor] | None  # None leaves it to TensorFlow's tape
    summed: bool


class Data(NamedTuple):
    x: Tensor
    y: Tensor
    centre: Tensor
    gain: Tensor
    factor: Tensor  # c for all the points, or for a batch of one
    settings: dict[str, Tensor]


class _OnData(FastProblem):
    form: Form
    numbers: Data

    def _costs(self, xp: Namespace, y: Tensor, y_hat: Tensor) -> Tensor:
        """The declared derivative also settles the slope at a corner, where the tape has its own ideas."""
        value, derivative, settings = self.form.value, self.form.derivative, self.numbers.settings
        if derivative is None:
            return value(xp, y, y_hat, **settings)
        both = (_huber_without_branch if value is huber else value, derivative)
        return xp.with_derivative(*(partial(each, xp, y, **settings) for each in both), y_hat)


class MiniBatch(_OnData):
    def gather(self, xp: Namespace, rows: Tensor) -> Tensors:
        data = self.numbers
        # Padding becomes a row of zeros in X, which adds nothing to the gradient.
        present, rows = xp.asarray(rows >= 0, np.float64), xp.maximum(rows, np.int32(0))
        columns = self.form.model.terms(xp, xp.take(data.x, rows, axis=0), data.centre, data.gain)
        count = xp.sum(present, axis=1)
        factor = data.factor * xp.ones_like(count) if self.form.summed else data.factor / count
        return xp.stack([column * present for column in columns], axis=1), xp.take(data.y, rows), factor

    def gradient(self, theta: Array, batch: Any = None) -> Array:
        (columns, y, factor), derivative = batch, self.form.derivative
        assert derivative
        derivatives = derivative(np, y, theta.dot(columns), **self.numbers.settings)
        return np.asarray(derivatives.dot(columns.T) * factor)

    def terms(self, xp: Namespace, parameters: list[Tensor], batch: Tensors) -> Tensors:
        columns, y, factor = batch
        return factor, self._costs(xp, y, predict(parameters, [columns[k] for k in range(len(parameters))]))

    def length(self, batch: Tensors) -> int:
        return int(batch[1].shape[0])


class FullPass(_OnData):
    """In NumPy, a few buffers that stay in the cache serve every block, so it suits one thread only."""

    measures = True

    def terms(self, xp: Namespace, parameters: list[Tensor], batch: Tensors) -> Tensors:
        data = self.numbers
        columns = self.form.model.terms(xp, data.x, data.centre, data.gain)
        return data.factor, self._costs(xp, data.y, predict(parameters, columns))

    def length(self, batch: Tensors) -> int:
        return int(self.numbers.y.shape[0])

    def gradient(self, theta: Array, batch: Any = None) -> Array:
        is_one_line = theta.ndim == 1 and self.form.model == LINE
        loss, gradient = self._line(theta) if is_one_line else self._curves(theta)
        self.losses.append(loss)
        return gradient

    def at(self, points: Array) -> tuple[Array, Array]:
        """The loss and the gradient at any number of points, shape (..., size)."""
        flat = points.reshape(-1, points.shape[-1])
        loss, gradient = np.empty(len(flat)), np.empty(flat.shape)
        with np.errstate(over="ignore", invalid="ignore"):
            for some in blocks(len(flat), max(16, 32768 // len(self.numbers.y))):
                loss[some], gradient[some] = self._curves(flat[some])
        return loss.reshape(points.shape[:-1])[()], gradient.reshape(points.shape)

    @lazy
    def _line(self) -> Callable[[Array], tuple[float, Array]]:
        """The commonest case needs no X. At classroom sizes every look-up counts, so they are made once."""
        data, kernel = self.numbers, self._kernel(np.ndarray.dot)
        centre, gain, factor = data.centre.item(), data.gain.item(), data.factor
        multiply, add = np.multiply, np.add
        buffer = _aligned(4, min(_BLOCK, len(data.y)))
        buffer[0], whole = 1, tuple(buffer)
        pieces = [
            (data.x[rows, 0], (y := data.y[rows]), *(whole if len(y) == _BLOCK else buffer[:, : len(y)]))
            for rows in blocks(len(data.y), _BLOCK)
        ]

        def one_pass(theta: Array) -> tuple[float, Array]:
            b, a = theta[0, ...], theta[1, ...] if gain == 1 else theta[1] * gain
            loss = by_b = by_a = 0.0
            for x, y, ones, shifted, y_hat, spare in pieces:
                z = np.subtract(x, centre, shifted) if centre else x
                costs, derivatives = kernel(y, add(multiply(z, a, y_hat), b, y_hat), spare)
                loss, by_b, by_a = loss + costs, by_b + derivatives.dot(ones), by_a + derivatives.dot(z)
            return factor * loss, np.array((factor * by_b, factor * gain * by_a))

        return one_pass

    def _curves(self, theta: Array) -> tuple[Array, Array]:
        (x, y, centre, gain, factor, _), model, shape = self.numbers, self.form.model, theta.shape
        theta, kernel = theta.reshape(-1, model.size), self._kernel(np.vecdot)
        runs = len(theta)
        buffer = np.empty((model.size + 2 * runs, min(8192, len(y))))
        buffer[0] = 1
        loss, gradient = np.zeros(runs), np.zeros(theta.shape)
        for rows in blocks(len(y), 8192):
            block = buffer[:, : rows.stop - rows.start]
            columns, y_hat, spare = block[: model.size], block[model.size : -runs], block[-runs:]
            _write_terms(columns[model.intercept :], x[rows], centre, gain)
            combine(theta, columns, out=y_hat)
            costs, derivatives = kernel(y[rows], y_hat, spare)
            loss += costs
            gradient += all_dots(derivatives, columns)
        return factor * loss, factor * gradient.reshape(shape)

    def _kernel(self, dot: Any) -> Callable[[Array, Array, Array], tuple[Any, Array]]:
        """From y, ŷ and a spare buffer to Σ cost and each point's derivative. The three losses that are
        supported here work in place, and any other goes through its own functions."""
        (_, value, derivative, _), settings, subtract = self.form, self.numbers.settings, np.subtract
        high = np.array(settings.get("delta", 1.0))
        low = np.array(-high)

        def squared(y: Array, y_hat: Array, spare: Array) -> tuple[Any, Array]:
            return dot(subtract(y_hat, y, y_hat), y_hat) / 2, y_hat

        def signs(y: Array, y_hat: Array, spare: Array) -> tuple[Any, Array]:
            # Quicker than np.sign. The factor takes the smallest normal number to 1.
            np.multiply(subtract(y_hat, y, y_hat), 2.0**1022, spare).clip(low, high, spare)
            return dot(spare, y_hat), spare

        def clipped(y: Array, y_hat: Array, spare: Array) -> tuple[Any, Array]:
            subtract(y_hat, y, y_hat).clip(low, high, spare)
            return dot(spare, y_hat) - dot(spare, spare) / 2, spare

        def as_declared(y: Array, y_hat: Array, spare: Array) -> tuple[Any, Array]:
            assert derivative
            return value(np, y, y_hat, **settings).sum(axis=-1), derivative(np, y, y_hat, **settings)

        return {half_square: squared, absolute: signs, huber: clipped}.get(value, as_declared)


def _huber_without_branch(xp: Namespace, y: Tensor, y_hat: Tensor, delta: Tensor) -> Tensor:
    size = xp.abs(y_hat - y)
    return xp.minimum(size, delta) * (size - xp.minimum(size, delta) / 2)


def _aligned(rows: int, length: int) -> Array:
    """Rows that start on a cache line, which vector instructions write faster."""
    stride = length + -length % 8
    memory = np.empty(rows * stride + 8)
    return memory[-memory.ctypes.data % 64 // 8 :][: rows * stride].reshape(rows, stride)[:, :length]


def _write_terms(terms: Array, x: Array, centre: Array, gain: Array) -> None:
    """The columns of X after the intercept's, made in place."""
    if len(terms):
        first = np.subtract(x.T, centre[:, None], out=terms[: len(centre)])
        if (gain != 1).any():
            first *= gain[:, None]
        for k in range(len(centre), len(terms)):
            np.multiply(terms[k - 1], terms[0], out=terms[k])
