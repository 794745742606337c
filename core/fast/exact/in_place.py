"""NumPy's float64 pass, tuned: the same sums as TensorFlow's, made in one buffer that stays in the cache."""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import Array
from ...regression import LINE
from ..products import all_dots, combine, even_blocks, paired_dots
from .basis import Basis

_BLOCK = 65536


def gram_in_place(basis: Basis, x: Array, y: Array, weights: Array) -> Array:
    """The sums of products of 1, the basis terms and y − weights·terms."""
    model = basis.model
    # A gain that is a power of two can be applied afterwards, exactly.
    gains = np.ones(len(weights) + 1)
    if model.degree == 1:
        gains[1:-1] = basis.gain if model.intercept else basis.reach
    filled = _blocks(basis, x, y, weights * gains[:-1])
    if model == LINE:
        gram = _line_gram(x, y, float(basis.centre[0]), weights * gains[:-1])
    elif model.intercept and model.columns == 1 and model.degree:
        gram = _chebyshev_gram(filled, model.degree, len(y))
    else:
        gram = add_up([all_dots(rows, rows) for rows in filled])
    return np.asarray(gram * np.outer(gains, gains))


def add_up(parts: list[Array]) -> Array:
    """NumPy adds pairwise, which rounds less, only along the last axis."""
    return np.asarray(np.stack(parts, axis=-1).sum(axis=-1))


def _line_gram(x: Array, y: Array, centre: float, weights: Array) -> Array:
    """A line needs only five sums. Where there is nothing to subtract, they read the data as it lies."""
    buffer, parts = np.ones((3, min(_BLOCK, len(y)))), []
    for block in even_blocks(len(y), _BLOCK):
        ones, shifted, spare = buffer[:, None, : block.stop - block.start]
        z, distance = x[block].T, y[None, block]
        if centre:
            z = np.subtract(z, centre, out=shifted)
        if weights.any():
            np.multiply(z, weights[1], out=spare)
            spare += weights[0]
            distance = np.subtract(distance, spare, out=spare)
        pairs = (z, distance), (z, z), (distance, distance), (z, ones), (distance, ones)
        parts.append(np.concatenate([paired_dots(*pair) for pair in pairs]))
    zd, zz, dd, z_sum, d_sum = add_up(parts)
    return np.array([[len(y), z_sum, d_sum], [z_sum, zz, zd], [d_sum, zd, dd]])


def _blocks(basis: Basis, x: Array, y: Array, weights: Array) -> Iterator[Array]:
    model = basis.model
    size = 2048 if model.columns > 1 else _BLOCK if model.degree <= 3 else _BLOCK // 2
    buffer = np.empty((len(weights) + 2, min(size, len(y))))
    buffer[0] = 1
    for block in even_blocks(len(y), size):
        rows, spare = buffer[:-1, : block.stop - block.start], buffer[-1, : block.stop - block.start]
        if model.degree == 1:
            np.subtract(x[block].T, basis.centre[:, None] * model.intercept, out=rows[1:-1])
        elif model.degree:
            z = np.subtract(x[block, 0], basis.centre[0], out=rows[1] if model.intercept else spare)
            z *= basis.gain[0]
            if not model.intercept:
                np.multiply(np.multiply(x[block, 0], basis.reach[0], out=rows[1]), z, out=rows[2])
            twice_z = np.multiply(z, 2.0, out=spare)
            for k in range(2 if model.intercept else 3, model.degree + 1):
                np.multiply(twice_z, rows[k - 1], out=rows[k])
                rows[k] -= rows[k - 2]
        combine(weights[None], rows[:-1], out=rows[-1:])
        np.subtract(y[block], rows[-1], out=rows[-1])
        yield rows


def _chebyshev_gram(filled: Iterator[Array], degree: int, n: int) -> Array:
    """As TᵢTⱼ = (Tᵢ₊ⱼ + Tᵢ₋ⱼ)/2, the squares and the neighbours' products give all the others."""
    parts = []
    for rows in filled:
        squares, neighbours = paired_dots(rows[1:], rows[1:]), paired_dots(rows[1:-1], rows[:-2])
        parts.append(
            np.concatenate([squares[:-1], neighbours, all_dots(rows[-1:], rows[:-1])[0], squares[-1:]])
        )
    totals = add_up(parts)
    squares, neighbours, with_y = np.split(totals, [degree, 2 * degree])
    sums = np.full(2 * degree + 1, float(n))  # ΣTₖ
    sums[2::2], sums[1::2] = 2 * squares - n, 2 * neighbours - neighbours[0]
    i, j = np.indices((degree + 1, degree + 1))
    gram = np.empty((degree + 2, degree + 2))
    gram[:-1, :-1] = (sums[i + j] + sums[abs(i - j)]) / 2
    gram[-1] = gram[:, -1] = with_y
    gram[np.arange(1, degree + 1), np.arange(1, degree + 1)] = squares
    return gram
