"""The record of one descent."""

from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..arrays import Array, lazy
from ..messages import Message
from ..optimizers import OPTIMIZERS, Moment, Terms

if TYPE_CHECKING:
    from .driver import Drive


class Status(StrEnum):
    CONVERGED = "converged"
    HOVERING = "hovering"
    UNFINISHED = "unfinished"
    DIVERGED = "diverged"

    @property
    def label(self) -> Message:
        return _LABELS[self]


_LABELS = {
    Status.CONVERGED: Message("converged"),
    Status.HOVERING: Message("hovering"),
    Status.UNFINISHED: Message("unfinished"),
    Status.DIVERGED: Message("diverged"),
}


class Run:
    """Every array has updates + 1 rows. Row i holds the point after i updates, and what the next one uses."""

    def __init__(self, drive: "Drive", index: int) -> None:
        self._drive, self._index = drive, index
        self.surface, self.plan = drive.surface, drive.plan
        self.runner = drive.runners[index // drive.rates.shape[1]]
        self.learning_rate = float(drive.rates.flat[index])
        self.updates = int(drive.ends[index])
        rows = slice(0, self.updates + 1)
        self.points: Array = drive.points[rows, index]  # in the coordinates that descent moves in
        self.gradients: Array = drive.gradients[rows, index]  # in the same, and of the batch if there is one
        self.losses: Array = drive.losses[rows, index]  # on all the data; NaN between measurements
        self.loss_interval = drive.loss_interval
        self.blew_up, self.stopped = bool(drive.blew_up[index]), bool(drive.stopped[index])
        self.cancelled, self.timings = drive.cancelled, drive.timings
        self.backend, self.device = drive.backend_name, drive.backend.device
        self.batch_size = drive.batches.size if drive.batches else None
        self.steps_per_epoch = drive.batches.per_epoch if drive.batches else 1

    def __repr__(self) -> str:
        return f"Run({self.runner.optimizer}, learning_rate={self.learning_rate}, updates={self.updates})"

    @lazy
    def path(self) -> Array:
        """The parameters in the user's units."""
        with np.errstate(over="ignore", invalid="ignore"):
            path = np.array(self.surface.to_user(self.points))
        path[0] = self._drive.first_row
        return path

    @lazy
    def excess(self) -> Array:
        """The loss above the minimum."""
        return self.surface.excess(self.points, self.losses)

    @lazy
    def rates(self) -> Array:
        return self._drive.rates_at(np.arange(self.updates + 1.0))[:, self._index]

    @property
    def epoch_losses(self) -> Array:
        """The loss on all the data after each whole epoch."""
        return self.losses[self.steps_per_epoch :: self.steps_per_epoch]

    def batch_rows(self, row: int) -> NDArray[np.int32]:
        """The rows of the data that gave gradients[row]."""
        if self._drive.batches is None:
            return np.arange(self.surface.n, dtype=np.int32)
        rows: NDArray[np.int32] = self._drive.batches.rows(row, 1)[0]
        return rows[rows >= 0]

    @lazy
    def terms(self) -> dict[str, Array]:
        """Every quantity that the rule names, with a column for each parameter.

        Rules are pure, so the same function gives them again from the recorded gradients.
        """
        optimizer, settings = OPTIMIZERS[self.runner.optimizer], self.runner.settings
        history: list[Terms] = []
        last: Terms = {name: np.full(self.surface.size, first) for name, first in optimizer.state.items()}
        with np.errstate(all="ignore"):
            for t, now in enumerate(zip(self.gradients, self.points, self.rates, strict=True), start=1):
                last = optimizer.rule(np, Moment(*now, float(t)), last, settings)
                history.append(last)
        ones = np.ones(self.surface.size)
        terms = {
            name: np.array([row[name] for row in history]).reshape(len(history), -1) * ones for name in last
        }
        for name in terms.keys() & {"step", "velocity"}:
            terms[name] = np.where(self.surface.free, terms[name], 0.0)
        return terms

    def steps_to(self, tolerance: float | None = None) -> int | None:
        """The updates taken to get within `tolerance` of the least loss and stay there; None if it
        never does."""
        measured = np.flatnonzero(~np.isnan(self.losses))
        limit = self.surface.tolerance if tolerance is None else tolerance
        outside = np.flatnonzero(self.excess[measured] > limit)
        first = outside[-1] + 1 if len(outside) else 0
        arrived = self.surface.has_minimum and not self.blew_up and first < len(measured)
        return int(measured[first]) if arrived else None

    @property
    def status(self) -> Status:
        return self._verdict[0]

    @property
    def message(self) -> Message:
        """The status, explained."""
        return self._verdict[1]

    @lazy
    def _verdict(self) -> tuple[Status, Message]:
        with np.errstate(all="ignore"):
            return self.surface.judge(self)
