"""Types and small tools that the whole engine shares."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
# Code written once for both backends takes `xp`, which is numpy or tf.experimental.numpy, and its tensors.
Namespace: TypeAlias = Any
Tensors: TypeAlias = tuple[Any, ...]  # tensors, possibly nested in tuples and dicts
Tensor: TypeAlias = Any

EPSILON = float(np.finfo(np.float64).eps)

T = TypeVar("T")


class lazy(Generic[T]):
    """A property computed on first use.

    Python 3.11's cached_property has one lock for all instances, so one visitor's long computation
    would hold up every other's.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = instance.__dict__[self.compute.__name__] = self.compute(instance)
        return value


def blocks(count: int, size: int) -> Iterator[slice]:
    return (slice(first, min(first + size, count)) for first in range(0, count, size))
