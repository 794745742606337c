"""Products over blocks of long rows. Each BLAS call is kept too small to wake BLAS's threads, which gain
nothing on work that fits the cache and stall for milliseconds when other visitors have the cores."""

from collections.abc import Iterator

import numpy as np

from ..common.arrays import Array, blocks

_PIECE = 8192


def even_blocks(count: int, size: int) -> Iterator[slice]:
    """Blocks that cut evenly into pieces, and then what is left over."""
    whole = count - count % _PIECE
    yield from blocks(whole, size)
    for rest in blocks(count - whole, size):
        yield slice(whole + rest.start, whole + rest.stop)


def paired_dots(a: Array, b: Array) -> Array:
    """Σab for each row of a and the same row of b."""
    if a.shape[1] <= _PIECE:
        return np.asarray(np.vecdot(a, b))
    return np.asarray(np.vecdot(_pieces(a, _PIECE), _pieces(b, _PIECE)).sum(axis=0))


def all_dots(a: Array, b: Array) -> Array:
    """a·bᵀ."""
    length = _piece_length(len(a) * len(b))
    whole = a.shape[1] - a.shape[1] % length
    if not whole:
        return a @ b.T
    total = (_pieces(a[:, :whole], length) @ _pieces(b[:, :whole], length).swapaxes(1, 2)).sum(axis=0)
    return np.asarray(total if whole == a.shape[1] else total + a[:, whole:] @ b[:, whole:].T)


def combine(weights: Array, rows: Array, out: Array) -> None:
    """out = weights·rows."""
    length = _piece_length(weights.size)
    np.matmul(weights, _pieces(rows, length), out=_pieces(out, length))


def _piece_length(work_per_column: int) -> int:
    return min(max(2**18 >> (work_per_column - 1).bit_length(), 64), _PIECE)


def _pieces(rows: Array, length: int) -> Array:
    """A view with shape (pieces, rows, length), or as one piece if the rows do not cut evenly."""
    return rows[None] if rows.shape[1] % length else rows.reshape(len(rows), -1, length).swapaxes(0, 1)
