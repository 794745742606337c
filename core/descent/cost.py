"""What runs will cost, known before they are made."""

from ..common.messages import InputError
from ..settings import Plan
from .surface import Surface

# Multiplications: a few seconds' worth for what is shown, and less for what only goes with it.
MOST_WORK, MOST_SWEEP_WORK, MOST_PREVIEW_WORK = 3 * 10**9, 10**9, 4 * 10**7
_MOST_RECORDED = 10**7  # numbers in the paths
# Shuffling a row and fetching it for a batch takes as long as this many multiplications.
_DEALING = 60


def work(surface: Surface, plan: Plan, runs: int = 1) -> int:
    """About how many multiplications it takes to make these runs together. They share their batches."""
    steps, n, batch = plan.steps, surface.n, surface.batch(plan.batch_size)
    if not batch:
        return runs * surface.size * steps * (n if surface.needs_pass() else surface.size)
    rows = steps * batch
    if surface.needs_pass():
        # The loss on all the points is measured too: at every step, or on large data now and then.
        rows += min(n * steps, max(2 * 10**7, 2 * n)) + 4 * steps * batch
    return steps * batch * _DEALING + runs * surface.size * rows


def check_affordable(surface: Surface, plan: Plan, runners: int) -> None:
    """Refuses runs that would hold up a server that others share."""
    if fits(surface, plan, runners, MOST_WORK):
        return
    if runners == 1 or work(surface, plan) > MOST_WORK:
        raise InputError(
            "{steps} steps that each read {rows} points would keep everyone waiting. "
            "Take fewer steps, or smaller batches.",
            steps=plan.steps,
            rows=f"{surface.batch(plan.batch_size) or surface.n:,}",
        )
    raise InputError(
        "{runners} runners taking {steps} steps on {rows} points would keep everyone waiting. Take fewer "
        "runners or steps, or smaller batches.",
        runners=runners,
        steps=plan.steps,
        rows=f"{surface.n:,}",
    )


def fits(surface: Surface, plan: Plan, runs: int, most_work: int) -> bool:
    return work(surface, plan, runs) <= most_work and runs * plan.steps * surface.size <= _MOST_RECORDED
