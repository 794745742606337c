"""What the exact fit asks of a backend, as NumPy does it. TensorFlow's backend overrides each part."""

from collections.abc import Callable, Hashable, Iterator

import numpy as np

from ...common.arrays import Array, Namespace, Tensor, Tensors, blocks

# A function of (xp, static, x, y, present, numbers), with its `static`. `present` is 0 for padding.
Work = tuple[Callable[..., Tensor], Hashable]


class Backend:
    xp: Namespace = np
    device = "CPU"

    def place(self, arrays: Tensors) -> Tensors:
        """Move arrays to the device."""
        return arrays

    def map_blocks(self, work: Work, x: Array, y: Array, numbers: Tensors, most: int) -> Iterator[Array]:
        """The work's result on each block of rows."""
        function, static = work
        return (function(np, static, x[rows], y[rows], 1.0, numbers) for rows in blocks(len(y), most))
