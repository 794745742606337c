"""What a visitor can choose about the reading of their file."""

import re
from collections.abc import Callable
from typing import Any

from ..engine import TIME_UNITS
from .kinds import is_integer, is_integers

# How a file is read and which columns are used. What is absent is worked out from the file.
Reading = dict[str, Any]
MOST_CHOSEN_ROWS = 10_000
LAST_FIRST_ROW = 1_000_000


def _is_texts(value: object) -> bool:
    return isinstance(value, dict) and all(isinstance(each, str) for each in value.values())


def _is_rows(value: object) -> bool:
    return is_integers(value, MOST_CHOSEN_ROWS, 10**9)


def _is_corrections(value: object) -> bool:
    """No link can bring any, as the keys of JSON are text."""
    return isinstance(value, dict) and all(isinstance(row, int) for row in value)


FILE_OPTIONS: dict[str, Callable[[Any], bool]] = {
    "sheet": lambda value: isinstance(value, str) and len(value) <= 200,
    "encoding": lambda value: isinstance(value, str) and len(value) <= 20,
    "first_row": lambda value: is_integer(value, 1, LAST_FIRST_ROW),
    "sideways": lambda value: isinstance(value, bool),
    "keep_totals": lambda value: isinstance(value, bool),
    "put_back": _is_rows,
    "leave_out": _is_rows,
    "answers": _is_texts,
    # For a table with no header, by the column's position.
    "names": lambda value: _is_texts(value) and all(re.fullmatch("[0-9]{1,4}", key) for key in value),
}
_COLUMN_OPTIONS = {
    "x": lambda value: (
        isinstance(value, list) and bool(value) and all(is_integer(column, 0, 10**4) for column in value)
    ),
    "y": lambda value: is_integer(value, 0, 10**4),
    "time_unit": lambda value: isinstance(value, str) and value in TIME_UNITS,
    # By the column's position, how it was written in a file that these values were saved from.
    "conventions": lambda value: isinstance(value, dict) and all(map(_is_texts, value.values())),
}
# Cells that were typed in the editor and, over them, points that were placed on a figure.
CORRECTIONS = {"typed": _is_corrections, "placed": _is_corrections}
_OPTIONS = FILE_OPTIONS | _COLUMN_OPTIONS | CORRECTIONS


def is_reading(value: object) -> bool:
    return isinstance(value, dict) and all(
        name in _OPTIONS and _OPTIONS[name](each) for name, each in value.items()
    )
