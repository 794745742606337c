"""The slider for the learning rate, and the runs that let it turn with no server."""

from dataclasses import dataclass

import numpy as np

from ...engine import Array, Plan, Runner, Surface, cost, descend_rates, format_number
from ...player import Dial, thin
from ...translation import tr

PREVIEW_POINTS = 60


def rates_around(safe: float, limit: float | None) -> Array:
    """Round rates from too slow to too fast, set closer together beside the limit, where most happens."""
    low, high = (safe / 30, safe * 100) if limit is None else (min(safe / 10, limit / 300), limit * 3)
    powers = range(int(np.log10(low)) - 1, int(np.log10(high)) + 1)
    round_rates = np.array([float(f"{m}e{p}") for p in powers for m in (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)])
    near = (
        [float(f"{limit * share:.3g}") for share in (0.7, 0.8, 0.9, 0.95, 0.99, 1.01, 1.05)] if limit else []
    )
    return np.union1d(round_rates[(round_rates >= low) & (round_rates <= high)], [safe, *near])


def rate_dial(rates: Array, rate: float, limit: float | None) -> Dial:
    marked = None
    if limit is not None:
        marked = (
            int(np.searchsorted(rates, limit)),
            tr("unstable from {limit}", limit=format_number(limit, 3)),
        )
    start = int(np.searchsorted(rates, rate))
    return Dial(
        "rate", rates, start, tr("Rate"), [format_number(rate) for rate in rates], marked, previews=True
    )


@dataclass(frozen=True)
class Previews:
    """One thinned run for each rate, which repeats its last step if it ended early."""

    steps: Array
    points: Array
    losses: Array


def preview_rates(surface: Surface, rule: Runner, rates: Array, plan: Plan) -> Previews | None:
    if not cost.fits(surface, plan, len(rates), cost.MOST_PREVIEW_WORK):
        return None
    runs = descend_rates(surface, rule, rates, plan)
    steps = thin(plan.steps + 1, PREVIEW_POINTS)
    rows = [np.minimum(steps, run.updates) for run in runs]
    return Previews(
        np.array(rows, dtype=float),
        np.array([run.points[row] for run, row in zip(runs, rows, strict=True)]),
        np.array([run.losses[row] for run, row in zip(runs, rows, strict=True)]),
    )
