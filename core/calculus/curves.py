"""Points for drawing a curve that is never joined across a pole or a jump."""

from dataclasses import dataclass

import numpy as np

from ..functions import Function
from ..functions.function import Floats

_PIECES = 24
_ROUNDS = 15


@dataclass(frozen=True)
class Curve:
    """`y` is NaN at every break. `low` and `high` bound the heights worth showing."""

    x: Floats
    y: Floats
    low: float
    high: float


def sample_curve(f: Function, start: float, stop: float, samples: int = 401) -> Curve:
    x = np.linspace(start, stop, samples)
    y = f.by_formula(x)
    low, high = height_range(y, trim=False)
    if f.rough_parts:
        typical_low, typical_high = height_range(y, trim=True)
        before, after = _find_breaks(f, x, y, tolerance=2e-3 * (typical_high - typical_low))
        ends = f.by_formula(np.concatenate([before, after]))
        if np.any(np.abs(ends - (typical_low + typical_high) / 2) > 3 * (typical_high - typical_low)):
            low, high = typical_low, typical_high
        # Each break adds the last point before it, a gap, and the first point after it.
        x = np.concatenate([x, before, before, after])
        y = np.concatenate([y, ends[: len(before)], np.full(len(before), np.nan), ends[len(before) :]])
        order = np.argsort(x, kind="stable")
        x, y = x[order], y[order]
    # Browsers lose lines that run to 10¹⁵ pixels.
    return Curve(x, np.clip(y, low - 100 * (high - low), high + 100 * (high - low)), low, high)


def height_range(heights: Floats, trim: bool = False) -> tuple[float, float]:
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


def _find_breaks(f: Function, x: Floats, y: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """Zoom in on every rise between samples. A continuous curve's rise vanishes; a break's does not."""
    suspects = _rises(y) > tolerance
    left, right = x[:-1][suspects], x[1:][suspects]
    for round_number in range(_ROUNDS):
        grid = np.linspace(left, right, _PIECES + 1, axis=1)
        rises = _rises(f.by_formula(grid))
        rows = np.flatnonzero(rises.max(axis=1) > tolerance)
        steepest = rises[rows].argmax(axis=1)
        # The piece that holds the pole of 1/x² may have level ends, so its neighbours are kept too.
        spare = int(round_number < _ROUNDS - 1)
        left = grid[rows, np.maximum(steepest - spare, 0)]
        right = grid[rows, np.minimum(steepest + 1 + spare, _PIECES)]
        if not rows.size:
            break
    return left, right


def _rises(y: Floats) -> Floats:
    """How far each height is from the next: infinitely far where the domain ends between them."""
    with np.errstate(all="ignore"):
        rises = np.abs(np.diff(y))
        rises[~(rises > 1e-9 * np.abs(y[..., 1:]))] = 0
    return np.where(np.diff(np.isnan(y)), np.inf, rises)
