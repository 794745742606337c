"""The three ways to get a regression's gradient: with no pass, from a mini-batch, or from all the data."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Array, Namespace, Tensor, blocks
from ..backends.interface import Slope, Tensors
from ..fitting.basis import Model
from ..losses import Penalty

_BLOCK_NUMBERS = 32768  # residuals that stay in the processor's cache


def powers(model: Model, columns: list[Tensor], centre: Tensor, gain: Tensor) -> list[Tensor]:
    """The columns of the design matrix other than the intercept's: z, z², … for z = (x − centre)·gain."""
    terms = [
        (column - centre[j]) * gain[j] for j, column in enumerate(columns[: model.columns * model.degree])
    ]
    while len(terms) < model.degree:
        terms.append(terms[-1] * terms[0])
    return terms


def design_columns(xp: Namespace, model: Model, x: Tensor, centre: Tensor, gain: Tensor) -> list[Tensor]:
    terms = powers(model, [x[..., j] for j in range(model.columns)], centre, gain)
    return [xp.ones_like(x[..., 0]), *terms] if model.intercept else terms


@dataclass(frozen=True)
class Bowl(Slope):
    """Squared loss is ½c‖Fθ − q‖² plus a constant, where F has only as many rows as there are parameters."""

    def loss(self, xp: Namespace, points: Tensor, data: Tensors, batch: Tensors) -> Tensor:
        transposed, target, _, factor = data
        error = xp.dot(points, transposed) - target
        return 0.5 * factor * xp.sum(error * error, axis=1)

    def by_hand(self, points: Array, data: Tensors, batch: Tensors) -> tuple[None, Array]:
        transposed, target, weighted, _ = data
        return None, (points.dot(transposed) - target).dot(weighted)


@dataclass(frozen=True)
class MiniBatch(Slope):
    model: Model
    penalty: Penalty
    summed: bool

    def batches(self, xp: Namespace, data: Tensors, rows: Tensor) -> Tensors:
        x, y, centre, gain, _, weight = data
        # Padding becomes a row of zeros, whose residual is 0 whatever the parameters.
        present, rows = xp.asarray(rows >= 0, np.float64), xp.maximum(rows, np.int32(0))
        columns = design_columns(xp, self.model, xp.take(x, rows, axis=0), centre, gain)
        count = xp.sum(present, axis=1)
        factor = weight * xp.ones_like(count) if self.summed else weight / count
        return xp.stack([column * present for column in columns], axis=1), xp.take(y, rows) * present, factor

    def loss(self, xp: Namespace, points: Tensor, data: Tensors, batch: Tensors) -> Tensor:
        design, y, factor = batch
        residuals = xp.sum(points[:, :, None] * design, axis=1) - y
        return factor * xp.sum(self.penalty.charge(xp, residuals, data[4]), axis=1)

    def by_hand(self, points: Array, data: Tensors, batch: Tensors) -> tuple[None, Array]:
        design, y, factor = batch
        return None, self.penalty.derivative(np, points.dot(design) - y, data[4]).dot(design.T) * factor


@dataclass(frozen=True)
class FullPass(Slope):
    model: Model
    penalty: Penalty

    def loss(self, xp: Namespace, points: Tensor, data: Tensors, batch: Tensors) -> Tensor:
        x, y, centre, gain, delta, factor = data
        residuals = -y
        for k, column in enumerate(design_columns(xp, self.model, x, centre, gain)):
            residuals = residuals + points[:, k : k + 1] * column
        return factor * xp.sum(self.penalty.charge(xp, residuals, delta), axis=1)

    def by_hand(self, points: Array, data: Tensors, batch: Tensors) -> tuple[Array, Array]:
        x, y, centre, gain, delta, factor = data
        loss, gradient = np.zeros(len(points)), np.zeros(points.shape)
        for rows in blocks(len(y), max(256, _BLOCK_NUMBERS // len(points))):
            design = np.array(design_columns(np, self.model, x[rows], centre, gain))
            residuals = points @ design - y[rows]
            loss += self.penalty.charge(np, residuals, delta).sum(axis=1)
            gradient += self.penalty.derivative(np, residuals, delta) @ design.T
        return factor * loss, factor * gradient
