"""Verdicts that a regression and a landscape share."""

from ..common.formatting import format_number
from ..common.messages import Message
from ..descent.landscape import Landscape
from ..descent.record import Record
from .tail import Tail
from .trials import helps, safe_rate_of, trial
from .verdict import Cause, Status, Verdict

_REASONS = {
    Cause.OVERSHOOT: Message("It keeps overshooting and turning back."),
    Cause.BATCH_NOISE: Message("Each batch pulls a different way."),
    Cause.SMALL_RATE: Message("The rate is too small."),
    Cause.FALLING_RATE: Message("The schedule lowers the rate too soon."),
    Cause.WEIGHT_DECAY: Message("Weight decay holds it back, by pulling each parameter towards 0."),
    Cause.STOP_RULE: Message("The stop rule ended it because the loss had slowed down."),
}


def arrived(run: Record, step: int) -> Verdict:
    if run.plan.tolerance is None:
        message = Message("Converged: at the minimum from step {step} on.", step=step)
    else:
        message = Message(
            "Converged: within {tolerance} of the minimum from step {step} on.",
            tolerance=format_number(run.tolerance),
            step=step,
        )
    if run.past_limit:
        reason = Message("The rate is past the stable limit, so from most other starts it would diverge.")
        message = Message("{verdict} {reason}", verdict=message, reason=reason)
    return Verdict(Status.CONVERGED, None, message)


def overshoots(run: Record, tail: Tail, floor: float) -> Verdict | None:
    """The verdict on a run whose steps have sent its loss up for good. `floor` is the lowest loss known."""
    rate, heights = format_number(run.learning_rate), run.losses[run.measured] - floor
    last_tenth = heights[-max(len(heights) // 10, 1) :].mean()
    if run.blew_up or tail.grows:
        message = Message("Diverged: at a rate of {rate} the steps overshoot and the loss grows.", rate=rate)
    elif last_tenth > max(100 * heights[0], 100 * run.surface.baseline, 1e-3 * heights.max()):
        message = Message(
            "Diverged: at a rate of {rate} the steps overshoot and throw the loss far above where it began.",
            rate=rate,
        )
    else:
        return None
    return Verdict(Status.DIVERGED, Cause.UNSTABLE, message)


def hovering(run: Record, tail: Tail) -> Verdict:
    if run.batch_size:
        message = Message("Hovering near the minimum: each batch pulls a slightly different way.")
    elif tail.keeps_leaving:
        message = Message("Hovering near the minimum: after getting there, it has been thrown out again.")
    else:
        message = Message("Hovering near the minimum: its steps keep overshooting it.")
    return Verdict(Status.HOVERING, Cause.BATCH_NOISE if run.batch_size else Cause.OVERSHOOT, message)


def usual_cause(run: Record, tail: Tail) -> Cause:
    """What holds a run back, as far as that shows without knowing the shape of the ground."""
    if run.stopped:
        return Cause.STOP_RULE
    if getattr(run.runner.settings, "weight_decay", 0) and helps(run, trial(run, weight_decay=0)):
        return Cause.WEIGHT_DECAY
    if tail.swings:
        return Cause.BATCH_NOISE if run.batch_size else Cause.OVERSHOOT
    # A rate only a little under the safe one is to blame only if that one arrives.
    share = run.learning_rate / safe_rate_of(run)
    faster = trial(run, learning_rate=None) if share < 1 else None
    if faster and helps(run, faster) and (share < 0.5 or faster.steps_to() is not None):
        return Cause.SMALL_RATE
    if run.runner.schedule != "constant" and helps(run, trial(run, schedule="constant")):
        return Cause.FALLING_RATE
    return Cause.UNDER_WAY


def unfinished(run: Record, cause: Cause, reason: Message | None = None) -> Verdict:
    surface, gap = run.surface, float(run.excess[-1])
    if surface.has_minimum and abs(gap) <= run.tolerance and surface.in_view(run.points[-1]):
        message = Message(
            "Unfinished: at step {step} it is within the tolerance, but has not stayed there for long.",
            step=run.updates,
        )
    elif isinstance(surface, Landscape):
        message = Message("Unfinished: at step {step} the run has not reached a minimum.", step=run.updates)
    else:
        message = Message(
            "Unfinished: at step {step} the loss is still {gap} above the minimum.",
            step=run.updates,
            gap=format_number(gap, 3),
        )
    if reason := reason or _REASONS.get(cause):
        message = Message("{verdict} {reason}", verdict=message, reason=reason)
    return Verdict(Status.UNFINISHED, cause, message)
