"""Points moved, added and removed by hand.

Edits are kept as a list of steps on top of the chosen data: ["move", row, x, y], ["add", x, y] and
["remove", row]. Undo drops the last step, and a link need not carry the points themselves.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ..engine import TIME_UNITS, InputError
from ..settings.data import Edit
from .dataset import Dataset

if TYPE_CHECKING:
    from ..engine import tables


def edited(dataset: Dataset, edits: list[Edit]) -> Dataset:
    if not edits or dataset.x.ndim > 1:
        return dataset
    points = np.column_stack([dataset.x, dataset.y])
    for action, *arguments in edits:
        if action == "add":
            points = np.vstack([points, arguments])
        elif arguments[0] >= len(points):
            raise InputError(
                "An edit refers to point {row}, which this data does not have.", row=arguments[0] + 1
            )
        elif action == "move":
            points[arguments[0]] = arguments[1:]
        else:
            points = np.delete(points, arguments[0], axis=0)
    return replace(dataset, x=points[:, 0].copy(), y=points[:, 1].copy(), edited=True)


def by_row(
    edits: list[Edit], points: "tables.Points", columns: list[int], next_row: int
) -> "tables.Corrections":
    """The same edits as values of the file's rows, in these columns. New rows start at `next_row`."""
    rows, axes = points.rows, [*points.x_axes, points.y_axis]

    def cells(point: list[float]) -> dict[int, float]:
        return {
            column: axis.origin + value * TIME_UNITS[axis.unit] if axis else float(value)
            for column, axis, value in zip(columns, axes, point, strict=True)
        }

    placed: dict[int, dict[int, float] | None] = {}
    for action, *arguments in edits:
        if action == "add":
            placed[next_row] = cells(arguments)
            rows, next_row = np.append(rows, next_row), next_row + 1
        elif action == "move":
            placed[int(rows[arguments[0]])] = cells(arguments[1:])
        else:
            placed[int(rows[arguments[0]])] = None
            rows = np.delete(rows, arguments[0])
    return placed


def rows_after(edits: list[Edit], rows: NDArray[np.intp], n: int) -> NDArray[np.intp]:
    """Where these of n rows stand after the edits, together with every row that was moved or added."""
    for action, *arguments in edits:
        if action == "add":
            rows, n = np.append(rows, n), n + 1
        elif action == "move":
            rows = np.union1d(rows, arguments[:1])
        else:
            rows = rows[rows != arguments[0]]
            rows, n = rows - (rows > arguments[0]), n - 1
    return rows
