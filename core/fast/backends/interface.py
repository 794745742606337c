"""What the exact fit asks of a backend."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, Protocol, TypeAlias

from ...common.arrays import Array, Namespace, Tensor

Tensors: TypeAlias = tuple[Any, ...]  # tensors, possibly nested in tuples and dicts


class Backend(Protocol):
    xp: Namespace
    device: str

    def place(self, arrays: Tensors) -> Tensors:
        """Move arrays to the device."""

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
