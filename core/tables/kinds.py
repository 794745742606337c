"""What each cell looks like, before anything is known about its column."""

import numpy as np
from numpy.typing import NDArray

from .cells import Cells, Row, matches, strings, tidy
from .dates import CLOCK, DATE
from .numbers import MISSING, NUMBER

Kinds = NDArray[np.int8]
EMPTY, MARK, VALUE, TEXT = range(4)  # a mark stands for a missing value; a value is a number, date or time


def kinds_of(cells: Cells) -> Kinds:
    cells = tidy(cells)
    kinds = np.full(len(cells), VALUE, np.int8)
    unsure = ~matches(cells, r"-?\d+(?:\.\d+)?(?:e[-+]\d+)?")
    if unsure.any():
        cells = cells.filter(unsure)
        tests = [matches(cells, pattern) for pattern in ("", MISSING, f"{NUMBER}|{DATE}|{CLOCK}")]
        kinds[unsure] = np.select(tests, [EMPTY, MARK, VALUE], TEXT)
    return kinds


def kinds_by_row(rows: list[Row]) -> Kinds:
    """The kinds as a matrix, in which short rows end in empty cells."""
    lengths = np.array([len(row) for row in rows], dtype=int)
    kinds = np.full((len(rows), lengths.max(initial=0)), EMPTY, np.int8)
    kinds[np.arange(kinds.shape[1]) < lengths[:, None]] = kinds_of(strings(c for row in rows for c in row))
    return kinds
