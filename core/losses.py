"""How a residual r = ŷ − y is charged: four conventions for the squared loss, and two that forgive
outliers."""

from collections.abc import Callable
from dataclasses import dataclass

from .arrays import Namespace, Tensor
from .messages import Message


@dataclass(frozen=True)
class Penalty:
    """A charge ρ(r) and its derivative. `delta` is the size of residual at which Huber's turns straight."""

    charge: Callable[[Namespace, Tensor, Tensor], Tensor]
    derivative: Callable[[Namespace, Tensor, Tensor], Tensor]


def _huber(xp: Namespace, residual: Tensor, delta: Tensor) -> Tensor:
    """½r² up to δ, and δ(|r| − ½δ) beyond."""
    clipped = xp.clip(residual, -delta, delta)
    return clipped * (residual - 0.5 * clipped)


HALF_SQUARE = Penalty(lambda xp, r, delta: 0.5 * r * r, lambda xp, r, delta: r)
ABSOLUTE = Penalty(lambda xp, r, delta: xp.abs(r), lambda xp, r, delta: xp.sign(r))
HUBER = Penalty(_huber, lambda xp, r, delta: xp.clip(r, -delta, delta))


@dataclass(frozen=True)
class Loss:
    """c·Σρ(r), whose partial derivative for the coefficient of xᵏ is c·Σρ′(r)xᵏ."""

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
