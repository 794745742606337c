"""What the engine asks of a backend, and what a backend asks of a loss."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from typing import Any, Protocol, TypeAlias

from ...common.arrays import Array, Namespace, Tensor

Tensors: TypeAlias = tuple[Any, ...]  # tensors, possibly nested in tuples and dicts
# From points and a batch to each run's loss and gradient.
Differentiated: TypeAlias = Callable[[Tensor, Tensors], Tensors]


class Slope(ABC):
    """A loss as the loop sees it. It holds no numbers: those arrive as `data`, so one compiled program
    serves every data set of the same shape. Points have one row per run."""

    private = False  # made from a visitor's input, so not to be kept in a shared cache

    def batches(self, xp: Namespace, data: Tensors, rows: Tensor) -> Tensors:
        """Gather the mini-batches of many steps at once. `rows` has a row per step, padded with −1."""
        raise NotImplementedError

    @abstractmethod
    def length(self, data: Tensors, batch: Tensors) -> int:
        """How many terms the loss adds up."""

    @abstractmethod
    def terms(self, xp: Namespace, parameters: list[Tensor], data: Tensors, batch: Tensors) -> Tensors:
        """The loss as a factor and the terms it multiplies, for TensorFlow to differentiate. The terms and
        each parameter have shape (runs, length)."""

    @abstractmethod
    def by_hand(self, data: Tensors) -> Differentiated:
        """The gradient in NumPy, with the loss if that comes at no extra cost and otherwise None."""


class Backend(Protocol):
    xp: Namespace
    device: str

    def place(self, arrays: Tensors) -> Tensors:
        """Move arrays to the device."""

    def fetch(self, tensors: Tensors) -> Tensors:
        """Bring tensors back as NumPy arrays."""

    def map_blocks(
        self,
        function: Callable[..., Tensor],
        static: Hashable,
        x: Array,
        y: Array,
        numbers: Tensors,
        most: int,
    ) -> Iterator[Array]:
        """Call function(xp, static, x, y, present, numbers) on blocks of rows. `present` is 0 for padding."""

    def differentiate(self, slope: Slope, data: Tensors) -> Differentiated:
        """By hand, or by GradientTape."""

    def scan(
        self, advance: Callable[..., Tensors], carry: Tensors, inputs: Tensors, count: Tensor
    ) -> Tensors:
        """Repeat carry, outputs = advance(carry, *inputs[i]); return the last carry and the stacked
        outputs."""

    def compile(
        self, function: Callable[..., Tensors], slope: Slope, *static: Hashable
    ) -> Callable[..., Tensors]:
        """Prepare function(backend, slope, *static, ...) to be called with the remaining arguments."""

    def warm_up(self, program: Callable[..., Tensors], arguments: Tensors) -> None:
        """Do now whatever compiling the first call with such arguments would do."""

    def pad(self, inputs: Tensor, length: int) -> Tensor:
        """Lengthen per-step inputs, where one fixed length saves compiling again."""
