"""Where both partial derivatives of a quadratic surface are zero, and what the surface does there."""

import numpy as np

from ..common.arrays import Array
from ..common.formatting import format_number
from ..common.messages import Message
from ..functions import Function
from ..functions.tree import is_constant, size

_LONGEST_LINEAR_FORMULA = 30


def flat_point(f: Function) -> tuple[Array, Message] | None:
    """None unless f is quadratic with a single such point."""
    partials = [f.derivative(variable) for variable in f.variables]
    if f.rough_parts or any(size(partial.tree) > _LONGEST_LINEAR_FORMULA for partial in partials):
        return None
    second = [partial.derivative(variable) for partial in partials for variable in f.variables]
    if not all(is_constant(entry.tree) for entry in second):
        return None
    hessian = np.reshape([entry(0, 0) for entry in second], (2, 2))
    gradient = np.array([partial(0, 0) for partial in partials])
    if not np.isfinite(hessian + gradient).all() or np.linalg.matrix_rank(hessian) < 2:
        return None
    # The gradient is linear, so setting it to zero is two equations in two unknowns.
    point = np.linalg.solve(hessian, -gradient)
    x, y = map(format_number, point)
    least, most = np.linalg.eigvalsh(hessian)
    if least > 0:
        return point, Message("Both slopes are 0 at ({x}, {y}), the bottom of the bowl.", x=x, y=y)
    if most < 0:
        return point, Message("Both slopes are 0 at ({x}, {y}), the top of the hill.", x=x, y=y)
    return point, Message(
        "Both slopes are 0 at ({x}, {y}), but that is a saddle, not a minimum: descent runs away from it.",
        x=x,
        y=y,
    )
