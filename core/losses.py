"""How a residual r = y − ŷ is charged: four conventions for the squared loss, and two that forgive
outliers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .common.arrays import Namespace, Tensor
from .common.messages import Message


@dataclass(frozen=True)
class Penalty:
    """A charge ρ(r), given by its derivative ρ′(r): the pull of a point on the line.

    square     ρ′ = r                 ρ = ½r²
    absolute   ρ′ = sign(r)           ρ = |r|
    Huber      ρ′ = r cut off at ±δ   ρ = ½r² up to δ, and δ(|r| − ½δ) beyond
    """

    pull: Callable[..., Tensor]
    curve: float

    def charge(self, xp: Namespace, residual: Tensor, delta: Tensor) -> Tensor:
        pull = self.pull(xp, residual, delta)
        if xp is not np:
            # The paths through the pull cancel exactly, so the tape is spared them.
            pull = xp.stop_gradient(pull)
        return pull * (residual - self.curve * pull)


HALF_SQUARE = Penalty(lambda xp, r, delta, **out: r, curve=0.5)
ABSOLUTE = Penalty(lambda xp, r, delta, **out: xp.sign(r, **out), curve=0.0)
HUBER = Penalty(lambda xp, r, delta, **out: xp.clip(r, -delta, delta, **out), curve=0.5)


@dataclass(frozen=True)
class Loss:
    """c·Σρ(r), whose partial derivative for the coefficient of xᵏ is −c·Σρ′(r)xᵏ = c·Σρ′(ŷ − y)xᵏ."""

    name: Message
    formula: str
    penalty: Penalty
    weight: float
    summed: bool  # a sum over the points, not a mean

    @property
    def squared(self) -> bool:
        return self.penalty is HALF_SQUARE

    def factor(self, points: int) -> float:
        """c, for so many points."""
        return self.weight if self.summed else self.weight / points


LOSSES = {
    "sse": Loss(Message("Sum of squares"), "Σr²", HALF_SQUARE, 2.0, summed=True),
    "half_sse": Loss(Message("Half the sum of squares"), "½Σr²", HALF_SQUARE, 1.0, summed=True),
    "mse": Loss(Message("Mean squared error"), "Σr²/n", HALF_SQUARE, 2.0, summed=False),
    "half_mse": Loss(Message("Half the mean squared error"), "Σr²/2n", HALF_SQUARE, 1.0, summed=False),
    "absolute": Loss(Message("Mean absolute error"), "Σ|r|/n", ABSOLUTE, 1.0, summed=False),
    "huber": Loss(Message("Huber loss"), "Σhuber(r)/n", HUBER, 1.0, summed=False),
}
