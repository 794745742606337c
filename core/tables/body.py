"""The rows after the head of a long text file, read by Arrow on every core."""

import csv
from dataclasses import replace
from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .cells import PLAIN_NUMBER, Cells, Grid, Row, gather, matches
from .kinds import MARK, VALUE, kinds_by_column, kinds_by_row, kinds_of
from .limits import check_shape
from .rows import TAIL_ROWS, may_be_irregular

_GAPS = ["", "NA", "N/A", "NaN", "null"]  # how programs write a missing value
_TAIL_BYTES = 20_000


def read_body(utf8: bytes, top: Grid, skip: int, quoted: bool) -> Grid | None:
    """Add the lines after the first `skip`. None unless, but for the last few, they are all of one length."""
    width = len(top.columns)
    end, tail = _split_tail(utf8, top)
    ends = gather(top.head + tail, top.separator)

    def parse(types: list[Any], decimal: str = ".") -> Any:
        named = {str(index): kind for index, kind in enumerate(types)}
        try:
            body = pyarrow.csv.read_csv(
                pa.py_buffer(utf8)[:end],
                pyarrow.csv.ReadOptions(column_names=list(named), skip_rows=skip),
                pyarrow.csv.ParseOptions(
                    delimiter=top.separator,
                    newlines_in_values=quoted and pa.string() in types,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=named, null_values=_GAPS, decimal_point=decimal, check_utf8=False
                ),
            )
        except ValueError:
            return None
        check_shape(ends.height + body.num_rows, width)
        return body

    # What a program wrote as a number needs no second look, and can be parsed at once.
    for decimal in ".," if _may_parse_numbers(top, tail) else "":
        types = [pa.float64() if _is_plain(column, decimal, top) else pa.string() for column in top.columns]
        if pa.float64() in types and (body := parse(types, decimal)) and _is_all_data(body):
            return replace(ends, rest=body.columns, decimal=decimal)
    if not (body := parse([pa.string()] * width)):
        return None
    middles = [column.chunks for column in body.columns] + [[pa.repeat("", body.num_rows)]]
    columns = [
        pa.chunked_array(column.chunks[:1] + middle + column.chunks[1:])
        for column, middle in zip(ends.columns, middles, strict=False)  # an overlong tail adds a column
    ]
    return replace(ends, columns=columns)


def _split_tail(utf8: bytes, top: Grid) -> tuple[int, list[Row]]:
    """Where footnotes and other odd lines start near the end of the file, and their cells."""
    lines = utf8[-_TAIL_BYTES:].splitlines(keepends=True)[1:][-TAIL_ROWS:]
    if any(line.count(b'"') % 2 for line in lines):
        return len(utf8), []  # a cell may run over several lines
    rows = list(csv.reader(map(bytes.decode, lines), delimiter=top.separator or ",", skipinitialspace=True))
    has_value = (kinds_by_row(rows) == VALUE).any(axis=1)
    odd = (at for at, row in enumerate(rows) if len(row) != len(top.columns) or not has_value[at])
    start = next(odd, len(rows))
    return len(utf8) - sum(map(len, lines[start:])), rows[start:]


def _may_parse_numbers(top: Grid, tail: list[Row]) -> bool:
    """The head must end in data and the tail hold only notes, as these two alone are searched for notes."""
    last, notes = kinds_by_row(top.head[-1:]), kinds_by_row(tail)
    ends_blank = matches(top.columns[-1][-100:], "").all()  # only the whole file tells if that is a column
    return bool((last == VALUE).any() and not ((notes == VALUE) | (notes == MARK)).any() and not ends_blank)


def _is_plain(column: Cells, decimal: str, top: Grid) -> bool:
    """Whether the head of a column holds numbers as a program writes them, with this decimal mark."""
    mark, last = f"[{decimal}]", column[-100:]
    number = PLAIN_NUMBER.replace(r"\.", mark)
    if matches(last, number).mean() <= 0.5 or not matches(last, "|".join([number, *_GAPS])).all():
        return False
    if top.separator == ",":
        return decimal == "."
    # Elsewhere, 1.234 may be a thousand until a cell like 1.5 proves the mark, and none speaks against it.
    proven = matches(last, rf"-?\d+{mark}(?:\d\d?|\d{{4,}})").any()
    return bool(proven and not (kinds_of(column.filter(~matches(column, number))) == VALUE).any())


def _is_all_data(body: Any) -> bool:
    """Whether no row may be a total, a note or blank."""
    texts = [column for column in body.columns if column.type == pa.string()]
    numbers = [column for column in body.columns if column.type != pa.string()]
    if any(map(may_be_irregular, texts)):
        return False
    if not all(column.null_count for column in numbers):
        return True
    bare = reduce(pc.and_, map(pc.is_null, numbers))  # rows without a number, which may still have a date
    kinds = kinds_by_column([column.filter(bare) for column in texts])
    return bool((kinds == VALUE).any(axis=1).sum() == pc.sum(bare).as_py())
