"""How far rounding can move a run, found by making the run again with noise of that size in it."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from ..common.arrays import EPSILON, Array
from ..common.formatting import ROUNDING
from ..loop import Problem
from .engine import run_all
from .objective import Objective
from .record import Record
from .surface import Surface

TWINS = 4
# A program rounds in every operation and a twin is shaken once a step, so it is shaken harder.
_SHAKE = 4
# A few twins only sample where a run may end.
_MARGIN = 30
# The share of the parameters' size by which two paths visibly differ.
_VISIBLE = 1e-3


@dataclass(frozen=True)
class Sensitivity:
    parts_at: int | None  # the step from which another correct program may take a visibly different path
    same_stop: bool  # whether it is sure to stop after as many steps
    # If it does neither, how far its last loss and parameters, in the user's units, may be from the run's.
    loss: float
    parameters: Array


def sensitivity(run: Record, rounding: float = EPSILON) -> Sensitivity:
    """`rounding` is the relative error in the other program's steps. The cost is that of TWINS runs."""
    surface, sizes = run.surface, parameter_sizes(run.surface, run.points)
    twins = _twins(run, rounding)
    count = min(each.updates for each in [run, *twins]) + 1
    with np.errstate(all="ignore"):
        gaps = np.array([twin.points[:count] - run.points[:count] for twin in twins])
        visible = _VISIBLE * np.maximum.accumulate(sizes[:count])
        parted = np.flatnonzero(~(np.abs(gaps) <= visible).all(axis=(0, 2)))
        # Gaps swing through 0, so the last step alone says too little.
        shifts = _MARGIN * gaps[:, -10:].reshape(-1, surface.size)
        # Twins that settle may settle on the very same floats, which another program need not.
        shifts = np.vstack([shifts, np.diag(64 * EPSILON * sizes[-1])])
        end, noise = run.points[-1], _loss_noise(run)
        losses = surface.value(np.vstack([end + shifts, end - shifts]))
        origin = surface.to_user(np.zeros(surface.size))
        parameters = np.abs(surface.to_user(shifts) - origin).max(axis=0)
        loss = float(np.abs(losses - surface.value(end)).max()) + noise
    if not len(parted) and not np.isfinite([loss, *parameters]).all():
        parted = np.array([count - 1])
    same_stop = run.plan.stop_change is None or (
        all(twin.updates == run.updates for twin in twins) and not _close_call(run, noise)
    )
    return Sensitivity(int(parted[0]) if len(parted) else None, same_stop, loss, parameters)


def parameter_sizes(surface: Surface, points: Array) -> Array:
    """For each parameter at each point, the size of the numbers whose rounding reaches it."""
    if not isinstance(surface, Objective):
        return np.asarray(np.abs(points).max(axis=-1, keepdims=True) * np.ones(surface.size))
    return np.asarray(_residual_sizes(surface, points) / _term_sizes(surface))


def gradient_sizes(objective: Objective, points: Array) -> Array:
    """For each parameter at each point, the size of what one row of the data adds to its gradient's sum."""
    return objective.steepness(_residual_sizes(objective, points)) * _term_sizes(objective)


def loss_sizes(objective: Objective, points: Array) -> Array:
    """At each point, the size whose rounding is all the loss of a curve that passes through the data."""
    sizes = _residual_sizes(objective, points)[..., 0]
    return objective.factor * objective.n * objective.steepness(ROUNDING * sizes) * sizes


def _term_sizes(objective: Objective) -> Array:
    """The root mean square of what each parameter multiplies."""
    return np.sqrt(objective.hessian.diagonal() / (objective.factor * objective.n))


def _residual_sizes(objective: Objective, points: Array) -> Array:
    """The typical size of all that is added up in one ŷ − y."""
    sizes = np.abs(points) @ _term_sizes(objective)[:, None]
    return np.asarray(sizes + np.hypot(*objective.regression.y_summary))


def _coarseness(objective: Objective) -> float:
    """Standardising subtracts a rounded mean, which far from 0 is coarse beside the spread of x."""
    return 1 + float(np.abs(objective.centre / objective.scale).max())


class _Shaken:
    """A gradient that is measured a rounding error away, and whose sum is a rounding error off.

    Nudging only the start or the rate would miss a gradient that is 0 but for rounding, of which some rules
    make a whole step.
    """

    def __init__(self, run: Record, exact: Problem) -> None:
        self.exact, surface = exact, run.surface
        shake, rng = _SHAKE * EPSILON, np.random.default_rng(0)
        # Half of each error lasts, as that of a constant does; twins pair off with opposite signs.
        lasting = rng.choice([-0.5, 0.5], (2, TWINS // 2, surface.size)) * np.cos(np.arange(surface.size))
        errors = np.hstack([lasting, -lasting]) + rng.uniform(-0.5, 0.5, (61, 2, TWINS, surface.size))
        places, sums = np.abs(run.points), np.abs(run.gradients)
        if isinstance(surface, Objective):
            shake *= _coarseness(surface)
            places, rows = parameter_sizes(surface, run.points), run.batch_size or surface.n
            sums = gradient_sizes(surface, run.points) * rows * surface.kind.factor(rows)
        self.noise = zip(cycle(np.stack([places, sums], axis=1)[:, :, None] * shake), cycle(errors))

    def gradient(self, theta: Array, batch: Any) -> Array:
        away, off = np.multiply(*next(self.noise))
        return np.asarray(self.exact.gradient(theta + away, batch) + off)


def _twins(run: Record, rounding: float) -> list[Record]:
    stop = (lambda done, _: done >= run.updates) if run.cancelled else None
    rates = run.learning_rate * (1 + _SHAKE * rounding * np.linspace(-1, 1, TWINS))
    plan = replace(run.plan, backend="numpy", progress=stop)
    return run_all(run.surface, [run.runner], plan, rates, partial(_Shaken, run))


def _loss_noise(run: Record) -> float:
    """The rounding in working out the last loss."""
    surface, end = run.surface, run.points[-1]
    if not isinstance(surface, Objective):
        return 64 * EPSILON * (abs(float(run.losses[-1])) + surface.baseline)
    data, rows = surface.regression, slice(None, None, -(-surface.n // 200))
    blur = 16 * EPSILON * _coarseness(surface) * float(_residual_sizes(surface, end)[0])
    residuals = np.abs(surface.predict(end, data.columns[rows]) - data.y[rows])
    return surface.factor * surface.n * blur * float(surface.steepness(residuals + blur).mean())


def _close_call(run: Record, noise: float) -> bool:
    """Whether some change in the loss came within rounding of the stop rule's threshold."""
    changes = np.abs(np.diff(run.losses[~np.isnan(run.losses)]))
    return bool((np.abs(changes - (run.plan.stop_change or 0) / run.surface.stop_scale()) <= noise).any())
