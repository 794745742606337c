"""When a run has arrived: it is within the tolerance, and has stayed there too long for luck."""

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Array

# The tolerance, as a share of the least loss.
SHARE_OF_LEAST = 1e-5
# Shares of a run. Batches at a constant rate wander slowly, and can pass through for many steps.
USUAL_STAY = 0.05
NOISY_STAY = 0.25


def arrival(steps: NDArray[np.intp], inside: NDArray[np.bool_], share: float) -> int | None:
    """The step at which the last stay began, if it counts. `inside` has an entry for each of the `steps`.

    The stay must last this `share` of the run. A share of 0 is for a run whose loss cannot rise.
    """
    if not inside[-1]:
        return None
    stays, last = stays_inside(steps, inside), int(steps[-1])
    entered = int(stays[-1, 0])
    # A run that has left before must outlast its earlier stays, or else hold for half of all its steps.
    earlier = int((stays[:-1, 1] - stays[:-1, 0]).max(initial=0))
    needed = min(max(10, int(share * last), 3 * earlier), (last + 1) // 2)
    return entered if not share or last - entered >= needed else None


def stays_inside(steps: NDArray[np.intp], inside: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The first and last step of each stretch inside, one in each row."""
    padded = np.concatenate(([False], inside, [False]))
    edges = np.flatnonzero(padded[1:] != padded[:-1])
    return np.column_stack([steps[edges[::2]], steps[edges[1::2] - 1]])


def gap_within_four_digits(best: Array, spread: Array, size: float, accuracy: float) -> float:
    """The root mean square gap between two curves below which their coefficients agree to four digits.

    A row of `spread` is as long as its coefficient can change for a gap of 1. The best curve has this `size`,
    and is known to this relative `accuracy`.
    """
    sensitivity, best = np.hypot.reduce(spread, axis=1), np.abs(best)
    something = best / sensitivity > accuracy * size
    if not something.any():
        return 1e-7 * (size or 1.0)
    # A coefficient of 0 has no digits of its own, so it is read beside the smallest of the others.
    return float(np.min(5e-5 * np.where(something, best, best[something].min()) / sensitivity))
