"""Finds the minima of a function in its window, and tells a minimum from a point that only looks like one."""

from typing import Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..common.arrays import Array

_MOST_HOLLOWS = 16
_ANGLES = np.linspace(0, 2 * np.pi, 48, endpoint=False)
_RING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_NEIGHBOURS = np.vstack([[0.0, 0.0], _RING])


class Ground(Protocol):
    """What the search needs of a landscape."""

    low: Array
    high: Array
    width: float

    def value(self, points: Array) -> Array: ...
    def gradient(self, points: Array) -> Array: ...
    def hessian_at(self, points: Array) -> Array: ...


def find_minima(landscape: Ground, grid: Array, heights: Array) -> Array:
    """The lowest minima, one in each row. Lower ground that falls away out of the window is not one."""
    around = sliding_window_view(np.pad(heights, 1, constant_values=np.inf), (3, 3)).min(axis=(-1, -2))
    hollow = (heights <= around) & (heights < np.inf)
    # Along a level floor, the point nearest the middle of the window stands for all.
    off_centre = np.linalg.norm(grid[hollow] - grid.mean(axis=(0, 1)), axis=1)
    starts = grid[hollow][np.lexsort((off_centre, heights[hollow]))[:_MOST_HOLLOWS]]
    points = _polish(landscape, _search(landscape, starts))
    values = landscape.value(points)
    with np.errstate(all="ignore"):
        far, near = (rises(landscape, points, share * landscape.width) for share in (1e-3, 1e-8))
        rounding = 1e-14 * np.abs(values)
        # Beside a pole the ground climbs as much within a hair's breadth as it does further out.
        levels_off = np.median(near, axis=1) <= 0.1 * np.median(far, axis=1) + rounding
        isolated = far.min(axis=1) > rounding
        # Level ground that is not the lowest in view is only a plateau.
        lowest = values <= values.min() + rounding
        real = (far.min(axis=1) >= -rounding) & levels_off & (isolated | lowest)
    if not real.any():
        return np.empty((0, 2))
    order = np.flatnonzero(real)[np.argsort(values[real], kind="stable")]
    first = order[0]
    minima = [points[first]]
    for index in order[1:]:
        ties = values[index] - values[first] <= 1e-6 * far[first].min() + rounding[first]
        distinct = np.abs(points[index] - minima).max(axis=1).min() > 0.01 * landscape.width
        if ties and distinct and isolated[index]:
            minima.append(points[index])
    return np.array(minima)


def rises(landscape: Ground, points: Array, radius: float) -> Array:
    """How much higher f is all around each point; ∞ where it is not defined."""
    # A ring alone would step over the floor of a narrow valley.
    axes = _curvature(landscape, points)[1].swapaxes(-1, -2)
    directions = np.concatenate([np.broadcast_to(_RING, (len(points), *_RING.shape)), axes, -axes], axis=1)
    found = landscape.value(points[:, None] + radius * directions) - landscape.value(points)[:, None]
    return np.where(np.isnan(found), np.inf, found)


def flat_points(landscape: Ground, points: Array) -> tuple[Array, Array]:
    """Where a parabola through each point is flat, and that parabola's two curvatures."""
    curvatures, axes = _curvature(landscape, points)
    with np.errstate(all="ignore"):
        slopes = np.einsum("pi,pij->pj", landscape.gradient(points), axes)
        # Along a level valley both the slope and the curvature are only rounding.
        steepest = np.abs(curvatures).max(axis=1, keepdims=True)
        level = (np.abs(slopes) <= 1e-13 * steepest * landscape.width) & (
            np.abs(curvatures) <= 1e-9 * steepest
        )
        moves = np.where(level, 0.0, slopes / curvatures)
        return points - np.einsum("pij,pj->pi", axes, moves), np.where(level, 0.0, curvatures)


def _curvature(landscape: Ground, points: Array) -> tuple[Array, Array]:
    return np.linalg.eigh(np.nan_to_num(landscape.hessian_at(points), nan=0, posinf=0, neginf=0))


def _search(landscape: Ground, best: Array) -> Array:
    """Move to the lowest neighbour, looking closer when there is none. This needs no derivative."""
    reach, rows = np.full(len(best), landscape.width / 60), np.arange(len(best))
    for _ in range(120):
        around = np.clip(best[:, None] + reach[:, None, None] * _NEIGHBOURS, landscape.low, landscape.high)
        heights = landscape.value(around)
        chosen = np.where(np.isfinite(heights), heights, np.inf).argmin(axis=1)
        best, reach = around[rows, chosen], reach * np.where(chosen == 0, 0.3, 1.5)
        if reach.max() < 1e-12 * landscape.width:
            break
    return best


def _polish(landscape: Ground, best: Array) -> Array:
    """Newton's method follows a narrow valley, where the search crawls."""
    shares, rows = np.append(0, 0.5 ** np.arange(8))[:, None], np.arange(len(best))
    for _ in range(40):
        moves = np.nan_to_num(flat_points(landscape, best)[0] - best, nan=0, posinf=0, neginf=0)
        along = np.clip(best[:, None] + shares * moves[:, None], landscape.low, landscape.high)
        heights = landscape.value(along)
        chosen = np.where(np.isfinite(heights), heights, np.inf).argmin(axis=1)
        if not chosen.any():
            break
        best = along[rows, chosen]
    return best
