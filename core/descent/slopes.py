"""The three ways to get a regression's gradient: with no pass, from a mini-batch, or from all the data."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..common.arrays import Array, Namespace, Tensor
from ..fast.backends.interface import Differentiated, Slope, Tensors
from ..losses import Penalty
from ..regression import Model
from .blocked_pass import SMALL, blocked_pass, total_charge


def design_columns(xp: Namespace, model: Model, x: Tensor, centre: Tensor, gain: Tensor) -> list[Tensor]:
    """What each parameter multiplies: 1, z, z², … for z = (x − centre)·gain."""
    terms = [(x[..., j] - centre[j]) * gain[j] for j in range(model.columns if model.degree else 0)]
    while len(terms) < model.degree:
        terms.append(terms[-1] * terms[0])
    return [xp.ones_like(x[..., 0]), *terms] if model.intercept else terms


def _residuals(parameters: list[Tensor], columns: list[Tensor], y: Tensor) -> Tensor:
    return sum((theta * column for theta, column in zip(parameters, columns, strict=True))) - y


@dataclass(frozen=True)
class Bowl(Slope):
    """Squared loss is ½c‖Fθ − q‖² plus a constant, where F has only as many rows as there are parameters."""

    def length(self, data: Tensors, batch: Tensors) -> int:
        return int(data[1].shape[0])

    def terms(self, xp: Namespace, parameters: list[Tensor], data: Tensors, batch: Tensors) -> Tensors:
        triangle, target, factor = data
        error = _residuals(parameters, [triangle[:, k] for k in range(len(parameters))], target)
        return factor, 0.5 * error * error

    def by_hand(self, data: Tensors) -> Differentiated:
        triangle, target, factor = data
        transposed, row, weighted = np.ascontiguousarray(triangle.T), target[None], factor * triangle
        return lambda points, batch: (None, (points.dot(transposed) - row).dot(weighted))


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

    def length(self, data: Tensors, batch: Tensors) -> int:
        return int(batch[1].shape[0])

    def terms(self, xp: Namespace, parameters: list[Tensor], data: Tensors, batch: Tensors) -> Tensors:
        design, y, factor = batch
        residuals = _residuals(parameters, [design[k] for k in range(len(parameters))], y)
        return factor, self.penalty.charge(xp, residuals, data[4])

    def by_hand(self, data: Tensors) -> Differentiated:
        pull, delta = self.penalty.pull, data[4]

        def gradient(points: Array, batch: Tensors) -> Tensors:
            design, y, factor = batch
            return None, pull(np, points.dot(design) - y, delta).dot(design.T) * factor

        return gradient


@dataclass(frozen=True)
class FullPass(Slope):
    model: Model
    penalty: Penalty

    def length(self, data: Tensors, batch: Tensors) -> int:
        return int(data[1].shape[0])

    def terms(self, xp: Namespace, parameters: list[Tensor], data: Tensors, batch: Tensors) -> Tensors:
        x, y, centre, gain, delta, factor = data
        residuals = _residuals(parameters, design_columns(xp, self.model, x, centre, gain), y)
        return factor, self.penalty.charge(xp, residuals, delta)

    def by_hand(self, data: Tensors) -> Differentiated:
        x, y, centre, gain, delta, factor = data
        if len(y) > SMALL:
            return partial(blocked_pass, self.model, self.penalty, data)
        design = np.array(design_columns(np, self.model, x, centre, gain))
        weighted = factor * design.T

        def at_once(points: Array, batch: Tensors) -> Tensors:
            residuals = points.dot(design) - y
            pulls = self.penalty.pull(np, residuals, delta)
            return factor * total_charge(self.penalty, pulls, residuals), pulls.dot(weighted)

        return at_once
