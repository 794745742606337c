"""What any page shows of a run, frame by frame."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core import Run
from ui import theme
from ui.data import Dataset
from ui.player import Mark, Varying, dots
from ui.translation import tr

from .data import Array, DataView

Steps = NDArray[np.intp]

MOST_RINGED = 32


def last_measured(run: Run, steps: Steps) -> Steps:
    """For each step, the latest one whose loss is known. On large data it is measured only now and then."""
    measured = np.flatnonzero(~np.isnan(run.losses))
    return measured[np.searchsorted(measured, steps, side="right") - 1]


def shown_losses(run: Run, steps: Steps) -> Array:
    return run.losses[last_measured(run, steps)]


def batch_rows(run: Run, steps: Steps, most: int) -> NDArray[np.intp]:
    """The first rows that each step used, padded with −1 where a batch is short."""
    rows = np.full((len(steps), min(most, run.batch_size or run.surface.n)), -1)
    for frame, step in enumerate(steps):
        used = run.batch_rows(step)[:most] if run.batch_size else range(rows.shape[1])
        rows[frame, : len(used)] = used
    return rows


def batch_rings(run: Run, steps: Steps, view: DataView) -> Mark:
    rows, dataset = batch_rows(run, steps, MOST_RINGED), view.dataset
    y = np.where(rows < 0, np.nan, dataset.y[rows])
    x = dataset.x[rows] if view.has_curve else y
    name = tr("batch") if rows.shape[1] == run.batch_size else tr("part of the batch")
    ring = replace(theme.RESIDUAL, symbol="circle-open", size=14)
    return dots(Varying(x), Varying(y), ring, name=name, jumps=True, id="batch")


def room_for_start(dataset: Dataset) -> list[float]:
    """Room for the usual start, y = 0, unless that would squash the points into a strip."""
    low, high = dataset.y.min(), dataset.y.max()
    return [0.0] if max(low, -high) <= high - low else []
