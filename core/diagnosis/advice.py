"""What would help a run. Each change is tried first, and only one that helps is offered."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from ..common.formatting import format_number
from ..common.messages import Message
from ..descent.record import Record
from ..rates import round_down
from .trials import affordable, helps, safe_rate_of, trial, trials_at
from .verdict import Cause

MOST_STEPS_ADVISED = 5000


@dataclass(frozen=True)
class Advice:
    # Keywords of `descend`, with their new values. A `learning_rate` of None is the safe one.
    changes: dict[str, Any]
    # The change alone, for a button.
    action: Message
    # The change, and what came of it.
    message: Message


# A change, its description and the run that it gives.
Attempts: TypeAlias = Iterator[tuple[dict[str, Any], Message, Record | None]]


def advise(run: Record, cause: Cause | None) -> Advice | None:
    if cause is None or run.cancelled:
        return None
    if cause is Cause.UNSTABLE and not (affordable(run) and run.surface.has_minimum):
        # No trial can be made or scored, but the safe rate is stable by its making.
        action = _use_safe_rate(safe := safe_rate_of(run))
        advice = Advice({"learning_rate": None}, action, Message("{action}.", action=action))
        return advice if safe < run.learning_rate else None
    with np.errstate(all="ignore"):
        for remedy in _REMEDIES.get(cause, ()) if run.surface.has_minimum else ():
            for changes, action, changed in remedy(run):
                if changed and helps(run, changed):
                    return Advice(changes, action, _outcome(action, changed))
    return None


def _outcome(action: Message, changed: Record) -> Message:
    if changed.steps_to() is not None:
        return Message("{action}: it then converges.", action=action)
    gap = format_number(changed.excess[-1], 3)
    return Message("{action}: it then ends {gap} above the minimum.", action=action, gap=gap)


def _change(action: Message, run: Record, **changes: Any) -> Attempts:
    yield changes, action, trial(run, **changes)


def _use_safe_rate(rate: float) -> Message:
    return Message("Use the safe rate {rate}", rate=format_number(rate))


def _other_rate(factors: tuple[float, ...], run: Record) -> Attempts:
    """The safe rate if it lies that way, and then the best of the run's own times each factor."""
    rate, safe = run.learning_rate, safe_rate_of(run)
    if (safe - rate) * (factors[0] - 1) > 0:
        yield from _change(_use_safe_rate(safe), run, learning_rate=None)
    tried = trials_at(run, [round_down(rate * factor) for factor in factors if 1e-290 < rate < 1e290])
    if better := [each for each in tried if helps(run, each)]:
        best = min(better, key=lambda each: (each.steps_to() or np.inf, each.final_excess))
        shown = format_number(best.learning_rate)
        higher = Message("Raise the rate to {rate}", rate=shown)
        lower = Message("Lower the rate to {rate}", rate=shown)
        yield {"learning_rate": best.learning_rate}, higher if factors[0] > 1 else lower, best


def _more_steps(run: Record) -> Attempts:
    steps = min(max(300, 4 * run.plan.steps), MOST_STEPS_ADVISED)
    if steps > run.plan.steps:
        yield from _change(Message("Take {steps} steps", steps=steps), run, steps=steps)


def _falling_rate(run: Record) -> Attempts:
    if run.runner.schedule == "constant":
        yield from _change(Message("Let the rate fall to 0"), run, schedule="cosine")


def _momentum(run: Record) -> Attempts:
    if not (run.runner.inertia or run.runner.adaptive):
        yield from _change(Message("Use Momentum"), run, optimizer="momentum")


def _standardize(run: Record) -> Attempts:
    if run.runner.learning_rate is not None:
        # A rate that was chosen stays, if standardising helps with it.
        yield from _change(Message("Standardise x"), run, standardize=True)
    changes = {"standardize": True, "learning_rate": None}
    if changed := trial(run, **changes):
        action = Message("Standardise x, at the safe rate {rate}", rate=format_number(changed.learning_rate))
        yield changes, action, changed


_lower_rate = partial(_other_rate, (0.3, 0.1, 0.7, 0.03, 0.01))
_higher_rate = partial(_other_rate, (3, 10, 1.5, 30, 100))
_all_points = partial(_change, Message("Use all the points in every step"), batch_size=None)
_constant_rate = partial(_change, Message("Keep the rate constant"), schedule="constant")
_no_decay = partial(_change, Message("Use Adam, which has no decay"), optimizer="adam")
_no_stop_rule = partial(_change, Message("Remove the stop rule"), stop_change=None)

_REMEDIES: dict[Cause, tuple[Callable[[Record], Attempts], ...]] = {
    Cause.UNSTABLE: (_lower_rate,),
    Cause.OVERSHOOT: (_lower_rate, _falling_rate, _more_steps),
    Cause.BATCH_NOISE: (_falling_rate, _lower_rate, _all_points),
    Cause.SMALL_RATE: (_higher_rate,),
    Cause.FALLING_RATE: (_constant_rate,),
    Cause.VALLEY: (_standardize, _momentum, _more_steps),
    Cause.WEIGHT_DECAY: (_no_decay,),
    Cause.STOP_RULE: (_no_stop_rule,),
    Cause.UNDER_WAY: (_more_steps, _standardize, _higher_rate, _lower_rate),
}
