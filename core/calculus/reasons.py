"""Why a function has no derivative at a point, in words."""

import math

from ..common.formatting import format_number
from ..common.messages import Message
from ..functions import Shape, Slope


def why_no_derivative(slope: Slope) -> Message | None:
    match slope.shape:
        case Shape.SMOOTH:
            return None
        case Shape.CORNER:
            return Message(
                "No derivative: a corner. The slope is {left} from the left but {right} from the right.",
                left=format_number(slope.left),
                right=format_number(slope.right),
            )
        case Shape.CUSP:
            return Message(
                "No derivative: a cusp. The secants turn vertical, up on one side and down on the other."
            )
        case Shape.VERTICAL:
            return Message("No derivative: the tangent is vertical. The secant’s slope grows without limit.")
        case Shape.JUMP:
            return Message("No derivative: the curve jumps here, so no line can touch both sides.")
        case Shape.ENDPOINT:
            return _at_endpoint(slope.left if math.isnan(slope.right) else slope.right)
        case Shape.POLE:
            return Message("No derivative: the function has no value here, and runs off to infinity nearby.")
        case Shape.HOLE:
            return Message("No derivative: the function has no value here. The curve has a hole.")
        case Shape.OUTSIDE:
            return Message("No derivative: this point is outside the domain, so the function has no value.")
        case Shape.OVERFLOW:
            return Message("No slope can be computed: the formula’s numbers are too large here.")
        case Shape.UNSETTLED:
            return Message("No slope was found: the secant’s slope could not be followed to a limit here.")


def _at_endpoint(one_sided: float) -> Message:
    if math.isnan(one_sided):
        return Message("No derivative: the function has a value here, but no curve leads up to it.")
    if math.isinf(one_sided):
        return Message("No derivative: the curve ends here, and its tangent is vertical.")
    return Message(
        "No derivative: the curve ends here. From its one side the slope tends to {slope}.",
        slope=format_number(one_sided),
    )
