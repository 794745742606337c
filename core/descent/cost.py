"""What runs will cost, known before they are made."""

from ..settings import Plan
from .surface import Surface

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
