"""Single values that a person types, and cells written back as a file that `read_table` reads."""

import csv
import io
import math
from collections.abc import Iterable, Sequence

from ..messages import InputError
from ..time_axis import TimeAxis
from .cells import shorten, strings, tidy
from .dates import read_clock, read_dates
from .numbers import read_numbers
from .points import LARGEST_VALUE


def read_value(text: str, axis: TimeAxis | None = None) -> float:
    """A number or, on a time axis, the x of a date or time."""
    cell, shown = tidy(strings([text])), shorten(text)
    if axis is None:
        numbers = read_numbers(cell)
        if numbers.doubtful[0] and "," in cell[0].as_py():
            raise InputError("{text} can be read in two ways. Write it without the comma.", text=shown)
        if not abs(numbers.with_point[0]) <= LARGEST_VALUE:
            raise InputError("“{text}” is not a number that can be used.", text=shown)
        return float(numbers.with_point[0])
    if axis.has_dates:
        dates = read_dates(cell)
        readings = {*dates.day_first.tolist(), *dates.month_first.tolist(), *dates.year_first.tolist()}
    else:
        readings = set(read_clock(cell).tolist())
    moments = [seconds for seconds in readings if not math.isnan(seconds)]
    if len(moments) != 1:
        raise InputError(
            "“{text}” is not a clear date or time. Write it like {example}.",
            text=shown,
            example=axis.write(0),
        )
    return float(axis.to_x(moments[0]))


def write_value(value: float, axis: TimeAxis | None = None) -> str:
    """Text that reads back as the same value."""
    if axis is None:
        return repr(float(value)).removesuffix(".0")
    text = axis.write(value)
    return f"{text}:00" if not axis.has_dates and text.count(":") == 1 else text


def write_rows(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode(errors="replace")
