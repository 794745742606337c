"""Text whose columns are set apart by spaces, as programs print tables."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import compress, repeat
from statistics import mode

import numpy as np

from ..cells import COMMENT, Row
from ..kinds import VALUE, kinds_by_row
from ..limits import check_shape
from ..values.dates import FULL_DATE

_WORD = re.compile(rf'"[^"]*"|(?:{FULL_DATE})(?!\S)|\S+', re.IGNORECASE)
_PLAIN = re.compile(r"[-+\d.eE \t\r\n]*")
_SENTENCE = re.compile(r"[^\W\d]\S*(?: \S+)+\s*")
_COMMENT = re.compile(COMMENT)
_PROSE = re.compile(r"[A-Z][a-z]*(?: [a-z]+,?){2,}\s*")
Span = tuple[int, int]


def words(line: str) -> Row:
    """Split at spaces, except inside quotes or a date."""
    return line.split() if _PLAIN.fullmatch(line) else [word.strip('"') for word in _WORD.findall(line)]


def split_aligned(lines: Iterable[str], sample: list[str]) -> Iterator[Row]:
    """Where the columns line up, a word belongs to the column it stands in, so that a gap stays a gap."""
    lines, sample = map(str.expandtabs, lines), [line.expandtabs() for line in sample]
    rows = [words(line) for line in sample]
    check_shape(len(rows), max(map(len, rows), default=0))
    is_value = kinds_by_row(rows) == VALUE
    counts = is_value.sum(axis=1)
    typical = np.median(counts[counts > 0]) if counts.any() else 0
    is_full = counts >= typical
    full, width = list(compress(sample, is_full)), mode(map(len, compress(rows, is_full)))
    spans = _spans(full)
    is_padded = len(spans) == width or any("  " in line for line in full)
    crowded = map(_shares_column, full, is_value[is_full].tolist(), repeat(spans))
    lined_up = is_padded and len(spans) > 1 and not any(crowded)
    for number, line in enumerate(lines):
        if _COMMENT.match(line):
            yield _comment(line, width)
            continue
        row = words(line)
        if len(row) == width and (not lined_up or width == len(spans)) and not _may_hide_gap(line, lined_up):
            yield row
            continue
        spaced = re.split(r"\s{2,}", line.strip())
        if len(spaced) == (len(spans) if lined_up else width):
            yield spaced
        elif number == 0 and sample[-1].startswith('"') and len(row) == width - 1:
            yield ["", *row]  # R writes no name above its row names
        elif lined_up and not _SENTENCE.fullmatch(line):
            yield _place(line, spans)
        else:
            # A title, or a row that lacks a cell and does not say which: it must not pass for numbers.
            yield [f"{line.strip()} …" if line.strip() else ""]


def _comment(line: str, width: int) -> Row:
    """One cell, unless it may name the columns. The first cell keeps the mark."""
    text = line.lstrip("#%/ \t")
    for names in (words(text), re.split(r"\s{2,}", text.strip())):
        if 0 < len(names) == width and not _PROSE.fullmatch(text):
            return [f"# {names[0]}", *names[1:]]
    return [line.strip()]


def _may_hide_gap(line: str, lined_up: bool) -> bool:
    """A label of two words can make up the count for an empty cell."""
    return lined_up and bool(re.search(r"[^\W\d] [^\W\d].*\d", line))


def _spans(lines: list[str]) -> list[Span]:
    """The stretches of character positions that some line writes in."""
    used = bytearray(max(map(len, lines), default=0))
    for line in lines:
        for word in _WORD.finditer(line):
            used[word.start() : word.end()] = b"x" * len(word[0])
    return [stretch.span() for stretch in re.finditer(b"x+", used)]


def _nearest(word: re.Match[str], spans: list[Span]) -> int:
    after = bisect(spans, word.span())
    near = range(max(after - 1, 0), min(after + 2, len(spans)))
    return max(near, key=lambda index: min(word.end(), spans[index][1]) - max(word.start(), spans[index][0]))


def _shares_column(line: str, is_value: list[bool], spans: list[Span]) -> bool:
    """Whether some value has no column to itself, and is not part of the label that starts the line."""
    places = [_nearest(word, spans) for word in _WORD.finditer(line)]
    return any(
        places[index] == places[index - 1] and is_value[index] and (is_value[index - 1] or places[index] > 0)
        for index in range(1, len(places))
    )


def _place(line: str, spans: list[Span]) -> Row:
    cells: list[list[str]] = [[] for _ in spans]
    for word in _WORD.finditer(line):
        cells[_nearest(word, spans)].append(word[0].strip('"'))
    # Two numbers in one column must not join up as thousands, hence two spaces.
    return ["  ".join(cell) for cell in cells]
