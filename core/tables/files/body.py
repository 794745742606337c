"""The rows after the head of a long text file, read by Arrow on every core.

This is only a faster way to the grid that `gather` gives. It stands back wherever the two could differ.
"""

from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ..cells import PLAIN_NUMBER, Cells, Mask, Row, bytes_of, matches
from ..grid import Grid, GridColumn, close_gaps, gather
from ..kinds import EMPTY, TEXT, VALUE, kinds_by_column, kinds_by_row
from ..limits import check_shape
from ..values.dates import ISO_DAY, ISO_MOMENT
from ..values.numbers import PROVES_MARK
from .separators import records

HEAD_ROWS = 1000
_GAPS = ["", "NA", "N/A", "NaN", "null"]  # how programs write a missing value
_TAIL_BYTES = 20_000
_TAIL_ROWS = 200


def read_body(utf8: bytes, top: Grid, separator: str, skip: int, quoted: bool) -> Grid | None:
    """Add the lines after the first `skip`. None unless, but for the last few, they are all of one length."""
    width = int(top.lengths[-100:].max())
    heads = [column.text for column in top.columns]
    end, tail = _split_tail(utf8, separator, width)
    if not 0 < width <= len(heads):
        return None

    # Each block costs a little in every later step, but each core should get a few.
    block_size = int(np.clip(end / (2 * pa.cpu_count()), 2**20, 2**22))

    def parse(types: list[Any], decimal: str = ".") -> list[Any]:
        named = {str(index): kind for index, kind in enumerate(types)}
        try:
            body = pyarrow.csv.read_csv(
                pa.py_buffer(utf8)[:end],
                pyarrow.csv.ReadOptions(column_names=list(named), skip_rows=skip, block_size=block_size),
                pyarrow.csv.ParseOptions(
                    delimiter=separator,
                    newlines_in_values=quoted and pa.string() in types,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=named, null_values=_GAPS, decimal_point=decimal, check_utf8=False
                ),
            )
        except ValueError:
            return []
        check_shape(top.height + body.num_rows + len(tail), len(heads))
        return list(body.columns)

    def join(body: list[Any], decimal: str, tail: list[Row], footnotes: list[int]) -> Grid:
        ends = gather(tail)
        tails, columns = [column.text for column in ends.columns], []
        for index in range(max(len(heads), len(tails))):
            head, middle, last = (
                cells[index] if index < len(cells) else pa.chunked_array([pa.repeat("", height)])
                for cells, height in ((heads, top.height), (body, len(body[0])), (tails, ends.height))
            )
            if middle.type == pa.string():
                columns.append(GridColumn(pa.chunked_array(head.chunks + middle.chunks + last.chunks)))
            else:
                columns.append(GridColumn(head, middle, decimal))
        lengths = np.concatenate([top.lengths, np.full(len(body[0]), width, np.int16), ends.lengths])
        return Grid(columns, lengths, separator, len(lengths) + np.array(footnotes, np.intp))

    # What a program wrote as a number or a date needs no second look, and can be parsed at once.
    notes = kinds_by_row(tail)
    are_notes = np.isin(notes, [EMPTY, TEXT]).all() and ((notes == TEXT).sum(axis=1) < width).all()
    if are_notes and (top.lengths[-100:] == width).all() and close_gaps(top) is top:
        is_value = kinds_by_column(heads).T == VALUE
        values = [head.filter(flags) for head, flags in zip(heads, is_value, strict=True)]
        has_commas = any(matches(cells, ".*,.*").any() for cells in values)
        decimal = "," if has_commas and separator != "," else "."
        is_program = separator == "," and not has_commas
        types = [_type_of(heads[at], is_value[at], decimal, is_program) for at in range(width)]
        body = parse(types, decimal) if set(types) != {pa.string()} else []
        if _is_all_data(body) and not any(map(_may_be_thousands, values, body)):
            return join(body, decimal, [], np.flatnonzero(notes.any(axis=1)).tolist())
    return join(body, ".", tail, []) if (body := parse([pa.string()] * width)) else None


def _split_tail(utf8: bytes, separator: str, width: int) -> tuple[int, list[Row]]:
    """Where footnotes and other odd lines start near the end of the file, and their cells."""
    lines = utf8[-_TAIL_BYTES:].splitlines(keepends=True)[1:][-_TAIL_ROWS:]
    if any(line.count(b'"') % 2 for line in lines):
        return len(utf8), []  # a cell may run over several lines
    rows = list(records(map(bytes.decode, lines), separator))
    has_value = (kinds_by_row(rows) == VALUE).any(axis=1)
    odd = (at for at, row in enumerate(rows) if len(row) != width or not has_value[at])
    start = next(odd, len(rows))
    return len(utf8) - sum(map(len, lines[start:])), rows[start:]


def _type_of(head: Cells, is_value: Mask, decimal: str, is_program: bool) -> Any:
    """The type of a column whose head holds numbers or dates as a program writes them; else text."""
    values, others = head.filter(is_value), head[-100:].filter(~is_value[-100:])
    if len(others) >= 50 or not matches(others, "|".join(_GAPS)).all():
        return pa.string()
    for form, kind in ((r"-?\d+", pa.int64()), (ISO_DAY, pa.date32()), (ISO_MOMENT, pa.timestamp("s"))):
        if matches(values, form).all():
            return kind
    # 1.234 may be a thousand, unless a cell like 1.5 proves the mark or all cells are written alike.
    is_sure = matches(values, PROVES_MARK).any() or (is_program and matches(values, r".*\.\d+").all())
    is_plain = matches(values, PLAIN_NUMBER.replace(r"\.", f"[{decimal}]")).all()
    return pa.float64() if is_plain and is_sure else pa.string()


def _may_be_thousands(head: Cells, body: Any) -> bool:
    """Whether 1.002, 1.001 and 1.000 may go on with 999."""
    if body.type != pa.float64() or matches(head, PROVES_MARK).any():
        return False
    return bool((pc.max(pc.abs(body)).as_py() or 0) > 30 * np.median(np.abs(head.cast(pa.float64()))))


def _is_all_data(body: list[Any]) -> bool:
    """Whether the rows could be parsed, and none may be a heading, blank or run over several lines."""
    texts = [column for column in body if column.type == pa.string()]
    parsed = [column for column in body if column.type != pa.string()]
    if not body or any(bytes_of(chunk).min() <= ord("\r") for text in texts for chunk in text.chunks):
        return False
    if not all(column.null_count for column in parsed):
        return True
    bare = reduce(pc.and_, map(pc.is_null, parsed))  # such a row needs a value among its texts
    kinds = kinds_by_column([column.filter(bare) for column in texts])
    return bool((kinds == VALUE).any(axis=1).sum() == pc.sum(bare).as_py())
