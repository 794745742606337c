"""The same run with something changed, to test a cause before it is named or advice before it is given."""

from dataclasses import replace
from typing import Any

from ..common.messages import InputError
from ..descent.cost import work
from ..descent.engine import run_all
from ..descent.objective import Objective
from ..descent.record import Record
from ..optimizers import OPTIMIZERS
from ..settings import Plan, Runner

# The most that one trial may cost: about a tenth of a second.
_MOST_STEPS = 20_000
_MOST_WORK = 3 * 10**7


def affordable(run: Record, runs: int = 1, plan: Plan | None = None) -> bool:
    plan = plan or run.plan
    return plan.steps <= _MOST_STEPS and work(run.surface, plan, runs) <= _MOST_WORK


def safe_rate_of(run: Record) -> float:
    return run.surface.default_rate(run.runner, run.batch_size, run.plan.start)


def trial(run: Record, **changes: Any) -> Record | None:
    """`changes` are keywords of `descend`. None if the trial would take too long or cannot be made."""
    key = tuple(changes.items())
    if key not in run.trials:
        try:
            run.trials[key] = _make(run, changes)
        except InputError:
            run.trials[key] = None
    return run.trials[key]


def trials_at(run: Record, rates: list[float]) -> list[Record]:
    """As many of the first of these rates as can be afforded."""
    rates = [rate for count, rate in enumerate(rates, start=1) if affordable(run, count)]
    return run_all(run.surface, [run.runner], _plan(run, {}), rates) if rates else []


def helps(run: Record, changed: Record | None) -> bool:
    """Whether the changed run arrives, or leaves at most half as much loss above the minimum."""
    if changed is None or not run.surface.has_minimum or changed.past_limit:
        return False
    if changed.steps_to() is not None:
        return True
    # The last step is what a reader compares, and those before it rule out luck.
    lower = 0 < changed.excess[-1] < min(abs(run.excess[-1]), changed.excess[0])
    return bool(lower and (changed.final_excess < 0.5 * run.final_excess or run.past_limit))


def _plan(run: Record, changes: dict[str, Any]) -> Plan:
    own = {name: value for name, value in changes.items() if name in vars(run.plan)}
    # TensorFlow would compile a program for each trial.
    return replace(run.plan, backend="numpy", progress=None, pass_per_step=False, **own)


def _make(run: Record, changes: dict[str, Any]) -> Record | None:
    surface, runner, plan = run.surface, run.runner, _plan(run, changes)
    if not affordable(run, plan=plan):
        return None
    if changes.get("standardize"):
        if not isinstance(surface, Objective) or surface.standardize:
            return None
        surface = Objective(
            surface.regression, surface.loss, standardize=True, held=surface.held, **surface.settings
        )
    chosen = {
        name: changes.get(name, getattr(runner, name)) for name in ("optimizer", "learning_rate", "schedule")
    }
    # Another optimizer keeps only the settings that it has too.
    known = OPTIMIZERS[chosen["optimizer"]].settings
    kept: dict[str, Any] = {
        name: value for name, value in (dict(runner.chosen) | changes).items() if name in known
    }
    return run_all(surface, [Runner(**chosen, **kept)], plan)[0]
