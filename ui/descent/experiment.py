"""The run that the settings describe, and the same run at a range of other rates."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from core import Advice, Objective, Run, Runner, descend_on
from core.common.arrays import Array
from ui import settings
from ui.data import current_regression
from ui.figures.rates import rates_around
from ui.previews import Previews, preview_rates
from ui.session import remember
from ui.settings import Setting

from .settings import HELD, OPTIMIZER, RATE, SCHEDULE, STOP, TRAINING

# The setting behind each keyword of `descend` that advice may change.
_ADVISED: dict[str, Setting[Any]] = {
    "learning_rate": RATE,
    "optimizer": OPTIMIZER,
    "schedule": SCHEDULE,
    "stop_change": STOP,
    "steps": TRAINING.steps,
    "batch_size": TRAINING.batch,
    "standardize": TRAINING.standardize,
}


@dataclass(frozen=True)
class Experiment:
    objective: Objective
    run: Run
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
    runner = Runner(rule.optimizer, RATE.get(), rule.schedule)
    run = remember("descent run", (setup, runner), lambda: descend_on(objective, runner, plan))
    previews = remember(
        "descent previews", (setup, rates.tolist()), lambda: preview_rates(objective, rule, rates, plan)
    )
    return Experiment(objective, run, limit, rates, previews)


def advice_event(advice: Advice) -> str:
    """The name of the button that takes this advice. It holds the value, or a second press would take the
    next advice unseen."""
    name, value = next(iter(advice.changes.items()))
    if isinstance(value, bool | None):
        return "safe_rate" if name == "learning_rate" else name
    return f"{name} {value}"


def take_advice(advice: Advice) -> None:
    changes = {_ADVISED[name].id: value for name, value in advice.changes.items()}
    if TRAINING.batch.id in changes:
        changes[TRAINING.batch.id] = changes[TRAINING.batch.id] or 0
    settings.apply(changes)
