"""How a descent on a regression ended, and why."""

import math

import numpy as np

from ..common.formatting import format_number
from ..common.messages import Message
from ..descent.objective import Objective
from ..descent.record import Record
from ..losses import LOSSES
from . import findings
from .tail import Tail, tail_of
from .trials import helps, trial
from .verdict import Cause, Status, Verdict

# The ratio of curvatures from which a valley counts as narrow.
_NARROW = 20


def judge_regression(objective: Objective, run: Record) -> Verdict:
    if (step := run.steps_to()) is not None:
        return findings.arrived(run, step)
    limit, rate = run.stable_rate, run.learning_rate
    at_limit = limit is not None and math.isclose(rate, limit, rel_tol=1e-12)
    # Under a known limit a run always recovers, however high it swings first.
    recovers = limit is not None and (rate < limit or at_limit)
    tail = tail_of(run)
    thrown = findings.overshoots(run, tail, objective.minimum_loss) if run.blew_up or not recovers else None
    if limit is not None and not recovers and (thrown or run.runs_away):
        return _past_limit(objective, run, limit)
    if thrown:
        return thrown
    if limit is not None and run.past_limit:
        reason = Message(
            "Descent is stable only below a rate of {limit}, so with more steps it would diverge.",
            limit=_told_apart(limit, rate)[0],
        )
        return findings.unfinished(run, Cause.UNSTABLE, reason)
    if at_limit and run.runner.schedule == "constant":
        reason = Message(
            "The rate is exactly at the limit of stability, so its swings neither grow nor fade."
        )
        return findings.unfinished(run, Cause.UNSTABLE, reason)
    if (tail.keeps_leaving or (tail.bounces and not recovers)) and _is_near(objective, tail):
        return findings.hovering(run, tail)
    cause = findings.usual_cause(run, tail)
    if cause is Cause.UNDER_WAY and tail.is_long and _is_in_valley(objective, tail):
        valley = Message(
            "The valley is long and narrow (condition number {condition})",
            condition=format_number(objective.condition_number, 3),
        )
        if objective.standardize:
            return findings.unfinished(run, Cause.VALLEY, Message("{valley}.", valley=valley))
        if helps(run, trial(run, standardize=True, learning_rate=None)):
            reason = Message("{valley}; standardising x makes it rounder.", valley=valley)
            return findings.unfinished(run, Cause.VALLEY, reason)
    return findings.unfinished(run, cause)


def _is_near(objective: Objective, tail: Tail) -> bool:
    level = tail.excess.mean() / tail.run.tolerance
    if level <= 10:
        return True
    # On the absolute loss a run can settle into a cycle just beside the minimum.
    beside = np.linalg.norm(tail.centre - objective.minimum) <= 0.05 * np.linalg.norm(objective.minimum)
    centred = tail.surrounds(objective.minimum) or (beside and level <= 1000)
    reach = max(objective.residual_size / 2, 0.15 * objective.spread)
    return bool(
        centred
        and objective.distance(tail.points).mean() <= (reach or 0.05 * objective.distance(objective.start))
    )


def _is_in_valley(objective: Objective, tail: Tail) -> bool:
    """Whether the way that is left is far flatter than the walls that limit the rate."""
    if tail.run.runner.adaptive:
        # It has a step size for each parameter, so the condition number says little about it.
        return False
    left = tail.centre - objective.minimum
    curvature = objective.n * (objective.distance(tail.centre) / np.linalg.norm(left)) ** 2
    return bool(_NARROW * curvature < objective.bowl.eigenvalues[-1])


def _past_limit(objective: Objective, run: Record, limit: float) -> Verdict:
    stable, rate = _told_apart(limit, run.learning_rate)
    message = Message(
        "Diverged: the rate {rate} is too large; descent is stable only below {limit}.",
        rate=rate,
        limit=stable,
    )
    kind = objective.kind
    if kind.summed and run.learning_rate < limit * objective.n * (1 - 1e-12):
        mean = next(o for o in LOSSES.values() if o.squared and not o.summed and o.weight == kind.weight)
        reason = Message(
            "The loss {formula} is a sum over {n} points; with the mean {mean}, this rate would be stable.",
            formula=kind.formula,
            n=objective.n,
            mean=mean.formula,
        )
        message = Message("{verdict} {reason}", verdict=message, reason=reason)
    return Verdict(Status.DIVERGED, Cause.UNSTABLE, message)


def _told_apart(first: float, second: float) -> tuple[str, str]:
    texts = ((format_number(first, digits), format_number(second, digits)) for digits in range(3, 18))
    return next(pair for pair in texts if pair[0] != pair[1])
