"""Find the table among the cells: which rows name the columns, and where the data starts and ends."""

import re
from dataclasses import dataclass, field

import numpy as np

from ..messages import InputError
from .cells import Grid, Mask, Row
from .kinds import EMPTY, TEXT, VALUE, Kinds, kinds_by_row

_SHORT_PREAMBLE = 10  # "Samples, 200" and the like may hold numbers, but there are only a few such rows


@dataclass
class Layout:
    header: list[int] = field(default_factory=list)
    data: list[int] = field(default_factory=list)  # those rows of the head that hold values
    start: int = 0
    end: int | None = None  # set when another table follows
    other_tables: bool = False


def is_sideways(grid: Grid) -> bool:
    """As in a textbook: a few long rows, each a name and then its values."""
    kinds = kinds_by_row(grid.head) if grid.height <= 8 else np.zeros((0, 0), np.int8)
    kinds = kinds[(kinds != EMPTY).sum(axis=1) > 1]
    return bool(
        2 <= len(kinds) < kinds.shape[1] - 1
        and (kinds[:, 0] == TEXT).all()
        and (kinds[:, 1:] != TEXT).all()
        and (kinds[0, 1:] == VALUE).all()
    )


def value_columns(kinds: Kinds) -> Mask:
    """The columns that hold more values than words, judged on the largest run of rows with values."""
    values = (kinds == VALUE).sum(axis=1)
    if not values.any():
        raise InputError("The file holds no numbers.")
    run = np.cumsum((values == 0) & ((kinds == TEXT).sum(axis=1) > 1))
    rows = kinds[(run == np.bincount(run, weights=values).argmax()) & (values > 0)]
    return np.asarray((rows == VALUE).sum(axis=0) >= np.maximum((rows == TEXT).sum(axis=0), 1))


def find_layout(head: list[Row], kinds: Kinds, first_row: int | None) -> Layout:
    """`first_row` is the row of the file, counted from 1, at which the user says that the data starts."""
    numeric = value_columns(kinds)
    if first_row is not None:
        if not 1 <= first_row <= len(head):
            raise InputError(
                "The data cannot start at row {row}: choose 1 to {last}.", row=first_row, last=len(head)
            )
        above = [row for row in range(first_row - 1) if (kinds[row] != EMPTY).any()]
        return Layout(header=above[-1:], start=first_row - 1)
    tables = [table for table in _tables(head, kinds, numeric) if table.data]
    if not tables:
        raise InputError("The file holds no column of numbers.")
    table = max(tables, key=lambda table: (kinds[table.data] == VALUE).sum())
    later = tables[tables.index(table) + 1 :]
    if later:
        table.end = table.data[-1] + 1
    table.other_tables = bool(later) or any(other.header for other in tables if other is not table)
    _widen_header(table, head, kinds, numeric)
    table.start = table.header[-1] + 1 if table.header else table.data[0]
    while re.fullmatch(r"[-=:+\s]*", "".join(head[table.start])):  # a rule under the header
        table.start += 1
    return table


def _tables(head: list[Row], kinds: Kinds, numeric: Mask) -> list[Layout]:
    """Cut the rows into tables. A heading is a row with words where the rows of data have values."""
    words, values = ((kinds[:, numeric] == kind).sum(axis=1) for kind in (TEXT, VALUE))
    filled = (kinds != EMPTY).sum(axis=1)
    headings = ((words > values) & (filled > 1) & (kinds[:, 1:] == TEXT).any(axis=1)).tolist()
    holds_data = (values >= np.maximum(words, 1)).tolist()
    tables, after_gap = [Layout()], False
    for row, cells in enumerate(head):
        table = tables[-1]
        if headings[row] and not table.data:
            table.header = [*table.header, row] if table.header[-1:] == [row - 1] else [row]
        elif headings[row]:
            repeated = any(cells == head[earlier] for earlier in table.header)
            few = len(table.data) <= _SHORT_PREAMBLE
            sparse = few and (values[table.data] < max(2, numeric.sum() // 2)).all()
            if not repeated and (after_gap or sparse or (few and not table.header)):
                tables.append(Layout(header=[row]))
        elif holds_data[row] and not (cells[0].startswith("#") and kinds[row, 0] == TEXT and not table.data):
            table.data.append(row)
            after_gap = False
        elif not filled[row]:
            after_gap = True
    return tables


def _widen_header(table: Layout, head: list[Row], kinds: Kinds, numeric: Mask) -> None:
    """Take in header rows that do not look like one (years, a lone unit), and drop notes that do."""
    first = table.data[0]
    named = bool(table.header) and (kinds[table.header[-1], numeric] != EMPTY).all()
    has_words = not table.header and (kinds[first, numeric] == TEXT).any()
    values = [head[first][column] for column in np.flatnonzero(kinds[first] == VALUE)]
    column_numbers = len(values) > 1 and all(re.fullmatch(r"\(\d+\)", value.strip()) for value in values)
    labels = not named and _are_labels(values, corner=kinds[first, 0])
    if len(table.data) > 1 and (has_words or column_numbers or labels):
        table.header = [*table.header, first] if table.header[-1:] == [first - 1] else [first]
        table.data.pop(0)
    if not table.header:
        return

    def is_partial_heading(row: int) -> bool:
        return row >= 0 and (kinds[row, 1:][numeric[1:]] == TEXT).any() and not (kinds[row] == VALUE).any()

    while is_partial_heading(table.header[0] - 1):
        table.header.insert(0, table.header[0] - 1)
    while table.header[-1] + 1 < table.data[0] and is_partial_heading(table.header[-1] + 1):
        table.header.append(table.header[-1] + 1)
    widest = max((kinds[table.header] != EMPTY).sum(axis=1))
    while len(table.header) > 1 and _is_note(head[table.header[0]], widest):
        table.header.pop(0)


def _are_labels(values: list[str], corner: int) -> bool:
    """Years or months across the top, or the 0, 1, 2 that pandas writes after an empty corner."""
    if len(values) < (2 if corner != VALUE else 4):
        return False
    if corner == EMPTY and values == [str(number) for number in range(len(values))]:
        return True
    if all(re.fullmatch(r"(1[89]|20)\d\d ?年?", value.strip()) for value in values):
        steps = np.diff([int(value.strip()[:4]) for value in values])
        return bool((steps > 0).all() or (steps < 0).all())
    return len(values) > 2 and all(re.search(r"\d[-/年Qq].*\d", value) for value in values)


def _is_note(row: Row, width: int) -> bool:
    """A comment, or a detail such as "Author, Ann", right above the header."""
    filled = [index for index, cell in enumerate(row) if cell.strip()]
    return row[0].startswith("#") or row[0].rstrip().endswith((":", "：")) or (filled == [0, 1] and width > 2)
