"""`read_table`: from bytes to cells, and from cells to a table."""

import re
from collections.abc import Mapping
from itertools import zip_longest

import numpy as np

from ..messages import InputError, Message
from .cells import HEAD_ROWS, Cells, Grid, Indices, Mask, gather, matches, shorten
from .kinds import EMPTY, MARK, VALUE, kinds_by_column, kinds_of
from .layout import Layout, find_layout, is_sideways, value_columns
from .limits import check_bytes
from .names import header_parts, unique_names
from .rows import blank_rows, note_rows, overlong_rows, total_rows
from .table import LeftOut, Table
from .text import read_text
from .workbook import is_workbook, read_sheet

_NOT_TABLES = {
    b"%PDF": "PDF",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"GIF8": "GIF",
    b"\x1f\x8b": "gzip",
    b"{\\rtf": "RTF",
}


def read_table(
    data: bytes,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    first_row: int | None = None,
    sideways: bool | None = None,
    keep_totals: bool = False,
    answers: Mapping[str, str] | None = None,
) -> Table:
    """Read the bytes of a CSV, TSV, aligned text, xlsx or xls file. What is None is worked out from the file.

    `first_row` is where the data starts, counted from 1. `sideways` says that each variable is a row.
    `answers` settles the columns' questions, by their keys.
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
        if grid.height >= HEAD_ROWS:
            raise InputError("The file has too many rows for each to be a variable.")
        rows = [row for row in map(grid.row, range(grid.height)) if sum(map(bool, row)) > 1]
        grid = gather(map(list, zip_longest(*rows)), grid.separator)

    table = _find_table(grid, first_row, keep_totals, dict(answers or {}))
    table.encoding, table.sheet, table.sheets, table.sideways = encoding, sheet, sheets, sideways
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


def _find_table(grid: Grid, first_row: int | None, keep_totals: bool, answers: dict[str, str]) -> Table:
    kinds = kinds_by_column([column[: len(grid.head)] for column in grid.columns])
    if (kinds == EMPTY).all():
        raise InputError("The file is empty.")
    layout = find_layout(grid.head, kinds, first_row)
    _check_decimal_commas(grid, layout)
    header = [grid.head[row] for row in layout.header]
    body = [column[layout.start : layout.end] for column in grid.columns]
    kinds = kinds[layout.start : layout.end]
    width = _width(grid, layout)
    if header and width < len(body) and _has_row_names(body, width):
        header, width = [["", *row] for row in header], width + 1
    overlong = overlong_rows(body[width:])
    if len(overlong) > len(kinds[(kinds != EMPTY).any(axis=1)]) * 0.9 and len(overlong) > len(body[0]) / 2:
        raise InputError(
            "Row {row} has more cells than the header has names, and so do most rows. "
            "If numbers contain commas, save the file with semicolons or quotation marks.",
            row=layout.start + overlong[0] + 1,
        )
    # A separator at the end of every row makes no column.
    while (
        width > 1
        and not any("".join(row[width - 1 : width]).strip() for row in header)
        and matches(body[width - 1], r"\s*").all()
    ):
        width -= 1
    body, kinds = body[:width], kinds[:, :width]
    numeric = value_columns(kinds) | ((kinds == VALUE).any(axis=0) & (kinds <= VALUE).all(axis=0))
    parts = header_parts(header, width)
    names = unique_names(parts)
    sparse = ~(kinds > MARK).any(axis=0) & (
        len(body[0]) > len(kinds) or bool(grid.rest)
    )  # its numbers may start further down
    if (numeric | sparse).sum() < 2:
        raise InputError(
            "Only one column holds numbers (“{name}”), and a fit needs two: x and y.",
            name=shorten(names[numeric.argmax()]),
        )
    totals = total_rows(body, numeric)
    rest = grid.rest if layout.end is None else []
    rest_rows = np.arange(HEAD_ROWS + 1, HEAD_ROWS + 1 + (len(rest[0]) if rest else 0))
    rows = np.arange(len(body[0])) + layout.start + 1
    rows[rows > HEAD_ROWS] += len(rest_rows)
    keep, left_out = _set_aside(body, numeric, overlong, {} if keep_totals else totals, rows)
    if not keep.all():
        rows, body = rows[keep], [column.filter(keep) for column in body]
    rows = np.concatenate([rows, rest_rows])
    if not len(rows):
        raise InputError("The file holds no rows of numbers.")
    return Table(
        names,
        np.flatnonzero(numeric | sparse).tolist(),
        rows,
        left_out,
        len(totals),
        _layout_notes(layout, rows),
        body,
        rest,
        grid.decimal,
        parts,
        grid.separator,
        answers,
    )


def _check_decimal_commas(grid: Grid, layout: Layout) -> None:
    """One name above rows like 1,5 is either one column with decimal commas, or a title above two."""
    rows = [",".join(grid.head[row]) for row in layout.data]
    one_name = (
        not layout.header and layout.start == 1 and len(grid.head[0]) == 1 and "#" not in grid.head[0][0]
    )
    if (
        one_name
        and "," in "".join(rows)
        and grid.separator == ","
        and all(re.fullmatch(r"-?\d+(,\d+)?", row) for row in rows)
    ):
        raise InputError(
            "Only one column is named, so {example} looks like one number. A fit needs two columns. "
            "If these are two, write both names above them.",
            example=shorten(rows[0]),
        )


def _width(grid: Grid, layout: Layout) -> int:
    """As many columns as the header has cells or, without one, as most rows have."""
    if layout.header:
        return max(len(grid.head[row]) for row in layout.header)
    lengths = [len(row) for row in grid.head[layout.start : layout.end] if row]
    return int(np.bincount(lengths or [1]).argmax())


def _has_row_names(body: list[Cells], width: int) -> bool:
    """R and pandas print a name or number before each row, and no name above them."""
    first = [cell.strip() for cell in body[0][:20].to_pylist() if cell.strip()]
    counts_up = any(first == [str(start + row) for row in range(len(first))] for start in (0, 1))
    full = len(overlong_rows([body[width][:20]])) >= len(first)
    return width + 1 == len(body) and full and (counts_up or not (kinds_of(body[0][:20]) == VALUE).any())


def _set_aside(
    body: list[Cells], numeric: Mask, overlong: Indices, totals: dict[int, str], row_numbers: Indices
) -> tuple[Mask, list[LeftOut]]:
    keep = np.ones(len(body[0]), bool)
    keep[blank_rows(body)] = False
    label = shorten(next(iter(totals.values()), ""))
    left_out = []
    for reason, rows in (
        (Message("labelled as a total, such as “{label}”", label=label), np.array(list(totals), np.intp)),
        (Message("a note, not data"), note_rows(body, numeric)),
        (Message("more cells than the table has columns"), overlong),
    ):
        if keep[rows].any():
            left_out.append(LeftOut(reason, row_numbers[rows[keep[rows]]]))
            keep[rows] = False
    return keep, left_out


def _layout_notes(layout: Layout, rows: Indices) -> list[Message]:
    notes = []
    if layout.other_tables:
        notes.append(
            Message(
                "The file holds more than one table. The largest is read: rows {first} to {last}.",
                first=rows[0],
                last=rows[-1],
            )
        )
    if not layout.header:
        notes.append(Message("The file has no header, so its columns are named by letter."))
    return notes
