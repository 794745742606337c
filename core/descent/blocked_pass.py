"""NumPy's pass over large data, tuned: a few buffers that stay in the cache serve every block."""

import numpy as np

from ..common.arrays import Array
from ..fast.backends.interface import Tensors
from ..fast.products import all_dots, combine, even_blocks, paired_dots
from ..losses import Penalty
from ..regression import LINE, Model

SMALL = 8192
_BLOCK = 131072


def total_charge(penalty: Penalty, pulls: Array, residuals: Array) -> Array:
    """Σρ(r) along each row, from dot products alone."""
    total = paired_dots(pulls, residuals)
    if not penalty.curve:
        return total
    return total - penalty.curve * (total if pulls is residuals else paired_dots(pulls, pulls))


def blocked_pass(model: Model, penalty: Penalty, data: Tensors, points: Array, batch: Tensors) -> Tensors:
    x, y, centre, gain, delta, factor = data
    runs, size = len(points), model.size
    one_line = runs == 1 and model == LINE
    length = _BLOCK if one_line else 4 * SMALL if runs + size < 8 else SMALL
    buffer = np.empty((size + 2 * runs, min(length, len(y))))
    buffer[0] = 1
    loss, gradient = np.zeros(runs), np.zeros(points.shape)
    for rows in even_blocks(len(y), length):
        block = buffer[:, : rows.stop - rows.start]
        design, residuals, spare = block[:size], block[size:-runs], block[-runs:]
        if one_line:
            # The commonest case needs no design matrix: the gain goes into the slope instead.
            z = np.subtract(x[rows].T, centre[0], out=design[1:]) if centre[0] else x[rows].T
            np.multiply(z, points[0, 1] * gain[0], out=residuals)
            residuals += points[0, 0]
        else:
            _write_design(design[model.intercept :], x[rows], centre, gain)
            combine(points, design, out=residuals)
        residuals -= y[rows]
        pulls = penalty.pull(np, residuals, delta, out=spare)
        loss += total_charge(penalty, pulls, residuals)
        if one_line:
            gradient[0] += paired_dots(pulls, design[:1])[0], paired_dots(pulls, z)[0] * gain[0]
        else:
            gradient += all_dots(pulls, design)
    return factor * loss, factor * gradient


def _write_design(terms: Array, x: Array, centre: Array, gain: Array) -> None:
    """The design's columns after the intercept's, made in place."""
    if len(terms):
        first = np.subtract(x.T, centre[:, None], out=terms[: len(centre)])
        if (gain != 1).any():
            first *= gain[:, None]
        for k in range(len(centre), len(terms)):
            np.multiply(terms[k - 1], terms[0], out=terms[k])
