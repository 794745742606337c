"""Named columns, with an account of every row that is set aside."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from ..messages import InputError, Message
from ..time_axis import DAY
from .cells import HEAD_ROWS, Cells, Floats, Indices, tidy
from .columns import Column, ColumnReader
from .numbers import read_numbers
from .questions import AmbiguityError


@dataclass(frozen=True)
class LeftOut:
    reason: Message
    rows: Indices  # numbered as a spreadsheet would show the file, from 1


@dataclass
class Table:
    names: list[str]
    numeric: list[int]  # the columns that hold numbers, dates or times
    rows: Indices  # each row's number in the file
    left_out: list[LeftOut]  # rows under the header that are in no column: totals, notes, overlong rows
    totals: int  # how many rows are labelled as totals, whether left out or kept
    notes: list[Message]
    _cells: list[Cells]
    _rest: list[Any]  # see Grid.rest
    _decimal: str
    _header: list[list[str]]
    separator: str | None
    _answers: Mapping[str, str]
    encoding: str | None = None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    sideways: bool = False
    _columns: dict[int, Column] = field(default_factory=dict)

    def index(self, column: int | str) -> int:
        """A column's position, from its position, its name, or one of its header cells if that is unique."""
        if not isinstance(column, str):
            found = [column] if 0 <= column < len(self.names) else []
        elif column in self.names:
            found = [self.names.index(column)]
        else:
            found = [index for index, cells in enumerate(self._header) if column in cells]
        if len(found) != 1:
            raise InputError("The table has no single column “{name}”.", name=column)
        return found[0]

    def column(self, column: int | str) -> Floats:
        """The values, NaN where missing. Dates are days since 1970, and times of day are parts of a day."""
        read = self.settled(column)
        return read.values if read.kind == "number" else read.values / DAY

    def settled(self, column: int | str) -> Column:
        """Like `read`, but refuses a column that could still be read in two ways."""
        read = self.read(column)
        for question in read.questions:
            if question.answer is None:
                raise AmbiguityError(question)
        return read

    def read(self, column: int | str) -> Column:
        """Columns are converted when first asked for, so a wide table costs no more than a narrow one."""
        index = self.index(column)
        if index not in self._columns:
            cells, values = self._cells[index], []
            if self._rest and self._rest[index].type == pa.string():
                cells = pa.chunked_array(cells.chunks + self._rest[index].chunks)
            elif self._rest:
                values = [_values_of(chunk) for chunk in self._rest[index].chunks]
            self._columns[index] = self._reader(index, cells).read(values)
            self._columns[index].values.flags.writeable = False
        return self._columns[index]

    def sample(self, index: int) -> Column:
        """A column's first rows alone."""
        return self._reader(index, self._cells[index][:HEAD_ROWS]).read()

    def cells(self, index: int, positions: ArrayLike) -> Cells:
        """The text of a column's cells at these rising positions, in an Arrow array."""
        written, at = self._cells[index], np.asarray(positions, np.intp)
        if not self._rest:
            return written.take(at)
        later = self._rest[index].take(at[at >= len(written)] - len(written))
        if later.type != pa.string():
            later = pc.replace_substring(later.cast(pa.string()), ".", self._decimal).fill_null("")
        return pa.chunked_array(written.take(at[at < len(written)]).chunks + later.chunks, pa.string())

    def _reader(self, index: int, cells: Cells) -> ColumnReader:
        return ColumnReader(
            cells, self.names[index], index, self._answers, self.separator, lambda: self._marks
        )

    @cached_property
    def _marks(self) -> frozenset[str]:
        chunks = [chunk for index in self.numeric for chunk in self._cells[index][:HEAD_ROWS].chunks]
        return read_numbers(tidy(pa.concat_arrays(chunks))).proven


def _values_of(parsed: Any) -> Floats:
    """Numbers as they are, dates as seconds since 1970, and gaps as NaN."""
    if parsed.type != pa.float64():
        parsed = parsed.cast(pa.timestamp("s")).cast(pa.int64())
    return np.asarray(parsed.to_numpy(zero_copy_only=False), float)
