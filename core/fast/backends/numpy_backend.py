"""NumPy: arrays stay where they are."""

from collections.abc import Callable, Hashable, Iterator

import numpy as np

from ...common.arrays import Array, Namespace, Tensor, blocks
from .interface import Tensors


class NumPyBackend:
    xp: Namespace = np
    device = "CPU"

    def place(self, arrays: Tensors) -> Tensors:
        return arrays

    def map_blocks(
        self,
        function: Callable[..., Tensor],
        static: Hashable,
        x: Array,
        y: Array,
        numbers: Tensors,
        most: int,
    ) -> Iterator[Array]:
        return (function(np, static, x[rows], y[rows], 1.0, numbers) for rows in blocks(len(y), most))


BACKEND = NumPyBackend()
