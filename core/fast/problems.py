"""What the faster problems have in common, and the two that need no pass over the data."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Array, Namespace, Tensor, Tensors
from ..losses import half_square


class FastProblem(ABC):
    """A problem that both backends can run. Its `form` decides TensorFlow's program, and its `numbers` are
    that program's arguments, so that one program serves all the problems of a form."""

    private = False  # made from a visitor's input, so not to be kept in a shared cache
    measures = False  # finding a gradient also gives the loss, which is added to `losses`

    def __init__(self, form: Any, numbers: Any) -> None:
        self.form, self.numbers = form, numbers
        self.losses: list[Any] = []

    @abstractmethod
    def gradient(self, theta: Array, batch: Any = None) -> Array:
        """In NumPy, at one point or at a row for each run."""

    @abstractmethod
    def terms(self, xp: Namespace, parameters: list[Tensor], batch: Tensors) -> Tensors:
        """The loss as a factor and the terms that it multiplies, for TensorFlow to differentiate. The terms
        and each parameter have shape (runs, length)."""

    def length(self, batch: Tensors) -> int:
        """How many terms the loss adds up."""
        return 1

    def gather(self, xp: Namespace, rows: Tensor) -> Tensors:
        """The mini-batches of many steps at once. `rows` has a row for each step, padded with −1."""
        raise NotImplementedError


class Factored(NamedTuple):
    triangle: Tensor
    target: Tensor
    factor: Tensor


class Shortcut(FastProblem):
    """A squared loss is ½c‖Rθ − q‖² plus a constant, where the triangle R has a row for each parameter only.
    So R and q stand in for X and y, however many points there are."""

    numbers: Factored

    def gradient(self, theta: Array, batch: Any = None) -> Array:
        triangle, target, factor = self.numbers
        return np.asarray((theta.dot(triangle.T) - target).dot(triangle) * factor)

    def terms(self, xp: Namespace, parameters: list[Tensor], batch: Tensors) -> Tensors:
        triangle, target, factor = self.numbers
        columns = [triangle[:, k] for k in range(len(parameters))]
        return factor, half_square(xp, target, predict(parameters, columns))

    def length(self, batch: Tensors) -> int:
        return int(self.numbers.target.shape[0])


class Formula(NamedTuple):
    """f(xp, x, y, *constants) and its two partial derivatives."""

    evaluate: Callable[..., Tensor]
    gradient: Callable[..., Tensors]


class Height(FastProblem):
    """A landscape. Its numbers are the constants of its formula."""

    form: Formula

    def gradient(self, theta: Array, batch: Any = None) -> Array:
        x, y, partials = theta[..., 0], theta[..., 1], np.empty(theta.shape)
        partials[..., 0], partials[..., 1] = self.form.gradient(np, x, y, *self.numbers)
        return partials

    def terms(self, xp: Namespace, parameters: list[Tensor], batch: Tensors) -> Tensors:
        return 1.0, self.form.evaluate(xp, *parameters, *self.numbers) + xp.zeros_like(parameters[0])


def predict(parameters: list[Tensor], columns: list[Tensor]) -> Tensor:
    return sum(theta * column for theta, column in zip(parameters, columns, strict=True))
