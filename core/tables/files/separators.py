"""Which sign sets a text file's columns apart."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress

import numpy as np

from ..cells import Row, matches, spread, strings
from ..kinds import VALUE, kinds_by_row
from ..limits import MAX_COLUMNS
from ..values.numbers import AMOUNT
from .aligned import words

SPACES = " "
_SEPARATORS = ["\t", ";", ",", "|", "，", "；", SPACES]  # a tie goes to the earlier
_SAMPLE_CHARACTERS = 2400
_OPENING_LINES = 30
_COLUMNS = re.compile(r"\d\s{2,}-?\d")


def records(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == SPACES:
        return map(words, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def find_separator(lines: list[str]) -> str:
    """The one that gives consistent rows, then a header to match, then most characters in whole values.

    Counting characters settles `1,5;2,5`: the semicolon leaves two whole numbers, the comma two scraps.
    """
    opening = lines[:_OPENING_LINES]
    lines = [line for line in lines if re.search(r"\d", line)]
    most = max(20, _SAMPLE_CHARACTERS * len(lines) // (1 + sum(map(len, lines))))
    lines = [lines[index] for index in spread(len(lines), most)]
    present = [mark for mark in _SEPARATORS if any(mark in line for line in lines)]

    def split(lines: list[str], separator: str) -> list[Row]:
        return [next(records([line], separator))[: MAX_COLUMNS + 1] for line in lines]

    def merit(separator: str) -> tuple[bool, bool, int]:
        rows = split(lines, separator)
        lengths = np.array([len(row) for row in rows])
        cells = strings(cell.strip() for row in rows for cell in row)
        is_value = kinds_by_row(rows) == VALUE
        is_value[np.arange(is_value.shape[1]) < lengths[:, None]] |= matches(cells, AMOUNT)
        values = is_value.sum(axis=1) * (lengths > 1)
        width = np.bincount(lengths, values).argmax()
        is_named = any(
            len(row) == width and not any(re.match(r"[-+]?\d", cell) for cell in row)
            for row in split(opening, separator)
        )
        holds_columns = np.array([any(map(_COLUMNS.search, row)) for row in rows])
        regular = (lengths == width) & (values >= 2 - is_named) & ~holds_columns
        is_consistent = regular.mean() > 0.5
        if separator == SPACES:
            # Spaces are in labels too. They separate only if no other sign is left outside a number.
            texts = chain.from_iterable(map(compress, rows, ~is_value))
            is_consistent &= "\t" not in present and not set("".join(texts)) & {*_SEPARATORS[:-1]}
        characters = sum(
            len(rows[row][column].strip()) for row, column in np.argwhere(is_value) if values[row]
        )
        return is_consistent, is_consistent and is_named, characters

    return present[0] if len(present) == 1 else max(present, key=merit, default=",")
