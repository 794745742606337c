"""All the cells of a file or a sheet, held by column."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .cells import Cells, Indices, Mask, Row, empty_rows, matches, take
from .limits import check_shape

_BATCH_ROWS = 1000


@dataclass(frozen=True)
class GridColumn:
    text: Cells  # chunked
    # In a long, regular file, plain numbers and dates are parsed as they are split. They follow the text.
    parsed: Any = None
    decimal: str = "."  # the mark that those numbers were written with

    def __len__(self) -> int:
        return len(self.text) + (0 if self.parsed is None else len(self.parsed))

    def take(self, positions: Indices) -> Cells:
        """The text of the cells at rising positions."""
        cut = int(np.searchsorted(positions, len(self.text)))
        written = take(self.text, positions[:cut])
        if cut == len(positions):
            return written
        later = take(self.parsed, positions[cut:] - len(self.text)).cast(pa.string())
        return pa.concat_arrays([written, pc.replace_substring(later, ".", self.decimal).fill_null("")])

    def between(self, start: int, end: int) -> "GridColumn":
        first, last = (max(row - len(self.text), 0) for row in (start, end))
        parsed = None if self.parsed is None else self.parsed[first:last]
        return GridColumn(self.text[start:end], parsed, self.decimal)

    def filter(self, keep: Mask) -> "GridColumn":
        parsed = None if self.parsed is None else self.parsed.filter(keep[len(self.text) :])
        return GridColumn(self.text.filter(keep[: len(self.text)]), parsed, self.decimal)


@dataclass(frozen=True)
class Grid:
    columns: list[GridColumn]  # short rows are padded with empty cells
    lengths: NDArray[np.int16]  # how many cells each row was written with
    separator: str | None = None  # None for a workbook
    # The rows of notes that end a file whose values are parsed. They are in no column.
    footnotes: Indices = field(default_factory=lambda: np.zeros(0, np.intp))

    @property
    def height(self) -> int:
        return len(self.lengths)

    def row(self, index: int) -> Row:
        return [column.text[index].as_py().strip() for column in self.columns[: self.lengths[index]]]

    def take(self, rows: Indices) -> "Grid":
        columns = [GridColumn(pa.chunked_array([column.take(rows)])) for column in self.columns]
        return Grid(columns, self.lengths[rows], self.separator)


def gather(rows: Iterable[Row], separator: str | None = None) -> Grid:
    """Collect rows of any lengths into a grid."""
    rest, batches, cells = iter(rows), [], 0
    while batch := list(islice(rest, _BATCH_ROWS)):
        batches.append(pa.array(batch, pa.list_(pa.string())))
        cells += len(batches[-1].values)
        check_shape(_BATCH_ROWS * (len(batches) - 1), max(map(len, batch)), cells=cells)
    lists = pa.chunked_array(batches, pa.list_(pa.string()))
    lengths = np.asarray(pc.list_value_length(lists)).astype(np.int16)
    longest = np.sort(np.append(lengths, [0, 0]))[-2:]
    # One very long row must not widen all the others.
    width = int(min(longest[1], 2 * longest[0] + 20))
    check_shape(len(lengths), width)
    starts = np.cumsum(lengths) - lengths
    flat = pa.concat_arrays([*(batch.values for batch in batches), pa.array([""])])
    columns = [flat.take(np.where(lengths > index, starts + index, cells)) for index in range(width)]
    return Grid([GridColumn(pa.chunked_array([column])) for column in columns], lengths, separator)


def blank_rows(columns: list[GridColumn]) -> Indices:
    """Rows with nothing in these columns. A row among the parsed ones is never blank."""
    height = min(len(column.text) for column in columns)
    rows = empty_rows(columns[0].text[:height])
    for column in columns[1:]:
        rows = rows[matches(column.take(rows), r"\s*")] if len(rows) else rows
    return rows


def close_gaps(grid: Grid) -> Grid:
    """People line columns up with extra tabs. That shows in full rows of unequal lengths.

    A spreadsheet writes rows of one length, and there two tabs are an empty cell.
    """
    is_even = (grid.lengths[grid.lengths > 1] == grid.lengths.max(initial=0)).all()
    if grid.separator != "\t" or is_even or any(column.parsed is not None for column in grid.columns):
        return grid
    texts = [column.text for column in grid.columns]
    filled = np.column_stack([~matches(text, r"\s*") for text in texts])
    counts, ends = filled.sum(axis=1), len(texts) - filled[:, ::-1].argmax(axis=1)
    width = counts.max()
    full = counts == width
    if full.sum() <= (counts > 1).sum() / 2 or not (np.ptp(ends[full]) and np.ptp(grid.lengths[full])):
        return grid
    sources = np.where(full[:, None], np.argsort(~filled, axis=1, kind="stable"), np.arange(len(texts)))
    columns = [GridColumn(pc.choose(source, *texts)) for source in sources.T]
    return replace(grid, columns=columns, lengths=np.where(full, width, grid.lengths).astype(np.int16))
