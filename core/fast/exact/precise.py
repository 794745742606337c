"""Small matrices in 100-digit decimals, so that solving and changing basis lose nothing."""

from collections.abc import Callable
from decimal import Context, Decimal, localcontext
from functools import wraps
from typing import Any, ParamSpec, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...common.arrays import Array

Precise: TypeAlias = NDArray[Any]
P = ParamSpec("P")
T = TypeVar("T")

_CONTEXT = Context(prec=100)
_FLOAT_CONTEXT = Context(prec=28)  # ample for a float64, and four times quicker for a square root
_to_decimal = np.frompyfunc(Decimal, 1, 1)


def precisely(function: Callable[P, T]) -> Callable[P, T]:
    @wraps(function)
    def with_enough_digits(*args: P.args, **kwargs: P.kwargs) -> T:
        with localcontext(_CONTEXT):
            return function(*args, **kwargs)

    return with_enough_digits


def decimals(values: ArrayLike) -> Precise:
    return np.asarray(_to_decimal(np.asarray(values, dtype=np.float64)))


def floats(values: Precise) -> Array:
    return values.astype(np.float64)


def float_sqrt(value: Decimal) -> float:
    return float(value.sqrt(_FLOAT_CONTEXT))


def zeros(*shape: int) -> Precise:
    return np.full(shape, Decimal(0))


def cholesky(gram: Precise) -> Precise:
    """The upper triangle R with RᵀR = gram. A column that depends on earlier ones gets a row of zeros."""
    triangle = zeros(*gram.shape)
    for i in range(len(gram)):
        rest = gram[i, i:] - triangle[:i, i] @ triangle[:i, i:]
        if rest[0] > 0:
            triangle[i, i:] = rest / rest[0].sqrt()
    return triangle


def invert_triangle(upper: Precise) -> Precise:
    inverse = zeros(*upper.shape)
    for j in range(len(upper)):
        inverse[j, j] = 1 / upper[j, j]
        inverse[:j, j] = -(inverse[:j, :j] @ upper[:j, j]) * inverse[j, j]
    return inverse
