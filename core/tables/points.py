"""From a table to the points of a fit: choose columns, keep the usable rows, explain the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.messages import InputError, Message
from ..common.time_axis import TIME_UNITS, TimeAxis
from .cells import Floats, Indices, Mask, shorten
from .kinds import MARK, kinds_of
from .table import LeftOut, Table
from .values.columns import Column

LARGEST_VALUE = 1e150  # float64 ends near 1.8e308, and millions of squares are summed


@dataclass(frozen=True)
class Points:
    x: Floats  # (n,) for one column, (n, k) for several
    y: Floats
    rows: Indices  # each point's row in the file
    x_names: list[str]
    y_name: str
    x_axes: list[TimeAxis | None]  # for each x column of dates or times, what its numbers count
    y_axis: TimeAxis | None
    left_out: list[LeftOut]
    x_conventions: list[dict[str, str]]  # how each x column is written: its unit, date order and so on


def choose_points(
    table: Table, x: int | str | Sequence[int | str], y: int | str, time_unit: str | None = None
) -> Points:
    """Use every row that has a value in all the chosen columns."""
    chosen = [table.index(column) for column in ([x, y] if isinstance(x, int | str) else [*x, y])]
    if len(chosen) < 2:
        raise InputError("Choose at least one x column.")
    if len(set(chosen)) < len(chosen):
        raise InputError(
            "“{name}” is chosen twice. Choose different columns.",
            name=table.names[max(chosen, key=chosen.count)],
        )
    if time_unit is not None and time_unit not in TIME_UNITS:
        raise InputError("“{unit}” is not a unit of time.", unit=time_unit)
    columns = [table.settled(index) for index in chosen]
    usable, left_out = np.ones(len(table.rows), bool), list(table.left_out)
    for index, column in zip(chosen, columns, strict=True):
        _check_size(table, index, column.values)
        missing = np.isnan(column.values)
        if missing.all():
            raise InputError("“{name}” holds no numbers.", name=table.names[index])
        left_out += _explain(table, index, missing & usable)
        usable &= ~missing
    if usable.sum() < 2:
        raise InputError("A fit needs at least two rows with a value in every chosen column.")
    kept = slice(None) if usable.all() else usable
    values, axes = zip(*(_measure(column, column.values[kept], time_unit) for column in columns), strict=True)
    *x_names, y_name = (table.names[index] for index in chosen)
    *x_axes, y_axis = axes
    x_values = values[0] if len(values) == 2 else np.column_stack(values[:-1])
    conventions = [column.inquiry.conventions for column in columns[:-1]]
    rows = table.rows[kept]
    return Points(x_values, values[-1], rows, x_names, y_name, x_axes, y_axis, left_out, conventions)


def _measure(column: Column, values: Floats, unit: str | None) -> tuple[Floats, TimeAxis | None]:
    if column.kind == "number":
        return values, None
    axis = TimeAxis.spanning(values, column.kind == "date", unit)
    return axis.to_x(values), axis


def _check_size(table: Table, index: int, values: Floats) -> None:
    too_large = np.abs(values) > LARGEST_VALUE
    if too_large.any():
        at = int(too_large.argmax())
        where = {
            "name": table.names[index],
            "row": table.rows[at],
            "cell": shorten(table.cells(index, [at])[0].as_py()),
        }
        if np.isinf(values[at]):
            raise InputError(
                "“{name}” is infinite in row {row} ({cell}). Correct or empty that cell.", **where
            )
        raise InputError(
            "“{name}” is so large in row {row} ({cell}) that its square overflows. Use a larger unit.",
            **where,
        )


def _explain(table: Table, index: int, missing: Mask) -> list[LeftOut]:
    if not missing.any():
        return []
    name, cells, rows = table.names[index], table.cells(index, np.flatnonzero(missing)), table.rows[missing]
    written = kinds_of(cells) > MARK
    example = shorten(cells[int(written.argmax())].as_py())
    groups = [
        LeftOut(Message("no value for “{name}”", name=name), rows[~written]),
        LeftOut(
            Message("no usable value for “{name}”, such as “{cell}”", name=name, cell=example), rows[written]
        ),
    ]
    return [group for group in groups if len(group.rows)]
