"""`read_table`: from bytes to cells, and from cells to a table."""

import re
from collections.abc import Collection, Mapping
from itertools import pairwise, zip_longest

import numpy as np
import pyarrow.compute as pc

from ..common.messages import InputError, Message
from .cells import Indices, Row, matches, shorten, spread
from .files.text import read_text
from .files.workbook import is_workbook, read_sheet
from .grid import Grid, blank_rows, gather
from .kinds import EMPTY, MARK, VALUE, kinds_of
from .layout.blocks import Layout, find_layout, is_sideways, value_columns
from .layout.rows import note_rows, overlong_rows
from .limits import MAX_COLUMNS, check_bytes
from .names import header_parts, unique_names
from .questions import Question
from .summaries.judge import find_summaries
from .table import LeftOut, Table
from .values.numbers import NUMBER, WITH_POINT

_MOST_OPTIONAL_ROWS = 200
_NOT_TABLES = {
    b"%PDF": "PDF",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"GIF8": "GIF",
    b"\x1f\x8b": "gzip",
    b"{\\rtf": "RTF",
}


@np.errstate(all="ignore")  # cells may hold 1e308 or inf, which `choose_points` refuses by name
def read_table(
    data: bytes,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    first_row: int | None = None,
    sideways: bool | None = None,
    keep_totals: bool = False,
    put_back: Collection[int] = (),
    leave_out: Collection[int] = (),
    answers: Mapping[str, str] | None = None,
    names: Mapping[int, str] | None = None,
) -> Table:
    """Read the bytes of a CSV, TSV, aligned text, xlsx, xls or ods file. What is None is worked out.

    Rows are counted from 1, as a spreadsheet shows them. `first_row` is where the data starts; `put_back` and
    `leave_out` overrule what is decided about single rows. `sideways` says that each variable is a row.
    `answers` settles questions, by their keys. `names` are for the columns of a file with no header.
    """
    _check_file(data)
    sheets: list[str] = []
    if is_workbook(data):
        grid, sheet, sheets = read_sheet(data, sheet)
        encoding = None
    else:
        grid, encoding = read_text(data, encoding)
        sheet = None
    sideways = is_sideways(grid) if sideways is None else sideways
    if sideways:
        if grid.height >= MAX_COLUMNS // 2:
            raise InputError("The file has too many rows for each to be a variable.")
        rows = [row for row in map(grid.row, range(grid.height)) if sum(map(bool, row)) > 1]
        grid = gather(([*row] for row in zip_longest(*rows, fillvalue="")), grid.separator)

    table, overlong = _find_table(grid, first_row, dict(answers or {}), names or {})
    table = _choose_rows(table, overlong, keep_totals, put_back, leave_out)
    if not len(table.rows):
        raise InputError("The file holds no rows of numbers.")
    table.encoding, table.sheet, table.sheets, table.sideways = encoding, sheet, sheets, sideways
    table.last_row = int(grid.footnotes.max(initial=grid.height - 1)) + 1
    return table


def _check_file(data: bytes) -> None:
    check_bytes(len(data))
    for signature, kind in _NOT_TABLES.items():
        if data.startswith(signature):
            raise InputError(
                "This is a {kind} file, not a table, whatever its name says. Save the table as CSV or xlsx.",
                kind=kind,
            )
    if data[:200].lstrip().lower().startswith((b"<!doctype html", b"<html", b"<?xml", b"<table")):
        raise InputError(
            "This is a web page or XML, not a table file. Copy its cells and paste them instead."
        )


def _find_table(
    grid: Grid, first_row: int | None, answers: dict[str, str], given: Mapping[int, str]
) -> tuple[Table, Indices]:
    """The table without its notes and blank rows, and the numbers of its overlong rows."""
    layout = find_layout(grid, first_row, answers.get("tables"))
    _check_decimal_commas(grid, layout)
    header, width = _header_and_width(grid, layout)
    body = [column.between(layout.start, layout.end) for column in grid.columns]
    kinds = layout.kinds[:, :width]
    numeric = value_columns(kinds) | ((kinds == VALUE).any(axis=0) & (kinds <= VALUE).all(axis=0))
    overlong = overlong_rows(body, width, numeric[-1])
    for index in np.flatnonzero((kinds <= MARK).all(axis=0)):  # the sample may have missed its few values
        cells = body[index].text
        numeric[index] = len(cells) > len(kinds) and (kinds_of(pc.unique(cells)[:100]) == VALUE).any()
    parts = header_parts(header, width)
    # A separator at the end of every row makes no column.
    is_empty = ~numeric & (kinds == EMPTY).all(axis=0)
    while width > 1 and not parts[width - 1] and is_empty[width - 1]:
        width -= 1
    body, numeric, parts = body[:width], numeric[:width], parts[:width]
    names = unique_names(parts if header else [[given.get(at, "")] for at in range(width)])
    if numeric.sum() < 2:
        raise InputError(
            "Only one column holds numbers (“{name}”), and a fit needs two: x and y.",
            name=shorten(names[numeric.argmax()]),
        )
    rows = np.arange(layout.start + 1, layout.end + 1)
    table = Table(names, np.flatnonzero(numeric).tolist(), rows, body, parts, grid.separator, answers)
    if layout.other_tables:
        table.notes.append(
            Message(
                "The file holds more than one table. Rows {first} to {last} are read.",
                first=rows[0],
                last=rows[-1],
            )
        )
    if layout.repeat is not None:
        prompt = Message("The header stands again in row {row}. Is this one table?", row=layout.repeat + 1)
        options = {"one": Message("One table"), "apart": Message("Separate tables")}
        table.questions.append(Question("tables", prompt, options).answered_from(answers))
    if not header and not given:
        table.notes.append(Message("The file has no header, so its columns are named by letter."))
    note = Message("a note, not data")
    table = table.without((None, blank_rows(body)), (note, note_rows(body, numeric)))
    if len(grid.footnotes) and layout.end == grid.height:
        earlier = [group.rows for group in table.left_out]
        table.left_out = [LeftOut(note, np.concatenate([*earlier, grid.footnotes + 1]))]
    return table, rows[overlong]


def _choose_rows(
    table: Table, overlong: Indices, keep_totals: bool, put_back: Collection[int], leave_out: Collection[int]
) -> Table:
    summaries, questions = find_summaries(
        table, table.positions([*put_back, *leave_out]), ask=not keep_totals
    )
    shifted = (Message("more cells than the table has columns"), table.positions(overlong))
    optional = [*summaries, shifted]
    listed = np.unique(np.concatenate([rows for _, rows in optional]))[:_MOST_OPTIONAL_ROWS]
    columns = [column.take(listed).to_pylist() for column in table.columns[:8]]
    table.optional_rows = {int(row): cells for row, *cells in zip(table.rows[listed], *columns, strict=True)}
    table.totals = sum(len(rows) for _, rows in summaries)
    table.questions += questions
    set_aside = [shifted] if keep_totals else optional
    return table.without(
        (Message("left out by you"), table.positions(leave_out)),
        *((reason, np.setdiff1d(rows, table.positions(put_back))) for reason, rows in set_aside),
    )


def _check_decimal_commas(grid: Grid, layout: Layout) -> None:
    """One name above rows like 1,5 is either one column with decimal commas, or a title above two."""
    if layout.header or layout.start != 1 or grid.separator != "," or len(name := grid.row(0)) != 1:
        return
    has_values = (layout.kinds == VALUE).any(axis=1)
    rows = [",".join(layout.sample.row(row)) for row in np.flatnonzero(has_values).tolist()]
    are_numbers = all(re.fullmatch(r"-?\d+(,\d+)?", row) for row in rows)
    if are_numbers and "," in "".join(rows) and "#" not in name[0]:
        raise InputError(
            "Only one column is named, so {example} looks like one number. A fit needs two columns. "
            "If these are two, write both names above them.",
            example=shorten(rows[0]),
        )


def _header_and_width(grid: Grid, layout: Layout) -> tuple[list[Row], int]:
    """As many columns as the header has cells or, if that is more, as nearly all rows have."""
    header = [grid.row(row) for row in layout.header]
    has_values = (layout.kinds == VALUE).any(axis=1)
    lengths = np.minimum(layout.sample.lengths[has_values], len(grid.columns))
    usual = int(np.bincount(lengths, minlength=2)[1:].argmax()) + 1
    named = max(map(len, header), default=0)
    if not header or usual <= named or (layout.kinds[has_values, named] != EMPTY).mean() <= 0.5:
        return header, named or usual
    if usual == named + 1 and _has_row_names(layout.sample):
        return [["", *row] for row in header], usual
    if grid.separator == "," and _may_split_numbers(layout.sample.take(np.flatnonzero(has_values))):
        raise InputError(
            "Row {row} has more cells than the header has names, and so do most rows. "
            "If numbers contain commas, save the file with semicolons or quotation marks.",
            row=layout.start + int((layout.sample.lengths > named).argmax()) + 1,
        )
    return header, usual if (lengths >= usual).mean() > 0.9 else named


def _has_row_names(sample: Grid) -> bool:
    """R and pandas print a name or number before each row, and no name above them."""
    cells = sample.columns[0].text[:20]
    first = [cell.strip() for cell in cells.to_pylist() if cell.strip()]
    counts_up = any(first == [str(start + row) for row in range(len(first))] for start in (0, 1))
    return (counts_up and sample.separator in (",", " ")) or not (kinds_of(cells) == VALUE).any()


def _may_split_numbers(sample: Grid) -> bool:
    """Whether two neighbouring columns may be the halves of numbers such as 1,5 or 1,234.5."""
    texts = [column.take(spread(sample.height, 50)) for column in sample.columns]
    form = WITH_POINT if any(matches(text, r"-?\d*\.\d+").any() for text in texts) else NUMBER
    joined = (pc.binary_join_element_wise(*pair, ",") for pair in pairwise(texts))
    return any(matches(cells, rf"\W*(?:{form})").mean() > 0.5 for cells in joined)
