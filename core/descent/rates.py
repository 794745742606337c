"""Learning rates: the largest stable one, and a safe one to begin with."""

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import blocks
from ..losses import ABSOLUTE
from .settings import Runner
from .surface import adaptive_rate, round_down

if TYPE_CHECKING:
    from .objective import Objective


def limit(runner: Runner, curvature: float) -> float:
    """On a bowl of this greatest curvature, descent is stable below this rate."""
    mu = runner.inertia
    return 2 * (1 + mu) / curvature / (1 + 2 * mu if runner.optimizer == "nesterov" else 1)


def safe_rate(objective: "Objective", runner: Runner, batch: int | None, error: float) -> float:
    """`error` is the root mean square distance from the starting line to the least-squares one."""
    flattest, steepest = objective.curvatures[[0, -1]].tolist()
    error = max(error, 1e-3 * objective.regression.y_summary[1]) or 1.0
    if runner.adaptive:
        return adaptive_rate(runner, error * (objective.factor * objective.n / steepest) ** 0.5)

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
    return round_down(min(stable, watchable))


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
