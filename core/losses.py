"""The losses: what one point costs when we predict ŷ for it, and the derivative of that cost by ŷ.

The loss on all the points is L = c·Σ cost. `xp` is NumPy, or TensorFlow's version of it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from .common.arrays import Namespace, Tensor
from .common.hyperparameters import Hyperparameter
from .common.messages import Message


def half_square(xp: Namespace, y: Tensor, y_hat: Tensor) -> Tensor:
    return (y_hat - y) ** 2 / 2


def half_square_derivative(xp: Namespace, y: Tensor, y_hat: Tensor) -> Tensor:
    return y_hat - y


def absolute(xp: Namespace, y: Tensor, y_hat: Tensor) -> Tensor:
    return xp.abs(y_hat - y)


def absolute_derivative(xp: Namespace, y: Tensor, y_hat: Tensor) -> Tensor:
    return xp.sign(y_hat - y)


def huber(xp: Namespace, y: Tensor, y_hat: Tensor, delta: Tensor) -> Tensor:
    size = xp.abs(y_hat - y)
    return xp.where(size <= delta, size**2 / 2, delta * (size - delta / 2))


def huber_derivative(xp: Namespace, y: Tensor, y_hat: Tensor, delta: Tensor) -> Tensor:
    return xp.clip(y_hat - y, -delta, delta)


@dataclass(frozen=True)
class Loss:
    name: Message
    formula: str  # of L, where the residual r is y − ŷ
    value: Callable[..., Tensor]  # one point's cost, which must be convex in ŷ
    derivative: Callable[..., Tensor]
    point_formulas: tuple[str, str]  # of that cost and its derivative, as the pages show them
    explanation: Message
    settings: Mapping[str, Hyperparameter] = field(default_factory=dict)
    weight: float = 1.0
    summed: bool = False  # a sum over the points, not a mean

    @property
    def squared(self) -> bool:
        return self.value is half_square

    def factor(self, points: int) -> float:
        """c, for so many points."""
        return self.weight if self.summed else self.weight / points

    def to_sum(self, points: int) -> float:
        """What turns L into a plain sum over the points, such as Σr²."""
        return (2 if self.squared else 1) / self.factor(points)


_SQUARING = Message("Squaring makes a point twice as far from the curve cost four times as much.")
_SQUARED = (half_square, half_square_derivative, ("(ŷ − y)²", "(ŷ − y)"), _SQUARING)

LOSSES = {
    "sse": Loss(Message("Sum of squares"), "Σr²", *_SQUARED, weight=2.0, summed=True),
    "half_sse": Loss(Message("Half the sum of squares"), "½Σr²", *_SQUARED, summed=True),
    "mse": Loss(Message("Mean squared error"), "Σr²/n", *_SQUARED, weight=2.0),
    "half_mse": Loss(Message("Half the mean squared error"), "Σr²/2n", *_SQUARED),
    "absolute": Loss(
        Message("Mean absolute error"),
        "Σ|r|/n",
        absolute,
        absolute_derivative,
        ("|ŷ − y|", "sign(ŷ − y)"),
        Message("Only the side of the curve that a point lies on enters the gradient, not its distance."),
    ),
    "huber": Loss(
        Message("Huber loss"),
        "Σhuber(r)/n",
        huber,
        huber_derivative,
        ("huber(ŷ − y)", "clip(ŷ − y, ±δ)"),
        Message("huber(r) is ½r² up to δ and a straight line beyond, so its slope is clipped to ±δ."),
        {"delta": Hyperparameter("δ", 1.0, positive=True, in_units_of_y=True)},
    ),
}
