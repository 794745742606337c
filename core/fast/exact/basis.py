"""The functions of x that the fit really combines.

Raw powers of x are nearly parallel, which costs digits. So x is mapped to z in [−1, 1], and the Chebyshev
polynomials of z, which describe the same curves, stand in for the powers.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Array, Tensor
from ...regression import Model
from .precise import Precise, decimals, zeros


def basis_terms(model: Model, x: list[Tensor], centre: Tensor, gain: Tensor, reach: Tensor) -> list[Tensor]:
    """Every term but the constant. Only +, − and × are used, so the columns may be of any number type."""
    if model.degree <= 1:
        columns = x[: model.columns * model.degree]
        if model.intercept:
            return [(column - centre[j]) * gain[j] for j, column in enumerate(columns)]
        return [column * reach[j] for j, column in enumerate(columns)]
    z = (x[0] - centre[0]) * gain[0]
    twice_z = z + z
    if model.intercept:
        terms = [z, twice_z * z - 1.0]
    else:
        # A factor of x in every term keeps the curve on the origin.
        factor = x[0] * reach[0]
        terms = [factor, factor * z]
    while len(terms) < model.degree:
        terms.append(twice_z * terms[-1] - terms[-2])
    return terms


@dataclass(frozen=True)
class Basis:
    model: Model
    centre: Array
    gain: Array  # z = (x − centre)·gain
    reach: Array  # x·reach lies in [−1, 1]

    @classmethod
    def spanning(cls, model: Model, low: Sequence[float], high: Sequence[float]) -> "Basis":
        columns = [scaling(*ends, model.degree) for ends in zip(low, high, strict=True)]
        return cls(model, *map(np.array, zip(*columns, strict=True)))

    def rows(self, x: Array) -> Array:
        """One row per parameter, for x of shape (n, columns)."""
        terms = basis_terms(self.model, list(x.T), self.centre, self.gain, self.reach)
        return np.array([np.ones(len(x)), *terms] if self.model.intercept else terms)

    def to_powers(self, centre: Array, scale: Array) -> Precise:
        """The triangle from coefficients in this basis to those of powers of u = (x − centre)/scale."""
        model, size = self.model, self.model.size
        scales, gain = decimals(scale), decimals(self.gain)
        # z = slope·u + offset
        slope, offset = scales * gain, (decimals(centre) - decimals(self.centre)) * gain
        lead = decimals(np.ones(1)) if model.intercept else scales * decimals(self.reach)
        matrix = zeros(size, size)
        if model.columns > 1 and model.degree == 1:
            np.fill_diagonal(matrix, [*lead, *slope] if model.intercept else lead)
            if model.intercept:
                matrix[0, 1:] = offset
            return matrix
        matrix[0, 0] = lead[0]
        for k in range(1, size):
            times_z = matrix[:, k - 1] * offset[0]
            times_z[1:] += matrix[:-1, k - 1] * slope[0]
            matrix[:, k] = times_z if k == 1 else 2 * times_z - matrix[:, k - 2]
        return matrix


def scaling(low: float, high: float, degree: int = 1) -> tuple[float, float, float]:
    """The centre, gain and reach of one column."""
    centre, half = low, 1.0
    if high > low:
        # A centre with few bits makes most of the subtractions exact. Only powers need it to be accurate.
        unit = power_of_two_above((high - low) / 2) / (1024 if degree > 1 else 4)
        centre = round((low + high) / 2 / unit) * unit
        half = max(high - centre, centre - low)
    gain = 1 / (half if degree > 1 else power_of_two_above(half))
    return centre, gain, 1 / power_of_two_above(max(-low, high))


def power_of_two_above(size: float) -> float:
    return math.ldexp(1.0, math.frexp(size)[1])
