"""Types and small tools that the whole engine shares."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from .messages import InputError

Array: TypeAlias = NDArray[np.float64]
# Code written once for both backends takes `xp`, which is numpy or tf.experimental.numpy, and its tensors.
Namespace: TypeAlias = Any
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


def choose(options: Mapping[str, T], name: str) -> T:
    if name not in options:
        raise InputError("“{name}” is not one of: {options}.", name=name, options=", ".join(options))
    return options[name]


def as_numbers(values: object, name: str) -> Array:
    """Convert to float64, without a copy where the values already are."""
    try:
        array = np.asarray(values)
        # NumPy would silently drop a mask, an imaginary part or the unit of a date.
        if array.dtype.kind in "cmM" or np.ma.is_masked(values):
            raise TypeError
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError("{name} must hold only real numbers, in rows of equal length.", name=name) from None


def whole_number(value: object, name: str, least: int, most: int) -> int:
    if not isinstance(value, int | np.integer) or not least <= value <= most:
        raise InputError(
            "{name} must be a whole number from {least} to {most}, not {value}.",
            name=name,
            least=least,
            most=most,
            value=value,
        )
    return int(value)


def positive_number(value: object, name: str, *, or_zero: bool = False) -> float:
    if isinstance(value, int | float | np.integer | np.floating):
        number = float(value)
        if 0 < number < np.inf or (or_zero and number == 0):
            return number
    raise InputError("{name} must be a positive number, not {value}.", name=name, value=value)
