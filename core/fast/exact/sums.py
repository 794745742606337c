"""The one pass over the data: the sums of products (the Gram matrix) of 1, the basis terms and y."""

import math

import numpy as np

from ...common.arrays import Array, Namespace, Tensor
from ...regression import Model
from ..backends.interface import Backend
from ..products import all_dots
from .basis import Basis, basis_terms, power_of_two_above
from .double import Double
from .in_place import add_up, gram_in_place
from .precise import Precise, decimals

# Products of two 20-bit slices, summed over 4096 rows, still fit the 53 bits of a float64 exactly.
_SLICE_BITS = 20
_SLICES = 4
_EXACT_BLOCK = 4096
_QUICK_BLOCK = 65536


def quick_sums(backend: Backend, basis: Basis, x: Array, y: Array, guess: Array) -> Precise:
    """Sum in float64. What is summed is y's distance from a guessed fit, so that nothing large cancels."""
    weights = guess if basis.model.intercept else np.append(0.0, guess)
    if backend.xp is np:
        total = gram_in_place(basis, x, y, weights)
    else:
        numbers = (basis.centre, basis.gain, basis.reach, weights)
        total = add_up(list(backend.map_blocks(_quick_block, basis.model, x, y, numbers, _QUICK_BLOCK)))
    if not np.isfinite(total).all():
        raise FloatingPointError
    return _add_back(decimals(total), decimals(weights))


def exact_sums(backend: Backend, basis: Basis, x: Array, y: Array, y_low: float, y_high: float) -> Precise:
    """Sum to about 31 digits, by cutting every number into slices whose products round nowhere."""
    centre = (y_low + y_high) / 2
    scale = power_of_two_above(np.array(y_high - y_low))
    numbers = (basis.centre, basis.gain, basis.reach, np.array(centre), 1 / scale)
    parts = backend.map_blocks(_exact_block, basis.model, x, y, numbers, _EXACT_BLOCK)
    total = Double(next(parts), np.zeros(1))
    for part in parts:
        total += part
    size = len(total.high) // _SLICES
    pieces = np.array(np.broadcast_arrays(total.high, total.low)).reshape(2, _SLICES, size, _SLICES, size)
    gram = _precise_total(pieces.transpose(2, 4, 0, 1, 3).reshape(size, size, -1))
    gram[-1] *= decimals(scale)
    gram[:, -1] *= decimals(scale)
    return _add_back(gram, decimals([centre] + [0.0] * (size - 2)))


def _quick_block(
    xp: Namespace, model: Model, x: Tensor, y: Tensor, present: Tensor, numbers: Tensor
) -> Tensor:
    centre, gain, reach, weights = numbers
    terms = basis_terms(model, [x[:, j] for j in range(model.columns)], centre, gain, reach)
    distance = y - weights[0]
    for k, term in enumerate(terms):
        distance = distance - weights[k + 1] * term
    rows = xp.stack([xp.ones_like(y), *terms, distance]) * present
    return xp.matmul(rows, xp.transpose(rows))


def _exact_block(
    xp: Namespace, model: Model, x: Tensor, y: Tensor, present: Tensor, numbers: Tensor
) -> Tensor:
    centre, gain, reach, y_centre, y_gain = numbers
    terms = basis_terms(model, [Double(x[:, j]) for j in range(model.columns)], centre, gain, reach)
    rows = [Double(xp.ones_like(y), xp.zeros_like(y)), *terms, (Double(y) - y_centre) * y_gain]
    high, low = xp.stack([row.high for row in rows]), xp.stack([row.low for row in rows])
    slices = []
    for depth in range(1, _SLICES):
        grid = 2.0 ** (_SLICE_BITS * depth)
        slices.append(xp.floor((high + low) * grid + 0.5) / grid)
        high = high - slices[-1]
    sliced = xp.concatenate([*slices, high + low]) * present
    return all_dots(sliced, sliced) if xp is np else xp.matmul(sliced, xp.transpose(sliced))


def _precise_total(pieces: Array) -> Precise:
    """Add along the last axis: fsum is exact but for its last rounding, which a second sum recovers."""
    cells = pieces.reshape(-1, pieces.shape[-1]).tolist()
    high = [math.fsum(cell) for cell in cells]
    low = [math.fsum([*cell, -total]) for cell, total in zip(cells, high, strict=True)]
    return np.reshape(decimals(high) + decimals(low), pieces.shape[:-1])


def _add_back(gram: Precise, weights: Precise) -> Precise:
    """Turn the sums for y − weights·terms into the sums for y."""
    gram[-1] += weights @ gram[:-1]
    gram[:, -1] += gram[:, :-1] @ weights
    return gram
