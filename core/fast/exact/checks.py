"""Why some data cannot be fitted, in words."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from ...common.arrays import Array
from ...common.formatting import format_number
from ...common.messages import InputError
from ...regression import Model
from ...settings import as_numbers, whole_number
from .precise import Precise, floats, invert_triangle

MAX_DEGREE = 15
MAX_COLUMNS = 100
_LARGEST = 1e150
_SMALLEST = 1e-150


def check_shapes(x: object, y: object, degree: int, intercept: bool) -> tuple[Model, Array, Array]:
    """Return the model, x as (n, columns) and y as (n,)."""
    xs, ys = as_numbers(x, "x"), as_numbers(y, "y")
    if ys.ndim == 2 and ys.shape[1] == 1:
        ys = ys[:, 0]
    if xs.ndim == 1:
        xs = xs[:, None]
    if xs.ndim != 2 or ys.ndim != 1 or xs.shape[1] == 0:
        raise InputError("x must be one or more columns of numbers, and y one column.")
    if len(xs) != len(ys):
        raise InputError("x has {x_rows} rows but y has {y_rows}.", x_rows=len(xs), y_rows=len(ys))
    if xs.shape[1] > MAX_COLUMNS:
        raise InputError("A fit can use at most {limit} x columns.", limit=MAX_COLUMNS)
    degree = whole_number(degree, "degree", 0 if intercept else 1, MAX_DEGREE)
    model = Model(xs.shape[1], degree, bool(intercept))
    if model.columns > 1 and degree > 1:
        raise InputError("A degree above 1 needs a single x column.")
    if len(ys) < model.size:
        raise InputError(
            "There is no unique fit: {size} parameters need at least {size} points, and the data has {n}.",
            size=model.size,
            n=len(ys),
        )
    return model, xs, ys


def check_range(x: Array, y: Array, names: Sequence[str]) -> tuple[list[float], list[float]]:
    """Return the least and the greatest of each x column and of y."""
    low, high = [*x.min(axis=0).tolist(), float(y.min())], [*x.max(axis=0).tolist(), float(y.max())]
    for j, (name, least, most) in enumerate(zip([*names, "y"], low, high, strict=True)):
        if not -np.inf < least <= most < np.inf:
            row = int(np.argmin(np.isfinite(x[:, j] if j < len(names) else y))) + 1
            raise InputError("{name} has a missing or infinite value in row {row}.", name=name, row=row)
        if max(-least, most) > _LARGEST:
            raise InputError(
                "{name} has values beyond {limit}, whose squares overflow. Use larger units.",
                name=name,
                limit=format_number(_LARGEST),
            )
        if 0 < max(-least, most) < _SMALLEST:
            raise InputError(
                "{name} has values so small that their squares vanish. Use smaller units.", name=name
            )
    return low, high


def refuse_dependence(model: Model, x: Array, names: Sequence[str], term: int, triangle: Precise) -> NoReturn:
    """Explain why a term adds nothing to those before it."""
    column = term - model.intercept if model.columns > 1 else 0
    name, values = names[column], np.unique(x[:, column])
    if len(values) == 1 and (model.intercept or values[0] == 0):
        raise InputError(
            "There is no unique fit: {name} is {value} in every row, so its slope could be anything.",
            name=name,
            value=format_number(values[0]),
        )
    if model.columns > 1:
        weights = floats(invert_triangle(triangle[:term, :term]) @ triangle[:term, term])
        shares = np.abs(weights[model.intercept :])
        others = [names[j] for j in range(column) if shares[j] > 1e-8 * shares.max()]
        raise InputError(
            "There is no unique fit: {name} can be worked out from {others}. Leave one of them out.",
            name=name,
            others=", ".join(others),
        )
    distinct = len(values) if model.intercept else np.count_nonzero(values)
    if distinct < model.size:
        raise InputError(
            "There is no unique fit: degree {degree} needs {size} distinct values of {name}, and the data "
            "has {distinct}. Lower the degree.",
            degree=model.degree,
            size=model.size,
            name=name,
            distinct=distinct,
        )
    raise InputError(
        "Most values of {name} lie too close together, for their range, to settle a curve of degree "
        "{degree}. Use degree {highest} or less.",
        name=name,
        degree=model.degree,
        highest=term - model.intercept,
    )
