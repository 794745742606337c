"""Points for drawing a curve that is never joined across a pole or a jump."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Array
from ..functions import Function
from .secants import Heights

Indices = NDArray[np.intp]

_SAMPLES = 401
_PIECES = 24
_ROUNDS = 15
_SEARCHES = 4
# The smallest jump that could be seen, as a share of the picture's height.
_VISIBLE = 2e-3


@dataclass(frozen=True)
class Curve:
    """`y` is NaN at every break. `low` and `high` bound the heights worth showing."""

    x: Array
    y: Array
    low: float
    high: float


def sample_curve(f: Function, start: float, stop: float, point: float | None = None) -> Curve:
    """The heights worth showing include the one at `point`, however near a pole that is."""
    x = np.linspace(start, stop, _SAMPLES)
    y = f.by_formula(x)
    low, high = height_range(y)
    if f.rough_parts:
        typical_low, typical_high = height_range(y, trim=True)
        middle, height = (typical_low + typical_high) / 2, typical_high - typical_low
        x, y, ends = _with_gaps(f.by_formula, x, y, _VISIBLE * height)
        if np.any(np.abs(ends - middle) > 3 * height):
            low, high = typical_low, typical_high
    if point is not None:
        low, high = height_range(np.array([low, high, f(point)]))
    # Browsers lose lines that run to 10¹⁵ pixels.
    return Curve(x, np.clip(y, low - 100 * (high - low), high + 100 * (high - low)), low, high)


def _with_gaps(f: Heights, x: Array, y: Array, tolerance: float) -> tuple[Array, Array, Array]:
    """The samples with a gap at each break, and the heights beside the gaps."""
    margin, ends = 1e-7 * (x[1] - x[0]), []
    pairs, heights = np.column_stack([x[:-1], x[1:]]), np.column_stack([y[:-1], y[1:]])
    for _ in range(_SEARCHES):
        rows, _, before, after = _find_breaks(lambda grid, _: f(grid), pairs, heights, tolerance)
        # At the jump itself, sign(0) belongs to neither side. So the ends stand off, unless the curve ends.
        step = np.isfinite(f(np.stack([before, after]))).all(axis=0) * (margin + 4 * np.spacing(abs(before)))
        before, after = before - step, after + step
        beside = f(np.stack([before, after]))
        ends.append(beside.ravel())
        kept = ~((before[:, None] < x) & (x < after[:, None])).any(axis=0)
        x = np.concatenate([x[kept], before, (before + after) / 2, after])
        y = np.concatenate([y[kept], beside[0], np.full(len(rows), np.nan), beside[1]])
        # There may be a second jump between the same two samples. Beside a pole, anything would pass for one.
        again = (np.abs(beside - heights[rows].T) < tolerance / _VISIBLE * 2).ravel()
        pairs = np.concatenate([[pairs[rows, 0], before], [after, pairs[rows, 1]]], axis=1).T
        pairs = pairs[again & (pairs[:, 0] < pairs[:, 1])]
        if not pairs.size:
            break
        heights = f(pairs)
    order = np.argsort(x, kind="stable")
    return x[order], y[order], np.concatenate(ends)


def sample_slices(f: Function, axis: int, along: Array, held: Array) -> Array:
    """Slices of f(x, y) along one axis, a row for each held value of the other. Breaks are NaN."""

    def heights(moving: Array, rows: Indices) -> Array:
        point = (moving, held[rows, None])
        return f.by_formula(*(point[::-1] if axis else point))

    grid = np.broadcast_to(along, (len(held), len(along)))
    z = heights(grid, np.arange(len(held)))
    if f.rough_parts:
        low, high = height_range(z, trim=True)
        rows, columns, places, _ = _find_breaks(heights, grid, z, _VISIBLE * (high - low))
        joined = ~np.isnan(z[rows, columns] + z[rows, columns + 1])
        nearer = columns + (places > (along[columns] + along[columns + 1]) / 2)
        z[rows[joined], nearer[joined]] = np.nan
    return z


def sample_windows(f: Function, x: Array) -> Array:
    """Heights on many short, rising rows of x. The sample nearest to each break is NaN."""
    y = f.by_formula(x)
    whole = sample_curve(f, float(x.min()), float(x.max()))
    gaps = whole.x[np.isnan(whole.y)]
    # Each sample answers for the stretch that reaches halfway to its neighbours.
    reach = (x[..., 1:2] - x[..., :1]) / 2
    return np.where(np.searchsorted(gaps, x - reach) < np.searchsorted(gaps, x + reach), np.nan, y)


def height_range(heights: Array, trim: bool = False) -> tuple[float, float]:
    """A range of non-zero size that holds the finite heights, or with `trim` all but a pole's extremes."""
    finite = np.clip(heights[np.isfinite(heights)], -1e300, 1e300)
    if not finite.size:
        return -1.0, 1.0
    low, high = float(finite.min()), float(finite.max())
    if trim:
        lower, upper = np.percentile(finite, [10, 90]).tolist()
        if upper > lower:
            low, high = max(low, lower - (upper - lower) / 2), min(high, upper + (upper - lower) / 2)
    if high - low <= 1e-9 * max(abs(low), abs(high), 1e-290):
        margin = max(1.0, abs(high) / 2)
        return low - margin, high + margin
    return low, high


def _find_breaks(
    heights: Callable[[Array, Indices], Array], x: Array, y: Array, tolerance: float
) -> tuple[Indices, Indices, Array, Array]:
    """Each break in some rows of samples: its row, the sample before it, and the x on either side of it.

    We zoom in on every rise between samples. A continuous curve's rise vanishes; a break's does not.
    """
    rows, columns = np.nonzero(_rises(y) > tolerance)
    left, right = x[rows, columns], x[rows, columns + 1]
    for round_number in range(_ROUNDS):
        grid = np.linspace(left, right, _PIECES + 1, axis=1)
        rises = _rises(heights(grid, rows))
        kept = np.flatnonzero(rises.max(axis=1) > tolerance)
        rows, columns, steepest = rows[kept], columns[kept], rises[kept].argmax(axis=1)
        # The piece that holds the pole of 1/x² may have level ends, so its neighbours are kept too.
        spare = int(round_number < _ROUNDS - 1)
        left = grid[kept, np.maximum(steepest - spare, 0)]
        right = grid[kept, np.minimum(steepest + 1 + spare, _PIECES)]
        if not kept.size:
            break
    return rows, columns, left, right


def _rises(y: Array) -> Array:
    """How far each height is from the next: infinitely far where the domain ends between them."""
    with np.errstate(all="ignore"):
        rises = np.abs(np.diff(y))
        rises[~(rises > 1e-9 * np.abs(y[..., 1:]))] = 0
    return np.where(np.diff(np.isnan(y)), np.inf, rises)
