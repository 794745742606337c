"""NumPy's float64 pass, tuned: the same sums as TensorFlow's, made in one buffer that stays in the cache."""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import Array, blocks
from ..products import all_dots, combine, even_blocks, paired_dots
from .basis import Basis

_BLOCK = 65536
_ONES = np.ones(8192)  # a longer dot product would wake BLAS's threads
ROUNDER = 1.5 * 2.0**52  # adding this and taking it away rounds to a whole number
SPLIT = 2.0**-16  # with the 37 bits of a shortened slope, this fills a float64


def gram_in_place(basis: Basis, x: Array, y: Array, weights: Array) -> Array:
    """The sums of products of 1, the basis terms and y − weights·terms."""
    model = basis.model
    # A gain that is a power of two can be applied afterwards, exactly.
    gains = np.ones(len(weights) + 1)
    if model.degree == 1:
        gains[1:-1] = basis.gain if model.intercept else basis.reach
    filled = _blocks(basis, x, y, weights * gains[:-1])
    if model.intercept and model.columns == 1 and model.degree:
        gram = _chebyshev_gram(filled, model.degree, len(y))
    else:
        gram = add_up([all_dots(rows, rows) for rows in filled])
    return np.asarray(gram * np.outer(gains, gains))


def add_up(parts: list[Array]) -> Array:
    """NumPy adds pairwise, which rounds less, only along the last axis."""
    return np.asarray(np.stack(parts, axis=-1).sum(axis=-1))


def line_gram(basis: Basis, x: Array, y: Array, guess: Array, split: bool) -> Array:
    """A line needs only five sums. Where there is nothing to subtract, they read the data as it lies."""
    centre, gain = basis.centre.item(), basis.gain.item()
    level, slope, pivot = guess.item(0), guess.item(1) * gain, ROUNDER * SPLIT / gain - centre
    buffer, parts = np.empty((3, min(_BLOCK // 2, len(y)))), []
    for block in blocks(len(y), _BLOCK // 2):
        shifted, spare, tail = buffer[:, : block.stop - block.start]
        z = head = np.subtract(x[block], centre, out=shifted) if centre else x[block]
        distance = y[block]
        if split:
            # The guess at the leading bits of x is exact, and the rest of it is too small to round much.
            head = np.subtract(np.add(x[block], pivot, out=spare), pivot, out=spare)
            np.multiply(np.subtract(x[block], head, out=tail), slope, out=tail)
            head -= centre
        if level or slope:
            np.add(np.multiply(head, slope, out=spare), level, out=spare)
            distance = np.subtract(distance, spare, out=spare)
            if split:
                distance -= tail
        for piece in blocks(len(z), len(_ONES)):
            u, d, ones = z[piece], distance[piece], _ONES[: piece.stop - piece.start]
            parts.append((u.dot(d), u.dot(u), d.dot(d), u.dot(ones), d.dot(ones)))
    zd, zz, dd, z_sum, d_sum = np.array(parts, order="F").sum(axis=0).tolist()
    zd, zz, z_sum = zd * gain, zz * gain * gain, z_sum * gain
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
