"""Changes by hand, laid over a table that has been read.

They are kept by the file's row and column, so they hold under any choice of rows and columns. The layout and
the summaries were judged on the file as it came, and a corrected cell does not unsettle them.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from ..common.messages import Message
from ..common.time_axis import DAY, TimeAxis
from .cells import Cells, strings
from .grid import GridColumn
from .kinds import TEXT, VALUE, kinds_by_column
from .names import unique_names
from .table import Table
from .typed import write_value
from .values.columns import Column

# By row, then by column. Text is read like the file's own, and a number is a value as `Column` holds it.
# None deletes a row, and a row beyond the file's last is added.
Corrections = Mapping[int, Mapping[int, str | float] | None]
NAMES_ROW = 0


def merged(*layers: Corrections) -> Corrections:
    """A later cell replaces an earlier one. A deleted row stays deleted."""
    rows: dict[int, Mapping[int, str | float] | None] = {}
    for layer in layers:
        for row, cells in layer.items():
            earlier = rows.get(row, {})
            rows[row] = None if cells is None or earlier is None else {**earlier, **cells}
    return rows


def correct(table: Table, corrections: Corrections, leave_out: Collection[int] = ()) -> Table:
    """Corrections to rows that the table leaves out have no effect. `leave_out` is for the added rows."""
    added = sorted(row for row, cells in corrections.items() if row > table.last_row and cells)
    rows = np.append(table.rows, np.array(added, np.intp))
    present = {NAMES_ROW, *rows[np.isin(rows, [*corrections])].tolist()}
    texts: dict[int, dict[int, str]] = {}
    values: dict[int, dict[int, float]] = {}
    for row in present:
        for index, cell in (corrections.get(row) or {}).items():
            if isinstance(cell, str) and row != NAMES_ROW:
                cell = _settled_by_size(cell, table, index)
            if isinstance(cell, str):
                texts.setdefault(index, {})[row] = cell
            else:
                values.setdefault(index, {})[row] = cell
    more = max(max([*texts, *values], default=0) + 1 - len(table.names), 0)
    names = [*table.names, *[""] * more]
    columns = [*table.columns, *(GridColumn(pa.chunked_array([[""] * len(table.rows)])) for _ in range(more))]
    columns = [_lengthened(column, len(added)) for column in columns]
    numeric = set(table.numeric)
    for index, typed in texts.items():
        names[index] = " ".join(typed.pop(NAMES_ROW, names[index]).split())
        if typed:
            cells = zip(rows.tolist(), columns[index].take(np.arange(len(rows))).to_pylist(), strict=True)
            columns[index] = GridColumn(pa.chunked_array([[typed.get(row, cell) for row, cell in cells]]))
            kinds = kinds_by_column([columns[index].text])
            if (kinds == VALUE).sum() >= max((kinds == TEXT).sum(), 1):
                numeric.add(index)
    parts: dict[str, Any] = {each.name: getattr(table, each.name) for each in fields(table) if each.init}
    parts |= {
        "names": unique_names([[name] for name in names]),
        "numeric": sorted(numeric),
        "rows": rows,
        "columns": columns,
        "header": table.header + [[]] * more,
    }
    corrected = _Corrected(**parts, original=table, values=values)
    deleted = [row for row, cells in corrections.items() if cells is None]
    return corrected.without(
        (Message("left out by you"), corrected.positions(leave_out)),
        (Message("deleted by you"), corrected.positions(deleted)),
    )


def _settled_by_size(typed: str, table: Table, index: int) -> str | float:
    """People type 1.125 among decimal commas, and the other way round. Its size tells the meaning."""
    parts = re.fullmatch(r"\s*(-?[1-9]\d{0,2})([.,])(\d{3})\s*", typed)
    if not parts or index not in table.numeric:
        return typed
    read, other_mark = table.read(index), "comma" if parts[2] == "." else "point"
    is_open = any(question.answer is None for question in read.questions)
    if is_open or read.inquiry.conventions.get("decimal") != other_mark:
        return typed
    fraction, usual = float(f"{parts[1]}.{parts[3]}"), np.nanmedian(np.abs(read.values))
    return fraction if usual < 30 * abs(fraction) else float(parts[1] + parts[3])


def _lengthened(column: GridColumn, more: int) -> GridColumn:
    if column.parsed is None:
        return GridColumn(pa.chunked_array([*column.text.chunks, strings([""] * more)]))
    gaps = pa.nulls(more, column.parsed.type)
    return replace(column, parsed=pa.chunked_array([*column.parsed.chunks, gaps]))


@dataclass(kw_only=True)
class _Corrected(Table):
    original: Table
    # By column, then by row. They are never read from text, so they cannot sway how their column is read.
    values: Mapping[int, Mapping[int, float]]

    def read(self, column: int | str) -> Column:
        index = self.index(column)
        if index not in self._read:
            self.answers = {**self._settled_by_the_file(index), **self.answers}
            read = super().read(index)
            if given := self.values.get(index):
                values, positions = read.values.copy(), self.positions(given)
                values[positions] = [given[row] for row in self.rows[positions].tolist()]
                values.flags.writeable = False
                self._read[index] = replace(read, values=values)
        return self._read[index]

    def cells(self, index: int, positions: ArrayLike) -> Cells:
        cells = super().cells(index, positions)
        if not (given := self.values.get(index)):
            return cells
        rows = zip(self.rows[np.asarray(positions, np.intp)].tolist(), cells.to_pylist(), strict=True)
        return strings(
            [_written(given[row], self.read(index)) if row in given else cell for row, cell in rows]
        )

    def _settled_by_the_file(self, index: int) -> dict[str, str]:
        """The cell that showed the day to come first may be the very one that was corrected."""
        if index not in self.original.numeric:
            return {}
        read = self.original.read(index)
        answers = {f"{topic}:{index}": option for topic, option in read.inquiry.conventions.items()}
        unsettled = {question.key for question in read.questions if question.answer is None}
        return {key: option for key, option in answers.items() if key not in unsettled}


def _written(value: float, column: Column) -> str:
    """In a form that the column would read, since it may be taken as the start of a typed cell."""
    conventions = column.inquiry.conventions
    if column.kind == "number":
        text = write_value(value).replace(".", "," if conventions.get("decimal") == "comma" else ".")
        return f"{text} {conventions.get('unit', '')}".strip()
    if column.kind == "clock" and conventions.get("wrap") == "after":
        value = (value - 3600) % (DAY / 2) + 3600 if "dial" in conventions else value % DAY
    return write_value(value, TimeAxis(0, "second", column.kind == "date"))
