"""A regression as something to descend on: its loss, its gradient, and the matrix X behind both."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .common.arrays import Array, Namespace, Tensor
from .losses import Loss


@dataclass(frozen=True)
class RegressionLoss:
    """L(θ) = c·Σ cost(y, ŷ), where ŷ = Xθ. X has a row for each point and a column for each parameter."""

    X: Array
    y: Array
    loss: Loss
    settings: Mapping[str, float] = field(default_factory=dict)

    def value(self, theta: Array) -> Array:
        costs = self.loss.value(np, self.y, theta @ self.X.T, **self.settings)
        return np.asarray(self.loss.factor(len(self.y)) * costs.sum(axis=-1))

    def gradient(self, theta: Array, batch: Any = None) -> Array:
        """By the chain rule, ∂L/∂θₖ = c·Σ cost′(y, ŷ)·xₖ. For a squared loss that is c·Σ(ŷ − y)·xₖ."""
        X, y = (self.X, self.y) if batch is None else (self.X[batch], self.y[batch])
        y_hat = theta @ X.T
        return np.asarray(self.loss.derivative(np, y, y_hat, **self.settings) @ X * self.loss.factor(len(y)))


class Model(NamedTuple):
    """Which terms are fitted: powers of one column, or several columns as they are."""

    columns: int
    degree: int
    intercept: bool

    @property
    def size(self) -> int:
        return self.columns * self.degree + self.intercept

    def terms(self, xp: Namespace, x: Tensor, centre: Tensor, gain: Tensor) -> list[Tensor]:
        """The columns of X: 1, z, z², … for z = (x − centre)·gain."""
        terms = [(x[..., j] - centre[j]) * gain[j] for j in range(self.columns if self.degree else 0)]
        while len(terms) < self.degree:
            terms.append(terms[-1] * terms[0])
        return [xp.ones_like(x[..., 0]), *terms] if self.intercept else terms


LINE = Model(columns=1, degree=1, intercept=True)


class Coordinates:
    """Descent moves the coefficients of z = (x − centre)/scale. Given x's mean and deviation, z is x
    standardised; otherwise it is x. `held` maps a parameter's index to the value that it keeps."""

    def __init__(self, model: Model, held: Mapping[int, float], moments: tuple[Array, Array] | None) -> None:
        self.model, self.free, self.start = model, np.ones(model.size, bool), np.zeros(model.size)
        self.free[list(held)], self.start[list(held)] = False, list(held.values())
        self.centre, self.scale = np.zeros(model.columns), np.ones(model.columns)
        if moments and model.degree:
            # Centring mixes each coefficient into all the lower ones, which must be there and free to move.
            centred = model.intercept and self.free[: 1 if model.columns > 1 else -1].all()
            self.centre, self.scale = moments if centred else (self.centre, np.hypot(*moments))
        self.in_x = self._expansion(-self.centre / self.scale, 1 / self.scale)
        self.in_z = self._expansion(self.centre, self.scale)

    def design(self, x: Array) -> Array:
        return np.array(self.model.terms(np, x, self.centre, 1 / self.scale)).T

    def to_user(self, theta: Array) -> Array:
        return np.where(self.free, theta @ self.in_x.T, self.start)

    def _expansion(self, offset: Array, slope: Array) -> Array:
        """The matrix that multiplies out a curve in (offset + slope·u) into a curve in u."""
        matrix = np.diag(np.append(1.0, [slope**power for power in range(1, self.model.degree + 1)]))
        for k in range(1, len(matrix)):
            if self.model.columns > 1:
                matrix[0, k] = offset[k - 1]
            else:
                matrix[:k, k] = [math.comb(k, j) * offset[0] ** (k - j) * slope[0] ** j for j in range(k)]
        return matrix if self.model.intercept else matrix[1:, 1:]
