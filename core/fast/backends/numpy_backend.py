"""NumPy: arrays stay where they are, gradients are written by hand, and the loop is Python's."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from ...common.arrays import Array, Namespace, Tensor, blocks
from .interface import Differentiated, Slope, Tensors


class NumPyBackend:
    xp: Namespace = np
    device = "CPU"

    def place(self, arrays: Tensors) -> Tensors:
        return arrays

    fetch = place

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

    def differentiate(self, slope: Slope, data: Tensors) -> Differentiated:
        return slope.by_hand(data)

    def scan(
        self, advance: Callable[..., Tensors], carry: Tensors, inputs: Tensors, count: Tensor
    ) -> Tensors:
        outputs = []
        for row in islice(zip(*inputs, strict=True), int(count)):
            carry, output = advance(carry, *row)
            outputs.append(output)
        return carry, tuple(
            None if rows[0] is None else np.array(rows) for rows in zip(*outputs, strict=True)
        )

    def compile(
        self, function: Callable[..., Tensors], slope: Slope, *static: Hashable
    ) -> Callable[..., Tensors]:
        return partial(function, self, slope, *static)

    def warm_up(self, program: Callable[..., Tensors], arguments: Tensors) -> None:
        pass

    def pad(self, inputs: Array, length: int) -> Array:
        return inputs


BACKEND = NumPyBackend()
