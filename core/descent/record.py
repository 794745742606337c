"""The record of one descent, and what can be read from it."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Array, lazy
from ..fast.batches import Batches
from ..optimizers import OPTIMIZERS, Moment, Terms
from ..settings import Plan, Runner
from .arrival import NOISY_STAY, USUAL_STAY, arrival
from .driver import Trajectory
from .surface import Surface


@dataclass
class Timings:
    """Seconds."""

    transfer: float = 0.0
    compile: float = 0.0
    run: float = 0.0
    losses: float = 0.0  # measuring them, where the steps did not find them anyway


@dataclass(eq=False, repr=False)
class Record(Trajectory):
    """A trajectory, with what it was made of. All else is worked out when it is first asked for."""

    source: Surface | Callable[[], Surface]
    runner: Runner
    plan: Plan
    batch_size: int | None
    timings: Timings
    loss_interval: int = 1
    backend: str = "numpy"
    device: str = "CPU"

    def __repr__(self) -> str:
        return f"Run({self.runner.optimizer}, learning_rate={self.learning_rate}, updates={self.updates})"

    @lazy
    def surface(self) -> Surface:
        return self.source() if callable(self.source) else self.source

    @property
    def learning_rate(self) -> float:
        return float(self.rates[0])

    @property
    def updates(self) -> int:
        return len(self.points) - 1

    @lazy
    def trials(self) -> "dict[Hashable, Record | None]":
        """Variations of this run, which finding its cause and its advice share."""
        return {}

    @lazy
    def _batches(self) -> Batches:
        return Batches(self.surface.n, self.batch_size or self.surface.n, self.plan.seed, self.plan.steps)

    @property
    def steps_per_epoch(self) -> int:
        return self._batches.per_epoch if self.batch_size else 1

    @lazy
    def excess(self) -> Array:
        """The loss above the minimum. It is negative where a landscape falls lower still."""
        return self.surface.excess(self.points, self.losses)

    @property
    def epoch_losses(self) -> Array:
        """The loss on all the data after each whole epoch."""
        return self.losses[self.steps_per_epoch :: self.steps_per_epoch]

    def batch_rows(self, row: int) -> NDArray[np.int32]:
        """The rows of the data that gave gradients[row]."""
        if self.batch_size is None:
            return np.arange(self.surface.n, dtype=np.int32)
        rows: NDArray[np.int32] = self._batches.rows(row, 1)[0]
        return rows[rows >= 0]

    @lazy
    def terms(self) -> dict[str, Array]:
        """Every quantity that the rule names, with a column for each parameter.

        Rules are pure, so the same function gives them again from the recorded gradients.
        """
        rule, last = self.runner.rule(), OPTIMIZERS[self.runner.optimizer].state
        history: list[Terms] = []
        with np.errstate(all="ignore"):
            for t, now in enumerate(zip(self.gradients, self.points, self.rates, strict=True), start=1):
                last = rule(Moment(*now, t), last)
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
        remembers = getattr(self.runner.settings, "momentum", OPTIMIZERS[self.runner.optimizer].state)
        if not remembers and self.learning_rate < (self.stable_rate or 0):
            return 0.0  # plain descent at a stable rate lowers the loss at every step
        return NOISY_STAY if self.batch_size and self.runner.schedule == "constant" else USUAL_STAY
