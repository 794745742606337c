"""Columns of numbers as a CSV file that Excel opens by a double click."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import orjson

from ..engine import Array, TimeAxis, blocks

DATA_FILE = "data.csv"
EXCEL_ROWS = 1_048_575
# A file is built in the server's memory, at up to 25 bytes for each number.
MOST_NUMBERS = 12_000_000
_BLOCK_NUMBERS = 100_000

Progress = Callable[[float], object]


@dataclass(frozen=True)
class SheetColumn:
    # It must begin with words of ours. A spreadsheet then reads users' text after them as neither a
    # formula, a date nor a number.
    heading: str
    # Gives the values in some rows, so that a long column is never worked out whole.
    values: Callable[[slice], Array]
    # Writes the values as dates or times.
    time: TimeAxis | None = None


@dataclass(frozen=True)
class Sheet:
    columns: Sequence[SheetColumn]
    rows: int

    @property
    def numbers(self) -> int:
        return self.rows * len(self.columns)

    def chunks(self, progress: Progress, decimal_comma: bool = False) -> Iterator[bytes]:
        separator = ";" if decimal_comma else ","
        head = io.StringIO()
        csv.writer(head, delimiter=separator).writerow(_inert(column.heading) for column in self.columns)
        # Without the byte order mark, Excel reads UTF-8 in the computer's own code page.
        yield head.getvalue().encode("utf-8-sig")
        for rows in blocks(self.rows, max(1, _BLOCK_NUMBERS // len(self.columns))):
            cells = zip(*(_cells(column, rows) for column in self.columns), strict=True)
            text = b"\r\n".join(map(separator.encode().join, cells)) + b"\r\n"
            yield text.replace(b".", b",") if decimal_comma else text
            progress(rows.stop / self.rows)

    def file(self, progress: Progress, decimal_comma: bool = False) -> bytes:
        return b"".join(self.chunks(progress, decimal_comma))


def _inert(heading: str) -> str:
    """One line, in which no formula starts even if a spreadsheet splits it at the wrong separator."""
    return re.sub(r'([,;])(?=[ "]*[=+\-@])', r"\1'", " ".join(heading.split()))


def _cells(column: SheetColumn, rows: slice) -> list[bytes]:
    values = np.ascontiguousarray(column.values(rows), dtype=np.float64)
    if column.time:
        return [column.time.write(value).replace("−", "-").encode() for value in values.tolist()]
    # orjson writes the shortest digits that give each number back, far faster than repr.
    text = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    return text.replace(b".0,", b",").replace(b"null", b"").split(b",")[:-1]


def script_with_data(name: str, source: str, data: Sheet, progress: Progress) -> bytes:
    """A ZIP file of a script and the data that it reads."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, source)
        with archive.open(DATA_FILE, "w") as table:
            for chunk in data.chunks(progress):
                table.write(chunk)
    return file.getvalue()
