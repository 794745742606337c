"""Split a text file into cells."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from itertools import filterfalse, islice

import charset_normalizer
import numpy as np
import pyarrow.compute as pc

from ...common.messages import InputError
from .. import limits
from ..cells import COMMENT, SAMPLE_ROWS, spread, take
from ..grid import Grid, close_gaps, gather
from ..kinds import VALUE, kinds_by_row
from .aligned import split_aligned
from .body import HEAD_ROWS, read_body
from .separators import SPACES, find_separator, records

_DETECTED = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "cp1252": "Windows-1252",
    "cp950": "Big5",
    "gb18030": "GBK",
}
# Each further candidate makes detection worse on short files, so these are used only when they are named.
ENCODINGS = _DETECTED | {"cp932": "Shift-JIS", "cp949": "EUC-KR", "cp1251": "Windows-1251"}
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_COMMENT = re.compile(COMMENT)
_OTHER_FORMATS = {
    "JSON": r'\A\s*(?:\[\s*)*\{\s*"|\A\s*\[\s*[\["]',
    "ARFF": r"(?im)^@attribute\s+\S+\s+(?:real|numeric|integer|string|date|\{)",
}
# (1, 2) or A = (1, 2), as a textbook lists points, and [1, 2] as a program does.
_POINT = r"(?:\w+ ?=? ?)?[(\[]([^()\[\]\r\n]+[,;，][^()\[\]\r\n]+)[)\]]"
_POINTS = re.compile(rf"[\s\[{{]*?(?:{_POINT}[\s,;，、]*+){{2,}}+[\s\]}}.]*")


def read_text(data: bytes, encoding: str | None) -> tuple[Grid, str]:
    """The file's cells, and the encoding they were read in."""
    # Tables are all signs and digits, which the library takes for garbling. Hence the lenient threshold, and
    # hence UTF-8 whenever it is among the results: other text is hardly ever valid UTF-8 by chance.
    found = charset_normalizer.from_bytes(
        data, cp_isolation=[encoding] if encoding else [*_DETECTED], threshold=3
    )
    decoded = min(found, key=lambda match: match.encoding != "utf_8", default=None)
    if decoded is None and encoding:
        raise InputError("The file is not text in {encoding}.", encoding=ENCODINGS.get(encoding, encoding))
    if decoded is None:
        raise InputError("The file is not text in any known encoding. Save the table as CSV (UTF-8) or xlsx.")
    try:
        grid = _split(str(decoded), data if decoded.encoding == "utf_8" else None)
    except csv.Error as error:
        raise InputError(
            "A cell runs on for too long. Look for a quotation mark that is never closed."
        ) from error
    return close_gaps(grid), decoded.encoding


def _split(text: str, utf8: bytes | None) -> Grid:
    head = list(islice(_lines(text), HEAD_ROWS))
    if points := _listed_points(text):
        return _split(points, None)
    for kind, signature in _OTHER_FORMATS.items():
        if re.search(signature, text[:100_000]):
            raise InputError("{kind} files are not read. Save the table as CSV.", kind=kind)
    limits.check_line_length(max(map(len, head), default=0))
    if len(text) * len(head) > limits.MAX_ROWS * sum(map(len, head)):  # to judge by the head, too many lines
        limits.check_shape(text.count("\n") or text.count("\r"), 1)
    sample = _sample(text, head)
    separator = find_separator(sample)
    if separator == SPACES:
        return gather(split_aligned(_lines(text), sample), separator)
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True)
    rows = list(islice(reader, HEAD_ROWS))
    top = gather(rows, separator)
    _check_quotes(top, separator)
    if top.height < HEAD_ROWS:
        return top
    quoted = text.find('"', sum(map(len, head))) >= 0
    whole = read_body(utf8 or text.encode(), top, separator, reader.line_num, quoted) or gather(
        records(_lines(text), separator), separator
    )
    if quoted:
        _check_quotes(whole, separator)
    return whole


def _lines(text: str, start: int = 0) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text, start))


def _sample(text: str, head: list[str]) -> list[str]:
    """The opening lines and others from all over the file, without comments."""
    lines = head
    if len(head) == HEAD_ROWS:
        starts = spread(len(text), SAMPLE_ROWS // 2).tolist()
        # The first line at each place is only the end of one.
        later = (line for start in starts for line in islice(_lines(text, start), 1, 2))
        lines = [*islice(filterfalse(_COMMENT.match, _lines(text)), 30), *later]
        limits.check_line_length(max(map(len, lines), default=0))
    return [line for line in lines if not _COMMENT.match(line)] or lines


def _listed_points(text: str) -> str | None:
    """A list of points in brackets as lines, with the names above it if there are any."""
    if len(text) > limits.MAX_LINE_CHARACTERS:
        return None
    text = unicodedata.normalize("NFKC", text) if "（" in text else text
    names = re.match(r"[^\d\r\n]*[\r\n]|", text)
    start = names.end() if names else 0
    if not _POINTS.fullmatch(text, start):
        return None
    return "\n".join([text[:start].strip("()[] \r\n"), *re.findall(_POINT, text[start:])]).lstrip()


def _check_quotes(grid: Grid, separator: str) -> None:
    """A stray quotation mark swallows the rows after it into one cell."""
    for column in grid.columns:
        rows = np.flatnonzero(pc.match_substring(column.text, "\n"))[:HEAD_ROWS]
        for row, cell in zip(rows.tolist(), take(column.text, rows).to_pylist(), strict=True):
            lines = [line.split(separator) for line in cell.splitlines()[1:4]]
            lines = [cells for cells in lines if len(cells) == len(grid.columns)]
            if lines and ((kinds_by_row(lines) == VALUE).sum(axis=1) > 1).any():
                raise InputError("Row {row} opens a quotation mark that it does not close.", row=row + 1)
