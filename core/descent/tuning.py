"""Each runner's best learning rate, from one sweep that runs them all at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array
from ..settings import Plan, Runner, as_numbers, whole_number
from .api import drive, runs_of
from .run import Run
from .surface import Surface, round_down


@dataclass(frozen=True, eq=False)
class Sweep:
    """The best rate arrives soonest. If none arrives, it is the one that ends lowest."""

    runner: Runner  # at its best rate
    rates: Array
    excess: Array  # each run's `final_excess`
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
    plan = plan or Plan()
    plan = replace(plan, stop_change=None, tolerance=tolerance or plan.tolerance)
    if isinstance(rates, int):
        grid = np.array([_around_default(surface, runner, plan, rates) for runner in runners])
    else:
        grid = np.tile(np.sort(as_numbers(rates, "rates"), axis=None), (len(runners), 1))
    driven = drive(surface, runners, grid, plan)
    rows = slice(0, driven.ends.max() + 1)
    with np.errstate(all="ignore"):
        excess = surface.excess(driven.points[rows], driven.losses[rows])
        runs = runs_of(driven)
        # All the runs' losses at once cost far less than each run's by itself.
        for run, own in zip(runs, excess.T, strict=True):
            run.excess = own[: run.updates + 1]
        results = np.array([_result(run) for run in runs]).reshape(*grid.shape, -1)

    sweeps = []
    for runner, tried, result in zip(runners, grid, results, strict=True):
        left, steps, unstable = result.T
        best = int(np.lexsort((left, unstable, steps))[0])
        sweeps.append(Sweep(replace(runner, learning_rate=float(tried[best])), tried, left, steps, best))
    return sweeps


def _result(run: Run) -> tuple[float, float, bool]:
    steps = run.steps_to()
    return run.final_excess, np.inf if steps is None else steps, run.past_limit


def _around_default(surface: Surface, runner: Runner, plan: Plan, count: int) -> list[float]:
    span = np.logspace(-2.5, 2.5 if runner.adaptive else 2.0, whole_number(count, "rates", 2, 200))
    default = surface.default_rate(runner, plan.batch_size, plan.start)
    return [round_down(rate) for rate in (default * span).tolist()]
