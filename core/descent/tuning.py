"""The rates for a fair race. Each runner's best one comes from one sweep that runs them all at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array, lazy
from ..common.messages import Message
from ..rates import round_down
from ..settings import Plan, Runner, as_numbers, whole_number
from .cost import MOST_SWEEP_WORK, fits
from .engine import run_all
from .record import Record
from .surface import Surface

RATES_TRIED = 40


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
    rates: int | ArrayLike = RATES_TRIED,
    tolerance: float | None = None,
) -> list[Sweep]:
    """`rates` is how many to try around each runner's default, or the rates themselves."""
    plan = plan or Plan()
    plan = replace(plan, stop_change=None, tolerance=tolerance or plan.tolerance)
    if isinstance(rates, int):
        grid = np.array([_around_default(surface, runner, plan, rates) for runner in runners])
    else:
        grid = np.tile(np.sort(as_numbers(rates, "rates"), axis=None), (len(runners), 1))
    runs = run_all(surface, runners, plan, grid)
    with np.errstate(all="ignore"):
        results = np.array([_result(run) for run in runs]).reshape(*grid.shape, -1)

    sweeps = []
    for runner, tried, result in zip(runners, grid, results, strict=True):
        left, steps, unstable = result.T
        best = int(np.lexsort((left, unstable, steps))[0])
        sweeps.append(Sweep(replace(runner, learning_rate=float(tried[best])), tried, left, steps, best))
    return sweeps


class Tuning:
    """The rates that these runners could be given. Each kind is found once, when it is first asked for."""

    def __init__(self, surface: Surface, runners: Sequence[Runner], plan: Plan) -> None:
        self.surface, self.runners, self.plan = surface, runners, plan

    @lazy
    def safe(self) -> list[float]:
        return [
            self.surface.default_rate(each, self.plan.batch_size, self.plan.start) for each in self.runners
        ]

    @lazy
    def sweeps(self) -> list[Sweep]:
        return sweep(self.surface, self.runners, self.plan)

    @property
    def obstacle(self) -> Message | None:
        """Why the best rates cannot be found, if they cannot."""
        if not self.surface.has_minimum:
            return Message("With no minimum in view, no rate is the best.")
        if fits(self.surface, self.plan, len(self.runners) * RATES_TRIED, MOST_SWEEP_WORK):
            return None
        return Message(
            "Trying {count} rates for every runner would take too long here. It needs fewer steps, fewer "
            "runners or a squared loss on all the points.",
            count=RATES_TRIED,
        )

    def entered(self, fairness: str, shared_rate: float | None) -> list[Runner]:
        """The runners, all at the "same" rate or each at its "best". A safe rate fills any gap."""
        if fairness == "same":
            rates = [shared_rate or min(self.safe)] * len(self.runners)
        else:
            rates = self.safe if self.obstacle else [found.best_rate for found in self.sweeps]
        return [replace(each, learning_rate=rate) for each, rate in zip(self.runners, rates, strict=True)]


def _result(run: Record) -> tuple[float, float, bool]:
    steps = run.steps_to()
    return run.final_excess, np.inf if steps is None else steps, run.past_limit


def _around_default(surface: Surface, runner: Runner, plan: Plan, count: int) -> list[float]:
    span = np.logspace(-2.5, 2.5 if runner.adaptive else 2.0, whole_number(count, "rates", 2, 200))
    default = surface.default_rate(runner, plan.batch_size, plan.start)
    return [round_down(rate) for rate in (default * span).tolist()]
