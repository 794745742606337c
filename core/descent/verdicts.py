"""How a descent on a regression ended, and why."""

from typing import TYPE_CHECKING

import numpy as np

from ..formatting import format_number
from ..messages import Message
from .run import Run, Status

if TYPE_CHECKING:
    from .objective import Objective

NARROW_VALLEY = 30  # the condition number from which standardising is worth offering


def judge_regression(objective: "Objective", run: Run) -> tuple[Status, Message]:
    excess = run.excess[~np.isnan(run.losses)]
    limit = objective.stable_rate(run.runner, run.batch_size)
    unstable = limit is not None and run.rates[max(run.updates - 1, 0)] > limit
    if not run.blew_up and excess[-1] <= objective.tolerance:
        return converged(run)
    # Under a known limit a run always recovers. Otherwise it has diverged if it ends far above its start.
    far = excess[-1] > 100 * max(excess[0], objective.baseline) and excess[-1] > 1e-3 * excess.max()
    if run.blew_up or (run.updates > 0 and (unstable or (far and run.learning_rate > (limit or 0)))):
        return Status.DIVERGED, _why_diverged(objective, run, limit)
    gap = format_number(excess[-1], 3)
    if bounces(run):
        close = np.median(excess[len(excess) // 2 :]) <= 0.1 * max(objective.baseline, 1e-3 * excess[0])
        if not close:
            return Status.UNFINISHED, Message(
                "Unfinished: the steps are so large that it bounces far from the minimum. Lower the rate."
            )
        if run.batch_size:
            return Status.HOVERING, Message(
                "Hovering near the minimum: each batch pulls a slightly different way. A lower or falling "
                "rate, or a larger batch, would settle it."
            )
        return Status.HOVERING, HOVERING
    if (
        run.runner.optimizer == "adamw"
        and excess[-1] > 0.9 * excess[len(excess) * 3 // 4]
        and run.updates > 100
    ):
        return Status.UNFINISHED, Message(
            "Unfinished: it has stalled {gap} above the minimum. Weight decay pulls each parameter to 0.",
            gap=gap,
        )
    if run.stopped:
        return Status.UNFINISHED, Message(
            "Unfinished: the stop rule fired at step {step} because the loss had slowed down, but it is "
            "still {gap} above the minimum.",
            step=run.updates,
            gap=gap,
        )
    if objective.condition_number > NARROW_VALLEY and not objective.standardize:
        return Status.UNFINISHED, Message(
            "Unfinished: at step {step} the loss is still {gap} above the minimum. The valley is long and "
            "narrow (condition number {condition}); standardising x makes it rounder.",
            step=run.updates,
            gap=gap,
            condition=format_number(objective.condition_number, 3),
        )
    return Status.UNFINISHED, Message(
        "Unfinished: at step {step} the loss is still {gap} above the minimum. Take more steps, or try "
        "another rate.",
        step=run.updates,
        gap=gap,
    )


HOVERING = Message(
    "Hovering near the minimum: the steps do not shrink as it gets close, so they keep overshooting. A lower "
    "or falling rate would settle it."
)


def converged(run: Run) -> tuple[Status, Message]:
    return Status.CONVERGED, Message("Converged: at the minimum from step {step} on.", step=run.steps_to())


def overshoots(run: Run) -> Message:
    return Message(
        "Diverged: at a rate of {rate} the steps overshoot and the loss grows. Lower the rate.",
        rate=format_number(run.learning_rate, 3),
    )


def bounces(run: Run) -> bool:
    """Whether the second half of the run circles the minimum without closing in on it."""
    rows = np.flatnonzero(~np.isnan(run.losses))
    rows = rows[len(rows) // 2 :]
    if len(rows) < 6:
        return False
    # A parameter that mostly moves one way is still on its way.
    tail = run.points[rows[0] :]
    travelled = np.abs(np.diff(tail, axis=0)).sum(axis=0)
    moving = travelled > 0.01 * travelled.max()
    if not moving.any() or np.any(np.abs(tail[-1] - tail[0])[moving] > 0.5 * travelled[moving]):
        return False
    early, late = (np.median(part) for part in np.array_split(run.excess[rows], 2))
    centred = run.surface.excess(tail.mean(axis=0)) < 0.8 * run.excess[rows].mean()
    noisy = run.runner.adaptive or run.batch_size or run.surface.needs_pass()
    # Noise blurs the comparison, so a noisy run around the minimum has to improve tenfold to be closing in.
    return bool(late > (0.1 if noisy and centred else 0.98) * early)


def _why_diverged(objective: "Objective", run: Run, limit: float | None) -> Message:
    if limit is None or run.learning_rate <= limit:
        return overshoots(run)
    # Show enough digits to tell the two apart.
    digits = next(
        (d for d in range(3, 17) if format_number(limit, d) != format_number(run.learning_rate, d)), 17
    )
    rate, stable = format_number(run.learning_rate, digits), format_number(limit, digits)
    if objective.kind.summed and run.learning_rate < limit * objective.n:
        return Message(
            "Diverged: the rate {rate} is too large; descent is stable only below {limit}. The loss "
            "{formula} is a sum over {n} points, so its gradient grows with every point added. With the "
            "mean, this rate would be stable.",
            rate=rate,
            limit=stable,
            formula=objective.kind.formula,
            n=objective.n,
        )
    return Message(
        "Diverged: the rate {rate} is too large; descent is stable only below {limit}. Each step overshoots "
        "by more than the last.",
        rate=rate,
        limit=stable,
    )
