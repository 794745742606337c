"""One runner at every rate of the rate slider, so that turning it needs no server."""

from dataclasses import dataclass

import numpy as np

from core import Plan, Runner, Surface, descend_rates
from core.common.arrays import Array
from core.descent.cost import work
from ui.player import thin

# Above this much work for all the rates together, the rate slider moves without a preview.
MOST_PREVIEW_WORK = 4 * 10**7
PREVIEW_POINTS = 60


@dataclass(frozen=True)
class Previews:
    """One thinned run for each rate, which repeats its last step if it ended early."""

    steps: Array
    points: Array
    losses: Array


def preview_rates(surface: Surface, rule: Runner, rates: Array, plan: Plan) -> Previews | None:
    if work(surface, plan, len(rates)) > MOST_PREVIEW_WORK:
        return None
    runs = descend_rates(surface, rule, rates, plan)
    steps = thin(plan.steps + 1, PREVIEW_POINTS)
    rows = [np.minimum(steps, run.updates) for run in runs]
    return Previews(
        np.array(rows, dtype=float),
        np.array([run.points[row] for run, row in zip(runs, rows, strict=True)]),
        np.array([run.losses[row] for run, row in zip(runs, rows, strict=True)]),
    )
