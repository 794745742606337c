"""Each runner's best learning rate, from one sweep that runs them all at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, as_numbers, whole_number
from .api import drive
from .settings import Plan, Runner
from .surface import Surface, round_down


@dataclass(frozen=True, eq=False)
class Sweep:
    """The best rate arrives soonest. If none arrives, it is the one that ends lowest."""

    runner: Runner  # at its best rate
    rates: Array
    excess: Array  # the loss above the minimum over the last tenth of the run; ∞ if it blew up
    steps: Array  # the updates taken to get within the tolerance and stay there; ∞ if it never did
    best: int

    @property
    def best_rate(self) -> float:
        return float(self.rates[self.best])

    @property
    def at_edge(self) -> bool:
        """Whether a better rate may lie beyond those tried."""
        return self.best in (0, len(self.rates) - 1)


def sweep(
    surface: Surface,
    runners: Sequence[Runner],
    plan: Plan | None = None,
    rates: int | ArrayLike = 40,
    tolerance: float | None = None,
) -> list[Sweep]:
    """`rates` is how many to try around each runner's default, or the rates themselves."""
    plan = replace(plan or Plan(), stop_change=None)
    if isinstance(rates, int):
        grid = np.array([_around_default(surface, runner, plan, rates) for runner in runners])
    else:
        grid = np.tile(np.sort(as_numbers(rates, "rates"), axis=None), (len(runners), 1))
    driven = drive(surface, runners, grid, plan)
    rows = driven.measured(np.arange(driven.ends.max() + 1))
    with np.errstate(all="ignore"):
        excess = surface.excess(driven.points[rows], driven.losses[rows])
        final = np.where(driven.blew_up, np.inf, excess[-max(len(rows) // 10, 1) :].mean(axis=0))
    outside = ~(excess <= (surface.tolerance if tolerance is None else tolerance))
    arrival = np.where(outside.any(axis=0), len(rows) - outside[::-1].argmax(axis=0), 0)
    steps = np.where(driven.blew_up | (not surface.has_minimum), np.inf, np.append(rows, np.inf)[arrival])

    sweeps = []
    for runner, tried, ends, taken in zip(
        runners, grid, final.reshape(grid.shape), steps.reshape(grid.shape), strict=True
    ):
        best = int(np.lexsort((ends, taken))[0])
        sweeps.append(Sweep(replace(runner, learning_rate=float(tried[best])), tried, ends, taken, best))
    return sweeps


def _around_default(surface: Surface, runner: Runner, plan: Plan, count: int) -> list[float]:
    span = np.logspace(-2.5, 2.5 if runner.adaptive else 2.0, whole_number(count, "rates", 2, 200))
    default = surface.default_rate(runner, plan.batch_size, plan.start)
    return [round_down(rate) for rate in (default * span).tolist()]
