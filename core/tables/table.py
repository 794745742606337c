"""Named columns, with an account of every row that is set aside."""

from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from ..common.messages import InputError, Message
from ..common.time_axis import DAY
from .cells import SAMPLE_ROWS, Cells, Floats, Indices, matches, spread, take, tidy
from .grid import GridColumn
from .questions import AmbiguityError, Inquiry, Question
from .values.columns import Column, read_column
from .values.numbers import read_numbers


@dataclass(frozen=True)
class LeftOut:
    reason: Message
    rows: Indices  # numbered as a spreadsheet would show the file, from 1


@dataclass
class Table:
    names: list[str]
    numeric: list[int]  # the columns that hold numbers, dates or times
    rows: Indices  # each row's number in the file
    columns: list[GridColumn]
    header: list[list[str]]  # each column's header cells, top to bottom
    separator: str | None
    answers: Mapping[str, str]
    # Rows under the header that are in no column: summaries, notes, overlong rows and the user's choice.
    left_out: list[LeftOut] = field(default_factory=list)
    # By number, the cells of each row that is left out unless it is put back. Long tables list the first.
    optional_rows: dict[int, list[str]] = field(default_factory=dict)
    totals: int = 0  # how many rows sum up others, whether left out or kept
    questions: list[Question] = field(default_factory=list)  # about rows; each column has its own
    notes: list[Message] = field(default_factory=list)
    encoding: str | None = None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)
    sideways: bool = False
    last_row: int = 0  # of the whole file or sheet
    _read: dict[int, Column] = field(default_factory=dict, init=False)

    @property
    def has_header(self) -> bool:
        return any(self.header)

    def index(self, column: int | str) -> int:
        """A column's position, from its position, its name, or one of its header cells if that is unique."""
        if not isinstance(column, str):
            found = [column] if 0 <= column < len(self.names) else []
        elif column in self.names:
            found = [self.names.index(column)]
        else:
            found = [index for index, cells in enumerate(self.header) if column in cells]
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
        for question in self.questions + read.questions:
            if question.answer is None:
                raise AmbiguityError(question)
        return read

    def read(self, column: int | str) -> Column:
        """Columns are converted when first asked for, so a wide table costs little more than a narrow one."""
        index = self.index(column)
        if index not in self._read:
            self._read[index] = self._convert(index, self.columns[index])
            self._read[index].values.flags.writeable = False
        return self._read[index]

    def read_together(self, indices: list[int]) -> list[Column]:
        """Long columns are converted on several cores."""
        if len(self.rows) < 100_000:
            return list(map(self.read, indices))
        with ThreadPoolExecutor(pa.cpu_count()) as threads:
            return list(threads.map(self.read, indices))

    def sample(self, index: int) -> Column:
        """A column in the rows that `spread` picks."""
        if len(rows := spread(len(self.rows))) == len(self.rows):
            return self.read(index)
        if index in self._read:
            return replace(self._read[index], values=self._read[index].values[rows])
        return self._convert(index, GridColumn(pa.chunked_array([self.cells(index, rows)])))

    def cells(self, index: int, positions: ArrayLike) -> Cells:
        """The text of a column's cells at these rising positions, in an Arrow array."""
        return self.columns[index].take(np.asarray(positions, np.intp))

    def positions(self, rows: Collection[int] | Indices) -> Indices:
        """Where the rows with these numbers are in the table."""
        return np.flatnonzero(np.isin(self.rows, [*rows])) if len(rows) else np.zeros(0, np.intp)

    def absent(self, rows: list[int]) -> list[int]:
        """Those of these row numbers that are not among the table's rows."""
        return [int(row) for row in np.setdiff1d(rows, self.rows)]

    def without(self, *groups: tuple[Message | None, Indices]) -> "Table":
        """Set the rows at these positions aside, each for the first reason given. None is not listed."""
        if not any(len(positions) for _, positions in groups):
            return self
        keep, left_out = np.ones(len(self.rows), bool), [*self.left_out]
        for reason, positions in groups:
            if reason and keep[positions].any():
                left_out.append(LeftOut(reason, self.rows[positions[keep[positions]]]))
            keep[positions] = False
        columns = [column.filter(keep) for column in self.columns]
        return replace(self, rows=self.rows[keep], columns=columns, left_out=left_out)

    @np.errstate(all="ignore")
    def _convert(self, index: int, cells: GridColumn) -> Column:
        inquiry = Inquiry(self.names[index], index, cells.text, self.separator, self.answers)
        return read_column(inquiry, cells.parsed, lambda: self._marks)

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks that some cell of the table can only be read with."""
        telling = r".*\d[.,](?:\d\d?|\d{4,}|\d{3}[.,]\d+)(?:\D.*)?|\D*(?:0?|\d{4,})[.,]\d.*"
        texts = (self.columns[index].text for index in self.numeric)
        cells = [take(text, np.flatnonzero(matches(text, telling))[:SAMPLE_ROWS]) for text in texts]
        return set(read_numbers(tidy(pa.concat_arrays(cells))).proofs)
