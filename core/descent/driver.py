"""Records the loop's steps, and ends each run where its loss blows up or the stop rule fires."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Array
from ..common.messages import InputError
from ..regression import Coordinates
from ..settings import Plan, first_row

_BLOW_UP = 1e12  # times the starting loss

Rows: TypeAlias = NDArray[np.intp]
# Points and gradients with shape (steps, runs, parameters), the steps whose loss is known, and those losses.
Chunk: TypeAlias = tuple[Array, Array, Rows, Array]
Measure: TypeAlias = Callable[[Rows, Array], tuple[Rows, Array]]


@dataclass(eq=False, repr=False)
class Trajectory:
    """Each array has a row for each point of the way: that after i updates, and what the next one uses."""

    path: Array  # in the user's units
    points: Array  # in the coordinates that descent moves in
    gradients: Array  # in the same, and of the batch if there is one
    losses: Array  # on all the data; NaN between measurements
    rates: Array
    blew_up: bool
    stopped: bool
    cancelled: bool


class Ending(NamedTuple):
    adaptive: bool | list[bool]  # for each run
    typical_loss: Callable[[], float]
    stop_scale: float  # what the stop rule multiplies the loss by


def in_chunks(steps: Iterator[tuple[Array, Array]], length: int, measure: Measure) -> Iterator[Chunk]:
    """The loop's steps, so many at a time."""
    done = 0
    while some := list(islice(steps, length)):
        shape = (len(some), -1, some[0][0].shape[-1])
        points, gradients = (np.array(rows).reshape(shape) for rows in zip(*some, strict=True))
        yield points, gradients, *measure(np.arange(done, done := done + len(some)), points)


def record(
    chunks: Iterable[Chunk], plan: Plan, rates: Array, coordinates: Coordinates, ending: Ending
) -> list[Trajectory]:
    """`rates` has a row for each step and a column for each run."""
    total, runs = rates.shape
    losses, ends, wild = np.full((total, runs), np.nan), np.full(runs, total), np.zeros(runs, bool)
    done, cancelled, latest = 0, False, np.full((1, runs), np.inf)
    for some_points, some_gradients, rows, found in chunks:
        if not done:
            points, gradients = np.empty((2, total, *some_points.shape[1:]))
            if not (first := abs(float(found[0, 0]))) < 1e300:
                raise InputError("The loss is not a finite number at this start. Choose another.")
        taken = slice(done, done := done + len(some_points))
        points[taken], gradients[taken], losses[rows] = some_points, some_gradients, found
        over = high = ~(np.abs(found) <= min(_BLOW_UP * first, 1e300))
        if high.any():
            # An adaptive rule's steps are bounded, and it can come back from a huge loss.
            ceiling = min(_BLOW_UP * (max(first, ending.typical_loss()) or 1.0), 1e300)
            over = high = ~(np.abs(found) <= np.where(ending.adaptive, 1e300, ceiling))
        if plan.stop_change is not None and len(rows):
            changes = np.abs(np.diff(found, axis=0, prepend=latest)) * ending.stop_scale
            over = high | (changes <= plan.stop_change)
            latest = found[-1:]
        for run in np.flatnonzero(over.any(axis=0) & (ends == total)).tolist():
            row = int(over[:, run].argmax())
            # The path keeps the step that blew up, unless it is too large to be a number.
            ends[run], wild[run] = rows[row] - (not np.isfinite(found[row, run])), high[row, run]
        cancelled = bool(plan.progress and plan.progress(done - 1, total - 1)) and done < total
        if cancelled or (ends < total).all():
            break
    path = coordinates.to_user(points[:done])
    path[0] = first_row(plan.start, coordinates.start, coordinates.free)
    trajectories = []
    for run, (end, blew_up) in enumerate(zip(ends.tolist(), wild.tolist(), strict=True)):
        own, stopped = (slice(min(end + 1, done)), run), end < total and not blew_up
        arrays = path[own], points[own], gradients[own], losses[own], rates[own]
        trajectories.append(Trajectory(*arrays, blew_up, stopped, cancelled))
    return trajectories
