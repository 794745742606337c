"""What any page shows of a run, frame by frame."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import theme
from ...data.dataset import Dataset
from ...engine import Array, Message, Objective, Run, sensitivity, without_rounding
from ...player import Html, Mark, Varying, dots, html, numbers
from ...translation import tr
from ..figures.data import DataView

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
        values = without_rounding(
            values, sensitivity.loss_sizes(run.surface, run.points[last_measured(run, steps)])
        )
    losses = numbers(values * scale, digits)
    if run.loss_interval == 1:
        return losses
    measured = Varying(last_measured(run, steps).astype(str))
    return html(Message("{loss} at step {step}"), loss=losses, step=measured)


class Dealt(NamedTuple):
    sizes: list[int]
    # The first rows that each step used, padded with −1 where a batch is short.
    rows: NDArray[np.intp]


def dealt_at(run: Run, steps: Steps) -> Dealt:
    dealt = Dealt([], np.full((len(steps), min(MOST_LISTED, run.batch_size or run.surface.n)), -1))
    for frame, step in enumerate(steps):
        used = run.batch_rows(step) if run.batch_size else range(run.surface.n)
        dealt.rows[frame, : len(used)] = used[:MOST_LISTED]
        dealt.sizes.append(len(used))
    return dealt


def batch_rings(run: Run, dealt: Dealt, view: DataView) -> Mark:
    rows, dataset = dealt.rows[:, :MOST_RINGED], view.dataset
    y = np.where(rows < 0, np.nan, dataset.y[rows])
    x = dataset.x[rows] if view.has_curve else y
    name = tr("batch") if rows.shape[1] == run.batch_size else tr("part of the batch")
    ring = replace(theme.RESIDUAL, symbol="circle-open", size=14)
    return dots(Varying(x), Varying(y), ring, name=name, jumps=True, id="batch")


def room_for_start(dataset: Dataset) -> list[float]:
    """Room for the usual start, y = 0, unless that would squash the points into a strip."""
    low, high = dataset.y.min(), dataset.y.max()
    return [0.0] if max(low, -high) <= high - low else []
