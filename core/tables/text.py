"""Split a text file into cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice

import charset_normalizer
import numpy as np
import pyarrow.compute as pc

from ..messages import InputError
from . import limits
from .aligned import split_aligned, words
from .body import read_body
from .cells import HEAD_ROWS, Grid, Row, gather, to_mask
from .kinds import VALUE, kinds_by_row
from .limits import MAX_COLUMNS, check_shape

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "cp1252": "Windows-1252",
    "cp950": "Big5",
    "gb18030": "GBK",
}
SPACES = " "
_SEPARATORS = ["\t", ";", ",", "|", "，", "；", SPACES]  # a tie goes to the earlier
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_DIGIT = re.compile(r"\d")
_SAMPLE_CELLS = 400


def read_text(data: bytes, encoding: str | None) -> tuple[Grid, str]:
    """The file's cells, and the encoding they were read in."""
    # Tables are all signs and digits, which the library takes for garbling. Hence the lenient threshold, and
    # hence UTF-8 whenever it is among the results: other text is hardly ever valid UTF-8 by chance.
    found = charset_normalizer.from_bytes(
        data, cp_isolation=[encoding] if encoding else [*ENCODINGS], threshold=3
    )
    decoded = min(found, key=lambda match: match.encoding != "utf_8", default=None)
    if decoded is None and encoding:
        raise InputError("The file is not text in {encoding}.", encoding=ENCODINGS.get(encoding, encoding))
    if decoded is None:
        raise InputError("The file is not text in any known encoding. Save the table as CSV (UTF-8) or xlsx.")
    text = str(decoded)
    try:
        return _split(text, data, decoded.encoding), decoded.encoding
    except csv.Error as error:
        raise InputError(
            "A cell runs on for too long. Look for a quotation mark that is never closed."
        ) from error


def _split(text: str, data: bytes, encoding: str) -> Grid:
    head = list(islice(_lines(text), HEAD_ROWS))
    limits.check_line_length(max(map(len, head), default=0))
    if len(text) * len(head) > limits.MAX_ROWS * sum(map(len, head)):  # to judge by the head, too many lines
        check_shape(text.count("\n") or text.count("\r"), 1)
    separator = _find_separator(head)
    if separator == SPACES:
        return gather(split_aligned(_lines(text), head), separator)
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
    top = gather(islice(reader, HEAD_ROWS), separator)
    _check_quotes(top, separator)
    if top.height < HEAD_ROWS:
        return top
    quoted = text.find('"', sum(map(len, head))) >= 0
    utf8 = data if encoding == "utf_8" else text.encode()
    whole = read_body(utf8, top, separator, reader.line_num, quoted) or gather(
        _records(_lines(text), separator), separator
    )
    if quoted:
        _check_quotes(whole, separator)
    return whole


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _records(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == SPACES:
        return map(words, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _find_separator(head: list[str]) -> str:
    """The separator that leaves the most characters in whole numbers and dates.

    Counting characters settles `1,5;2,5`: the semicolon leaves two whole numbers, the comma two scraps.
    """
    lines = [line for line in head if _DIGIT.search(line) and not line.startswith("#")]
    # Lines from all over the head, as its start may be prose and its end footnotes.
    cells = sum(len(line) for line in lines) // 6
    lines = lines[:: min(1 + cells // _SAMPLE_CELLS, 1 + len(lines) // 20)]
    present = [mark for mark in _SEPARATORS if any(mark in line for line in lines)]

    def score(separator: str) -> int:
        rows = [next(_records([line], separator))[: MAX_COLUMNS + 1] for line in lines]
        values = np.argwhere(kinds_by_row(rows) == VALUE)
        return sum(len(rows[row][column].strip()) for row, column in values if len(rows[row]) > 1)

    if len(present) == 1:
        return present[0]
    return max(present, key=score, default=",")


def _check_quotes(grid: Grid, separator: str) -> None:
    """A stray quotation mark swallows the rows after it into one cell."""
    for column in grid.columns:
        rows = np.flatnonzero(to_mask(pc.match_substring(column, "\n")))[:HEAD_ROWS]
        for row, cell in zip(rows.tolist(), column.take(rows).to_pylist(), strict=True):
            lines = [line.split(separator) for line in cell.splitlines()[1:4]]
            lines = [cells for cells in lines if len(cells) == len(grid.columns)]
            if lines and ((kinds_by_row(lines) == VALUE).sum(axis=1) > 1).any():
                raise InputError("Row {row} opens a quotation mark that it does not close.", row=row + 1)
