"""How far above its least loss a regression may be, and still show the same numbers as the best fit."""

import math
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from .objective import Objective

SHARE_OF_LEAST = 1e-5
_FOUR_DIGITS = 5e-5


def regression_tolerance(objective: "Objective") -> float:
    """A share of the least loss. Where that is next to nothing, the coefficients must agree instead."""
    least = objective.minimum_loss
    size = math.hypot(*objective.coordinates.triangle @ objective.minimum) / objective.n**0.5
    gap = _gap_within_four_digits(objective, size)
    agreeing = objective.loss_of(gap)
    on_curve = least <= objective.loss_of(max(1e-4 * gap, 1e-13 * size))
    tolerance = agreeing if on_curve else SHARE_OF_LEAST * least
    # No run can get closer than rounding allows.
    rounding = objective.loss_of(1e-14 * size)
    if objective.kind.squared:
        return max(tolerance, rounding)
    # One outlier makes the least loss as large as one likes, though it hardly moves the best curve.
    without_outliers = objective.loss_of(10 * objective.residual_size)
    return max(min(tolerance, max(SHARE_OF_LEAST * without_outliers, agreeing)), rounding, 1e-14 * least)


def _gap_within_four_digits(objective: "Objective", size: float) -> float:
    """The root mean square gap between two curves below which their coefficients agree to four digits."""
    coordinates, free = objective.coordinates, objective.free
    spread = (coordinates.to_user @ coordinates.free_spread)[free]
    # The most that each coefficient can change for a gap of 1.
    sensitivity = np.hypot.reduce(spread, axis=1) * objective.n**0.5
    best = np.abs(objective.best[free])
    # The search for the minimum of the other losses is less exact than the formula for the squared one.
    something = best / sensitivity > (1e-12 if objective.kind.squared else 1e-7) * size
    if not something.any():
        return 1e-7 * (size or 1.0)
    # A coefficient of 0 has no digits of its own, so it is read beside the smallest of the others.
    return float(np.min(_FOUR_DIGITS * np.where(something, best, best[something].min()) / sensitivity))
