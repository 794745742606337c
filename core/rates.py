"""Learning rates: the largest stable one, and a safe one to begin with."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .common.arrays import Array
from .common.messages import InputError
from .losses import Loss
from .optimizers import OPTIMIZERS, Moment
from .regression import RegressionLoss
from .settings import Runner


class Scales(NamedTuple):
    """What a safe rate for a regression depends on."""

    loss: Loss
    n: int
    eigenvalues: Array  # of XᵀX, smallest first; the Hessian of a squared loss is c·XᵀX
    error: float  # the root mean square gap between the starting curve and the best one
    longest_row: float  # the largest squared length of a row of X
    flatness: tuple[float, float] = (1, 1)  # how much less the loss curves than ½r², at the end and the start


def stable_rate(runner: Runner, curvature: float) -> float | None:
    """On a bowl of this greatest curvature, the runner is stable below this rate."""
    stability = OPTIMIZERS[runner.optimizer].stability
    return stability(runner.settings) / curvature if stability else None


def scales_of(problem: RegressionLoss, theta: Array, free: NDArray[np.bool_]) -> Scales:
    """For a squared loss, whose best curve is where the residuals have no part along the columns of X."""
    X, n = problem.X[:, free], len(problem.y)
    directions, sizes, _ = np.linalg.svd(X, full_matrices=False)
    error = float(np.linalg.norm((problem.X @ theta - problem.y) @ directions)) / n**0.5
    error = max(error, 1e-3 * float(problem.y.std())) or 1.0
    return Scales(problem.loss, n, sizes[::-1] ** 2, error, float((X * X).sum(axis=1).max()))


def safe_rate(runner: Runner, scales: Scales, batch: int | None) -> float:
    if not runner.adaptive:
        return round_down(_plain_rate(runner.inertia, scales, batch))
    distance = scales.error * (scales.n / float(scales.eigenvalues[-1])) ** 0.5
    return adaptive_rate(runner, distance, _plain_rate(0.0, scales, batch))


def _plain_rate(inertia: float, scales: Scales, batch: int | None) -> float:
    loss, n = scales.loss, scales.n
    flattest, steepest = (loss.factor(n) * scales.eigenvalues[[0, -1]]).tolist()
    # The stable rate never overshoots. The watchable one covers a tenth of the way at each step.
    stable, watchable = 1 / steepest, (0.1 - 0.08 * inertia / 0.9) / max(flattest, 1e-300)
    if batch:
        # The curvature that a random batch meets (Gower et al., 2019). A short last batch is worst.
        size = batch if loss.summed else n % batch or batch
        expected = ((size - 1) * float(scales.eigenvalues[-1]) + (n - size) * scales.longest_row) / (n - 1)
        stable = (1 - inertia) * 0.5 / (loss.factor(size) * expected)
        # Small batches are noisy, and smaller steps average more of them.
        watchable *= min(1.0, batch**0.5 / 6) * (n / batch if loss.summed else 1)
    stable *= 1 if loss.squared else (1 - inertia) ** 0.5
    return float(min(stable * scales.flatness[0], watchable * scales.flatness[1]))


def adaptive_rate(runner: Runner, distance: float, plain_rate: float) -> float:
    """An adaptive step hardly depends on the gradient's size, so the rate is a share of the way to go."""
    chosen, faint = OPTIMIZERS[runner.optimizer], Moment(gradient=1e-100, parameters=0.0, rate=1.0, t=1e9)
    # On a gradient much smaller than its ε, a rule is only plain descent at another rate.
    as_plain = plain_rate * faint.gradient / (-runner.rule()(faint, chosen.state)["step"] or np.inf)
    rate = max(chosen.first_rate * distance, float(as_plain))
    # Weight decay takes rate × decay of each parameter per step, which has to stay a small part.
    decay = getattr(runner.settings, "weight_decay", 0)
    return round_down(min(rate, 0.1 / decay) if decay else rate)


def round_down(rate: float) -> float:
    """Keep two digits, so that the rate on the screen is the rate in use."""
    if not 1e-300 < rate < 1e300:
        raise InputError("The numbers are too large or too small to choose a learning rate for.")
    power = math.floor(math.log10(rate)) - 1
    return float(f"{math.floor(rate / 10.0**power + 1e-9)}e{power}")
