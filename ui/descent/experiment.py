"""The run that the settings describe, and the same run at a range of other rates."""

from dataclasses import dataclass

import numpy as np

from core import Objective, Plan, Run, Runner, descend_on, descend_rates
from ui.data import current_regression
from ui.figures.data import Array
from ui.figures.rates import rates_around
from ui.player import thin
from ui.session import remember
from ui.training import work

from .settings import HELD, OPTIMIZER, RATE, SCHEDULE, STOP, TRAINING

# Above this much work for all the rates together, the rate slider moves without a preview.
MOST_PREVIEW_WORK = 4 * 10**7
PREVIEW_POINTS = 60


@dataclass(frozen=True)
class Previews:
    """One thinned run for each rate, which repeats its last step if it ended early."""

    steps: Array
    points: Array
    losses: Array


@dataclass(frozen=True)
class Experiment:
    objective: Objective
    run: Run
    safe_rate: float
    # The largest stable rate, where theory gives one.
    limit: float | None
    rates: Array
    previews: Previews | None


def held_parameter() -> dict[int, float]:
    index, start, size = HELD.get(), TRAINING.start.get(), current_regression().size
    if index is None or index >= size or size == 1:
        return {}
    return {index: start[index] if start and len(start) == size else 0.0}


def current_experiment() -> Experiment:
    objective = TRAINING.objective(held_parameter())
    plan = TRAINING.plan(objective, stop_change=STOP.get())
    rule = Runner(OPTIMIZER.get(), schedule=SCHEDULE.get())
    safe = objective.default_rate(rule, plan.batch_size, plan.start)
    limit = objective.stable_rate(rule, plan.batch_size)
    rate = RATE.get() or safe
    rates = np.union1d(rates_around(safe, limit), [rate])

    setup = (objective, rule, vars(plan))
    runner = Runner(rule.optimizer, rate, rule.schedule)
    run = remember("descent run", (setup, rate), lambda: descend_on(objective, runner, plan))
    previews = remember(
        "descent previews", (setup, rates.tolist()), lambda: _previews(objective, rule, rates, plan)
    )
    return Experiment(objective, run, safe, limit, rates, previews)


def _previews(objective: Objective, rule: Runner, rates: Array, plan: Plan) -> Previews | None:
    if len(rates) * max(work(objective, plan), objective.n * objective.needs_pass()) > MOST_PREVIEW_WORK:
        return None
    runs = descend_rates(objective, rule, rates, plan)
    steps = thin(plan.steps + 1, PREVIEW_POINTS)
    rows = [np.minimum(steps, run.updates) for run in runs]
    return Previews(
        np.array(rows, dtype=float),
        np.array([run.points[row] for run, row in zip(runs, rows, strict=True)]),
        np.array([run.losses[row] for run, row in zip(runs, rows, strict=True)]),
    )
