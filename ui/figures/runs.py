"""What any page shows of a run, frame by frame."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from core import Message, Objective, Run
from core.common.arrays import Array
from core.common.formatting import without_rounding
from core.descent.sensitivity import loss_sizes
from ui import theme
from ui.data import Dataset
from ui.player import Html, Mark, Varying, dots, html, numbers
from ui.session import remember
from ui.translation import tr

from .data import DataView

Steps = NDArray[np.intp]

MOST_RINGED = 32
# The most rows of a batch that any figure or table shows.
MOST_LISTED = 40


def last_measured(run: Run, steps: Steps) -> Steps:
    """For each step, the latest one whose loss is known. On large data it is measured only now and then."""
    measured = np.flatnonzero(~np.isnan(run.losses))
    return measured[np.searchsorted(measured, steps, side="right") - 1]


def shown_losses(run: Run, steps: Steps) -> Array:
    return run.losses[last_measured(run, steps)]


def loss_texts(run: Run, steps: Steps, digits: int, scale: float = 1) -> Html | Varying:
    """The loss at each step or, where it is not measured at every step, the latest one and its step."""
    values = shown_losses(run, steps)
    if isinstance(run.surface, Objective) and not run.surface.regression.fit.sse:
        values = without_rounding(values, loss_sizes(run.surface, run.points[last_measured(run, steps)]))
    losses = numbers(values * scale, digits)
    if run.loss_interval == 1:
        return losses
    measured = Varying(last_measured(run, steps).astype(str))
    return html(Message("{loss} at step {step}"), loss=losses, step=measured)


def batch_sizes(run: Run, steps: Steps) -> list[int]:
    return _batches(run, steps)[0]


def batch_rows(run: Run, steps: Steps, most: int) -> NDArray[np.intp]:
    """The first rows that each step used, padded with −1 where a batch is short."""
    return _batches(run, steps)[1][:, :most]


def _batches(run: Run, steps: Steps) -> tuple[list[int], NDArray[np.intp]]:
    """Finding a batch may shuffle all the data, so it is done once for each run."""

    def find() -> tuple[list[int], NDArray[np.intp]]:
        sizes, rows = [], np.full((len(steps), min(MOST_LISTED, run.batch_size or run.surface.n)), -1)
        for frame, step in enumerate(steps):
            used = run.batch_rows(step) if run.batch_size else range(run.surface.n)
            rows[frame, : len(used)] = used[:MOST_LISTED]
            sizes.append(len(used))
        return sizes, rows

    return remember("batches", (run, steps.tolist()), find)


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
