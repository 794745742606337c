"""The one pass over the data: the sums of products (the Gram matrix) of 1, the basis terms and y."""

from decimal import Decimal
from functools import reduce

import numpy as np

from ...common.arrays import Array, Namespace, Tensor
from ...regression import LINE, Model
from ..backends.numpy_backend import Backend
from ..products import all_dots
from .basis import Basis, basis_terms, scaling
from .double import Double
from .in_place import ROUNDER, add_up, gram_in_place, line_gram
from .precise import Precise, decimals

# Products of two 20-bit slices, summed over 4096 rows, still fit the 53 bits of a float64 exactly.
_SLICE_BITS = 20
_SLICES = 4
_EXACT_BLOCK = 4096
_QUICK_BLOCK = 65536
_FIXED_POINT = 2.0**160  # times this, the products are integers, which add without rounding
_to_integers = np.frompyfunc(int, 1, 1)


def quick_sums(backend: Backend, basis: Basis, x: Array, y: Array, guess: Array, split: bool) -> Precise:
    """Sum in float64. What is summed is y's distance from a guessed fit, so that nothing large cancels."""
    weights = guess if basis.model.intercept else np.append(0.0, guess)
    if backend.xp is not np:
        numbers = (basis.centre, basis.gain, basis.reach, weights)
        total = add_up(list(backend.map_blocks((_quick_block, basis.model), x, y, numbers, _QUICK_BLOCK)))
    elif basis.model == LINE:
        total = line_gram(basis, x[:, 0], y, weights, split)
    else:
        total = gram_in_place(basis, x, y, weights)
    if not np.abs(total).max() < 1e300:
        raise FloatingPointError
    # Turn the sums for y − weights·terms into the sums for y.
    gram, precise = decimals(total), decimals(weights)
    gram[-1] += precise.dot(gram[:-1])
    gram[:, -1] += gram[:, :-1].dot(precise)
    return gram


def exact_sums(
    backend: Backend, basis: Basis, x: Array, y: Array, low: list[float], high: list[float]
) -> Precise:
    """Sum to about 31 digits, by cutting every number into slices whose products round nowhere."""
    centre, gain, _ = scaling(low[-1], high[-1])
    block = _line_block if backend.xp is np and basis.model == LINE and low[0] < high[0] else _exact_block
    numbers = (basis.centre, basis.gain, basis.reach, np.array(centre), np.array(gain * (low[-1] < high[-1])))
    parts = backend.map_blocks((block, basis.model), x, y, numbers, _EXACT_BLOCK)
    total = reduce(Double.__add__, parts, Double(next(parts)))
    whole: Precise = np.add(_to_integers(total.high * _FIXED_POINT), _to_integers(total.low * _FIXED_POINT))
    starts = [0, *range(1, len(whole), _SLICES)]  # the row of ones, and then each term's slices
    gram = np.add.reduceat(np.add.reduceat(whole, starts), starts, axis=1) / Decimal(_FIXED_POINT)
    scale, shift = Decimal(1 / gain), Decimal(centre)
    gram[-1] = gram[:, -1] = gram[-1] * scale + gram[0] * shift
    gram[-1, -1] = gram[-1, -1] * scale + gram[0, -1] * shift
    return np.asarray(gram)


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
    rows = [*terms, (Double(y) - y_centre) * y_gain]
    high, low = xp.stack([row.high for row in rows]), xp.stack([row.low for row in rows])
    slices = []
    for depth in range(1, _SLICES):
        grid = 2.0 ** (_SLICE_BITS * depth)
        slices.append(xp.floor((high + low) * grid + 0.5) / grid)
        high = high - slices[-1]
    by_term = xp.reshape(xp.stack([*slices, high + low], axis=1), (_SLICES * len(rows), -1))
    sliced = xp.concatenate([xp.ones_like(high[:1]), by_term]) * present
    return all_dots(sliced, sliced) if xp is np else xp.matmul(sliced, xp.transpose(sliced))


def _line_block(xp: Namespace, model: Model, x: Array, y: Array, present: float, numbers: Tensor) -> Array:
    """As _exact_block. A line's gains are powers of two, so it needs no double-length arithmetic."""
    x_centre, x_gain, _, y_centre, y_gain = [number.item() for number in numbers]
    sliced = np.ones((1 + 2 * _SLICES, len(y)))
    for first, column, centre, gain in (1, x[:, 0], x_centre, x_gain), (1 + _SLICES, y, y_centre, y_gain):
        rest = np.multiply(column, gain, out=sliced[first + _SLICES - 1])
        for depth in range(_SLICES - 1):
            # x − centre could round, so the centre comes off the first slice instead.
            pivot = ROUNDER / 2 ** (_SLICE_BITS * (depth + 1)) - (0 if depth else centre * gain)
            rest -= np.subtract(rest + pivot, pivot, out=sliced[first + depth])
        sliced[first] -= centre * gain
    return all_dots(sliced, sliced)
