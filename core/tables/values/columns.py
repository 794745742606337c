"""Read one column's cells as numbers, dates or times."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from ...common.messages import Message
from ..cells import Floats, matches, spread, take, tidy
from ..questions import Inquiry, Question
from .codes import as_dates, without_codes
from .dates import CLOCK, DATE, YEAR, read_years
from .decimals import read_number_column, read_without_doubt
from .numbers import AMOUNT
from .times import in_full, read_clock_column, read_date_column


@dataclass(frozen=True)
class Column:
    values: Floats  # for a date, seconds since 1970; for a time of day, seconds since midnight
    kind: Literal["number", "date", "clock"]
    inquiry: Inquiry

    @cached_property
    def ends(self) -> tuple[float, float]:
        """The least and the greatest value."""
        least = np.fmin.reduce(self.values, initial=np.inf)
        return float(least), float(np.fmax.reduce(self.values, initial=-np.inf))

    @property
    def questions(self) -> list[Question]:
        return self.inquiry.questions

    @property
    def notes(self) -> list[Message]:
        return self.inquiry.notes


def read_column(inquiry: Inquiry, parsed: Any, marks_elsewhere: Callable[[], set[str]]) -> Column:
    """`parsed` holds the values that follow the cells, if a long file's were parsed as it was split."""
    column = _read_cells(inquiry, marks_elsewhere)
    if parsed is not None:
        values = np.concatenate([column.values, *map(_values_of, parsed.chunks)])
        column = Column(values, "date" if pa.types.is_temporal(parsed.type) else "number", inquiry)
    if column.kind != "number":
        return column
    if (dates := as_dates(column.values, column.ends[0], inquiry)) is not None:
        return Column(dates, "date", inquiry)
    values = without_codes(column.values, column.ends, inquiry)
    return column if values is column.values else Column(values, "number", inquiry)


def _read_cells(inquiry: Inquiry, marks_elsewhere: Callable[[], set[str]]) -> Column:
    sample = tidy(take(inquiry.cells, spread(len(inquiry.cells))))
    is_plain = matches(sample, r"\D*|-?\d+(?:[.,]\d+)?(?:e[-+]?\d+)?").all()
    if is_plain and (values := read_without_doubt(inquiry.cells, sample, inquiry)) is not None:
        have_two_digits = matches(sample, r"\d\d").all()
        if have_two_digits and (np.diff(values) < -90).any() and (np.diff(values) % 100 < 10).all():
            values = in_full(values, inquiry)  # 98, 99, 00, 01
        return Column(values, "number", inquiry)
    cells = tidy(inquiry.cells)
    if not is_plain:  # or there is no need to compile the long patterns
        years, dates, times = (matches(sample, form) for form in (YEAR, DATE, CLOCK))
        numbers = (matches(sample, AMOUNT) & ~dates & ~times).sum()
        if years.sum() > max(numbers / 2, (dates & ~years).sum()) and (read := read_years(cells)):
            if read[1]:
                inquiry.notes.append(
                    Message("In “{name}”, a span of years is read as its first year.", name=inquiry.name)
                )
            return Column(read[0], "number", inquiry)
        if dates.sum() > max(numbers, times.sum()):
            return Column(read_date_column(cells, inquiry), "date", inquiry)
        if times.sum() > numbers:
            return Column(read_clock_column(cells, inquiry), "clock", inquiry)
    if (values := read_without_doubt(cells, sample, inquiry)) is not None:
        return Column(values, "number", inquiry)
    return Column(read_number_column(cells, inquiry, marks_elsewhere), "number", inquiry)


def _values_of(parsed: Any) -> Floats:
    """Numbers as they are, dates as seconds since 1970, and gaps as NaN."""
    if pa.types.is_temporal(parsed.type):
        parsed = parsed.cast(pa.timestamp("s")).cast(pa.int64())
    return np.asarray(parsed, float)
