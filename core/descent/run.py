"""The record of one descent."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Array, lazy
from ..common.messages import Message
from ..optimizers import OPTIMIZERS, Moment, Terms
from .arrival import NOISY_STAY, USUAL_STAY, arrival

if TYPE_CHECKING:
    from ..diagnosis import Advice, Status, Verdict
    from .driver import Drive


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
        # Variations of this run, which finding its cause and its advice share.
        self.trials: dict[Hashable, Run | None] = {}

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
        """The loss above the minimum. It is negative where a landscape falls lower still."""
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

    @property
    def tolerance(self) -> float:
        """The loss above the minimum that counts as having arrived."""
        return self.plan.tolerance or self.surface.tolerance

    @lazy
    def measured(self) -> NDArray[np.intp]:
        """The rows whose loss is known."""
        return np.flatnonzero(~np.isnan(self.losses))

    @lazy
    def final_excess(self) -> float:
        """The mean excess over the last tenth of the run; ∞ if it blew up or fell below the minimum."""
        last = self.excess[self.measured[-max(len(self.measured) // 10, 1) :]]
        return np.inf if self.blew_up or last[-1] < -self.tolerance else float(np.abs(last).sum() / len(last))

    @lazy
    def stable_rate(self) -> float | None:
        return self.surface.stable_rate(self.runner, self.batch_size)

    @lazy
    def past_limit(self) -> bool:
        """Whether its last step was at a rate that theory calls unstable, by more than rounding."""
        limit = self.stable_rate
        if limit is None or self.learning_rate <= limit:
            return False
        return bool(self.rates[max(self.updates - 1, 0)] > limit * (1 + 1e-12))

    @property
    def runs_away(self) -> bool:
        """Whether it has blown up, or is past the limit with a loss that has begun to grow."""
        return self.blew_up or (self.past_limit and bool(self.excess[-1] > self.excess[-3:][0]))

    def steps_to(self, tolerance: float | None = None) -> int | None:
        """The updates taken to get within the tolerance of the least loss and stay there, or None."""
        if self.runs_away or not (self.surface.has_minimum and self.surface.in_view(self.points[-1])):
            return None
        limit = self.tolerance if tolerance is None else tolerance
        return arrival(self.measured, np.abs(self.excess[self.measured]) <= limit, self._share_to_stay)

    @property
    def _share_to_stay(self) -> float:
        if not self.runner.inertia and self.learning_rate < (self.stable_rate or 0):
            return 0.0  # plain descent at a stable rate lowers the loss at every step
        return NOISY_STAY if self.batch_size and self.runner.schedule == "constant" else USUAL_STAY

    # The diagnosis is built on descent, as it makes trial runs, so it is imported on use.
    @lazy
    def verdict(self) -> "Verdict":
        from ..diagnosis import judge

        return judge(self)

    @lazy
    def advice(self) -> "Advice | None":
        """A change that was tried and helped."""
        from ..diagnosis import advise

        return advise(self)

    @property
    def status(self) -> "Status":
        return self.verdict.status

    @property
    def message(self) -> Message:
        """The status with its cause, and the advice if there is any."""
        if self.advice is None:
            return self.verdict.message
        return Message("{verdict} {advice}", verdict=self.verdict.message, advice=self.advice.message)
