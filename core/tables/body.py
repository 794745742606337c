"""The rows after the head of a long text file, read by Arrow on every core."""

import csv
from dataclasses import replace
from functools import reduce
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from .cells import PLAIN_NUMBER, Cells, Grid, Mask, Row, gather, matches
from .dates import ISO_DAY, ISO_MOMENT
from .kinds import MARK, VALUE, kinds_by_column, kinds_by_row
from .limits import check_shape
from .rows import TAIL_ROWS, may_be_irregular

_GAPS = ["", "NA", "N/A", "NaN", "null"]  # how programs write a missing value
_TAIL_BYTES = 20_000


def read_body(utf8: bytes, top: Grid, separator: str, skip: int, quoted: bool) -> Grid | None:
    """Add the lines after the first `skip`. None unless, but for the last few, they are all of one length."""
    width = len(top.columns)
    end, tail = _split_tail(utf8, separator, width)
    ends = gather(top.head + tail, separator)

    def parse(types: list[Any], decimal: str = ".") -> Any:
        named = {str(index): kind for index, kind in enumerate(types)}
        try:
            body = pyarrow.csv.read_csv(
                pa.py_buffer(utf8)[:end],
                pyarrow.csv.ReadOptions(column_names=list(named), skip_rows=skip),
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
            return None
        check_shape(ends.height + body.num_rows, width)
        return body

    # What a program wrote as a number or a date needs no second look, and can be parsed at once.
    if _may_parse_values(top, tail):
        is_value = kinds_by_column(top.columns).T == VALUE
        for decimal in "." if separator == "," else ".,":
            types = [
                _type_of(*column, separator, decimal) for column in zip(top.columns, is_value, strict=True)
            ]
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


def _split_tail(utf8: bytes, separator: str, width: int) -> tuple[int, list[Row]]:
    """Where footnotes and other odd lines start near the end of the file, and their cells."""
    lines = utf8[-_TAIL_BYTES:].splitlines(keepends=True)[1:][-TAIL_ROWS:]
    if any(line.count(b'"') % 2 for line in lines):
        return len(utf8), []  # a cell may run over several lines
    rows = list(csv.reader(map(bytes.decode, lines), delimiter=separator, skipinitialspace=True))
    has_value = (kinds_by_row(rows) == VALUE).any(axis=1)
    odd = (at for at, row in enumerate(rows) if len(row) != width or not has_value[at])
    start = next(odd, len(rows))
    return len(utf8) - sum(map(len, lines[start:])), rows[start:]


def _may_parse_values(top: Grid, tail: list[Row]) -> bool:
    """The head must end in data and the tail hold only notes, as these two alone are searched for notes."""
    last, notes = kinds_by_row(top.head[-1:]), kinds_by_row(tail)
    ends_blank = matches(top.columns[-1][-100:], "").all()  # only the whole file tells if that is a column
    return bool((last == VALUE).any() and not ((notes == VALUE) | (notes == MARK)).any() and not ends_blank)


def _type_of(column: Cells, is_value: Mask, separator: str, decimal: str) -> Any:
    """The type of a column whose head holds numbers or dates as a program writes them; else text."""
    last, number = column[-100:], PLAIN_NUMBER.replace(r"\.", f"[{decimal}]")

    def ends_in(form: str) -> bool:
        return bool(matches(last, form).mean() > 0.5 and matches(last, "|".join([form, *_GAPS])).all())

    def has_no_value_but(form: str) -> bool:
        return bool(matches(column, form)[is_value].all())

    if ends_in(number):
        # Between other separators, 1.234 may be a thousand unless a cell like 1.5 proves the mark.
        proven = matches(last, rf"-?\d+[{decimal}](?:\d\d?|\d{{4,}})").any()
        if separator == "," or (proven and has_no_value_but(number)):
            return pa.float64()
    for form, kind in ((ISO_DAY, pa.date32()), (ISO_MOMENT, pa.timestamp("s"))):
        if ends_in(form) and has_no_value_but(form):
            return kind
    return pa.string()


def _is_all_data(body: Any) -> bool:
    """Whether no row may be a total, a note or blank."""
    texts = [column for column in body.columns if column.type == pa.string()]
    parsed = [column for column in body.columns if column.type != pa.string()]
    if any(map(may_be_irregular, texts)):
        return False
    if not all(column.null_count for column in parsed):
        return True
    bare = reduce(pc.and_, map(pc.is_null, parsed))  # such a row needs a value among its texts
    kinds = kinds_by_column([column.filter(bare) for column in texts])
    return bool((kinds == VALUE).any(axis=1).sum() == pc.sum(bare).as_py())
