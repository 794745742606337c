"""Tell the rows that name a table's columns from notes above them and data below."""

import re
from itertools import compress

import numpy as np

from ..cells import COMMENT, Mask, Row, tidy
from ..grid import Grid
from ..kinds import EMPTY, TEXT, VALUE, Kinds
from ..values.numbers import read_numbers


def find_header(
    grid: Grid, kinds: Kinds, numeric: Mask, headings: list[int], data: list[int]
) -> tuple[list[int], int]:
    """The header rows, and the row where the data starts. `data` are the rows that hold mostly values."""
    header, first = [*headings], data[0]
    if len(data) > 1 and _is_header(grid, kinds, numeric, header, data):
        header = [*header, first] if header[-1:] == [first - 1] else [first]
        first = data[1]
    if not header:
        return [], first

    def is_partial_heading(row: int) -> bool:
        return row >= 0 and (kinds[row, 1:][numeric[1:]] == TEXT).any() and not (kinds[row] == VALUE).any()

    while is_partial_heading(header[0] - 1):
        header.insert(0, header[0] - 1)
    while header[-1] + 1 < first and is_partial_heading(header[-1] + 1):
        header.append(header[-1] + 1)
    widest = max((kinds[header] != EMPTY).sum(axis=1))
    while len(header) > 1 and _is_note(grid.row(header[0]), widest):
        header.pop(0)
    start = header[-1] + 1
    while header and _lacks_only_values(grid, kinds, numeric, header, first):
        start = header.pop()
    return header, start


def names_columns(comment: Row, data: Row, is_alone: bool) -> bool:
    """Whether a comment right above the data has a name for each column, and is not a sentence."""
    opening = comment[0].split()[1:]
    is_prose = len(opening) > 2 and (opening[0].istitle() or not is_alone) and "(" not in comment[0]
    ends_sentence = re.search(r"(?:^|\s)[a-z]{4,}[.:!]$", comment[-1])
    return len(comment) == len(data) and not is_prose and not ends_sentence


def is_heading_of_labels(grid: Grid, kinds: Kinds, row: int, earlier: int) -> bool:
    """Whether years across the top start another table."""
    return kinds[row, 0] != VALUE and _has_labels(grid, kinds, row) and not _has_labels(grid, kinds, earlier)


def _is_header(grid: Grid, kinds: Kinds, numeric: Mask, header: list[int], data: list[int]) -> bool:
    """Whether the first row with values names the columns after all."""
    first = data[0]
    values = _values(grid, kinds, first)
    if len(values) > 1 and all(re.fullmatch(r"\(\d+\)", value) for value in values):
        return True
    if header and (kinds[header[-1], numeric] != EMPTY).all():
        return False
    if _has_labels(grid, kinds, first):
        return True
    has_empty_corner = kinds[first, 0] == EMPTY and len(values) > 2
    if header or not (has_empty_corner or (kinds[first, numeric] == TEXT).any()):
        return False
    # A word among values is a name if they count the columns off, or are unlike the values below.
    rise = len(values) > 1 and all(map(str.isdecimal, values)) and (np.diff([*map(float, values)]) > 0).all()
    counts_off = bool(rise and kinds[first, 0] == TEXT and numeric[0])
    return counts_off or not _is_like(grid, kinds, first, data[1:])


def _lacks_only_values(grid: Grid, kinds: Kinds, numeric: Mask, header: list[int], first: int) -> bool:
    """Whether the last header row is data with words such as "absent" in place of its values."""
    row = header[-1]
    cells, below = grid.row(row), grid.row(first)
    words = set(compress(cells, numeric & (kinds[row] == TEXT)))
    if any(word[0] in "([" for word in words):
        return False
    if (kinds[row, numeric] == VALUE).any():
        repeats_a_word = len(words) == 1 and (kinds[row, numeric] == TEXT).sum() > 1
        return repeats_a_word and _is_like(grid, kinds, row, [first])
    if numeric[0] or kinds[row, 0] != TEXT:
        return False
    if re.sub(r"\d+", "0", cells[0]) == re.sub(r"\d+", "0", below[0]) != below[0]:  # P01 above P02
        return True
    is_named = len(header) > 1 and (kinds[header[-2], numeric] == TEXT).all() and kinds[header[-2], 0] == TEXT
    is_slip = len(words) == 1 or any(re.match(r"\d+[.,]\d", word) for word in words)
    return is_named and is_slip and len(set(grid.row(header[-2]))) >= len(cells)


def _is_like(grid: Grid, kinds: Kinds, row: int, others: list[int]) -> bool:
    """Whether each number in the row is about the size of those in its column."""
    for index in np.flatnonzero(kinds[row] == VALUE)[:20]:
        own, *below = read_numbers(tidy(grid.columns[index].take(np.array([row, *others[:50]])))).with_point
        if finite := [value for value in below if np.isfinite(value)]:
            low, high = min(finite), max(finite)
            margin = max(high - low, abs(high), abs(low))
            if not low - margin <= own <= high + margin:
                return False
    return True


def _values(grid: Grid, kinds: Kinds, row: int) -> list[str]:
    return list(compress(grid.row(row), kinds[row] == VALUE))


def _has_labels(grid: Grid, kinds: Kinds, row: int) -> bool:
    """Years or months across the top, or the 0, 1, 2 that pandas writes after an empty corner."""
    values, corner = _values(grid, kinds, row), kinds[row, 0]
    if len(values) < (2 if corner != VALUE else 4):
        return False
    if corner == EMPTY and values == [str(number) for number in range(len(values))]:
        return True
    if all(re.fullmatch(r"(1[89]|20)\d\d(?![.,]\d)\D*", value) for value in values):
        steps = np.diff([int(value[:4]) for value in values])
        return bool((steps > 0).all() or (steps < 0).all())
    return len(values) > 2 and all(re.search(r"\d[-/年Qq].*\d|^[A-Z][a-z]{2}\W\d", value) for value in values)


def _is_note(row: Row, width: int) -> bool:
    """A comment, or a detail such as "Author, Ann", right above the header."""
    filled = [index for index, cell in enumerate(row) if cell]
    return bool(re.match(COMMENT, row[0])) or row[0].endswith((":", "：")) or (filled == [0, 1] and width > 2)
