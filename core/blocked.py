"""Products over blocks of long rows. Each BLAS call is kept too small to wake BLAS's threads, which gain
nothing on work that fits the cache and stall for milliseconds when other visitors have the cores."""

from collections.abc import Iterator

import numpy as np

from .arrays import Array, blocks

_PIECE = 8192


def even_blocks(count: int, size: int) -> Iterator[slice]:
    """Blocks that cut evenly into pieces, and then what is left over."""
    whole = count - count % _PIECE
    yield from blocks(whole, size)
    if whole < count:
        yield slice(whole, count)


def paired_dots(a: Array, b: Array) -> Array:
    """Σab for each row of a and the same row of b."""
    if a.shape[1] <= _PIECE:
        return np.asarray(np.vecdot(a, b))
    return np.asarray(np.vecdot(_pieces(a, 1), _pieces(b, 1)).sum(axis=0))


def all_dots(a: Array, b: Array) -> Array:
    """a·bᵀ."""
    work = len(a) * len(b)
    return np.asarray((_pieces(a, work) @ _pieces(b, work).swapaxes(1, 2)).sum(axis=0))


def combine(weights: Array, rows: Array, out: Array) -> None:
    """out = weights·rows."""
    np.matmul(weights, _pieces(rows, weights.size), out=_pieces(out, weights.size))


def _pieces(rows: Array, work_per_column: int) -> Array:
    """A view with shape (pieces, rows, columns of a piece)."""
    length = _PIECE
    while length > 128 and length * work_per_column > 2**18:
        length //= 2
    return rows[None] if rows.shape[1] % length else rows.reshape(len(rows), -1, length).swapaxes(0, 1)
