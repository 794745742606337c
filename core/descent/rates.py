"""Learning rates: the largest stable one, and a safe one to begin with."""

import math
from typing import TYPE_CHECKING

import numpy as np

from ..common.arrays import Array, blocks
from ..losses import ABSOLUTE
from ..settings import Runner
from .surface import adaptive_rate, round_down

if TYPE_CHECKING:
    from .objective import Objective


def limit(runner: Runner, curvature: float) -> float:
    """On a bowl of this greatest curvature, descent is stable below this rate."""
    mu = runner.inertia
    return 2 * (1 + mu) / curvature / (1 + 2 * mu if runner.optimizer == "nesterov" else 1)


def safe_rate(objective: "Objective", runner: Runner, batch: int | None, start: Array) -> float:
    error = _way_to_go(objective, start)
    if not runner.adaptive:
        return round_down(_plain_rate(objective, runner, batch, error))
    distance = error * (objective.n / float(objective.coordinates.eigenvalues[-1])) ** 0.5
    return adaptive_rate(runner, distance, _plain_rate(objective, Runner(), batch, error))


def _way_to_go(objective: "Objective", start: Array) -> float:
    """The root mean square distance from the starting curve to the best one."""
    coordinates, regression = objective.coordinates, objective.regression
    error = math.hypot(*coordinates.triangle @ start - coordinates.target_at_minimum) / objective.n**0.5
    if objective.kind.squared:
        return max(error, 1e-3 * regression.y_summary[1]) or 1.0
    # An outlier can drag the least-squares curve any distance from the one that this loss leads to.
    resistant = max(float(objective.distance(start)), 1e-3 * objective.spread)
    return min(max(error, resistant / 2), 2 * resistant) or 1.0


def _plain_rate(objective: "Objective", runner: Runner, batch: int | None, error: float) -> float:
    flattest, steepest = objective.curvatures[[0, -1]].tolist()
    # The stable rate never overshoots. The watchable one covers a tenth of the way at each step.
    stable, watchable = 1 / steepest, (0.1 - 0.08 * runner.inertia / 0.9) / max(flattest, 1e-300)
    if batch:
        stable = (1 - runner.inertia) * 0.5 / _batch_curvature(objective, batch)
        # Small batches are noisy, and smaller steps average more of them.
        watchable *= min(1.0, batch**0.5 / 6)
        watchable *= objective.n / batch if objective.kind.summed else 1
    if not objective.kind.squared:
        # Beyond δ the gradient stops growing, so the rate has to make up for it.
        delta = error / 100 if objective.kind.penalty is ABSOLUTE else objective.delta
        slope = delta if objective.kind.penalty is ABSOLUTE else 1.0
        stable *= (
            slope
            * max(1.0, objective.regression.typical_residual / (2 * delta))
            * (1 - runner.inertia) ** 0.5
        )
        watchable *= slope * max(1.0, error / (4 * delta))
    return min(stable, watchable)


def _batch_curvature(objective: "Objective", batch: int) -> float:
    """The curvature that a random batch is expected to meet (Gower et al., 2019, proposition 3.8)."""
    n, kind, x = objective.n, objective.kind, objective.regression.columns
    longest = max(
        float(np.square(objective.design(x[rows]).T[objective.free]).sum(axis=0).max())
        for rows in blocks(n, 16384)
    )
    whole = float(objective.coordinates.eigenvalues[-1]) / n
    # In a mean over a short last batch, each of its few points weighs more.
    size = batch if kind.summed else n % batch or batch
    return kind.factor(size) * (n * (size - 1) * whole + (n - size) * longest) / (n - 1)
