"""Read one column's cells as numbers, dates or times, and ask about whatever they leave open."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..formatting import format_number
from ..messages import Message
from .cells import HEAD_ROWS, Cells, Floats, Mask, matches, shorten, tidy
from .dates import CLOCK, DATE, read_clock, read_compact_dates, read_dates
from .numbers import EITHER_WAY, MISSING, NUMBER, read_numbers, read_plain
from .questions import Question

_MISSING_CODES = (-99.0, -99.9, -99.99, -999.0, -999.9, -999.99, -9999.0, -99999.0)


@dataclass
class Column:
    values: Floats  # for a date, seconds since 1970; for a time of day, seconds since midnight
    kind: Literal["number", "date", "clock"] = "number"
    questions: list[Question] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)


@dataclass(frozen=True)
class ColumnReader:
    cells: Cells
    name: str
    index: int
    answers: Mapping[str, str]
    separator: str | None
    marks_elsewhere: Callable[[], frozenset[str]]  # the decimal marks that the other columns prove

    def read(self) -> Column:
        sample = tidy(self.cells[:HEAD_ROWS])
        if matches(sample, r"-?[\d.]+(?:e[-+]?\d+)?").all() and not self._may_group_with_points(sample):
            plain = read_plain(self.cells)
            if plain is not None:
                return self._look_for_codes(Column(plain))
        numbers, dates, times = (matches(sample, pattern).sum() for pattern in (NUMBER, DATE, CLOCK))
        if dates > max(numbers, times):
            return self._dates(tidy(self.cells))
        if times > numbers:
            return self._times(tidy(self.cells))
        return self._look_for_codes(self._numbers(tidy(self.cells), sample))

    def _ask(
        self, column: Column, topic: str, prompt: Message, likely: str | None, **options: Message
    ) -> str:
        """Note a question on the column, and return the option to read it with for now."""
        key = f"{topic}:{self.index}"
        answer = self.answers[key] if self.answers.get(key) in options else likely
        column.questions.append(Question(key, prompt, options, answer))
        return answer or next(iter(options))

    def _example(self, among: Mask) -> str:
        return shorten(self.cells[int(among.argmax())].as_py())

    def _may_group_with_points(self, sample: Cells) -> bool:
        """Whether 1.234 may be a thousand here: it is seen, and nothing like 1.5 is."""
        either_way = matches(sample, EITHER_WAY)
        return bool(either_way.any() and not (matches(sample, r".*\d?\.\d.*") & ~either_way).any())

    def _numbers(self, cells: Cells, sample: Cells) -> Column:
        if not self._may_group_with_points(sample):
            gaps = pc.is_in(cells, pc.unique(sample.filter(matches(sample, MISSING))))
            bare = pc.if_else(gaps, pa.scalar(None, pa.string()), cells)
            proves_comma = matches(sample, r"-?\d+,(?:\d\d?|\d{4,})").any()
            if proves_comma and not pc.any(pc.match_substring(bare, ".")).as_py():
                bare = pc.replace_substring(bare, ",", ".")
            plain = read_plain(bare)
            if plain is not None:
                return Column(plain)
        numbers = read_numbers(cells)
        column = Column(numbers.with_point)
        if numbers.unit:
            column.notes.append(
                Message("“{name}” is read as written, in {unit}.", name=self.name, unit=numbers.unit)
            )
        if len(numbers.proven) == 2:
            column.notes.append(Message("“{name}” mixes decimal points and decimal commas.", name=self.name))
        if numbers.proven == {"comma"}:
            column.values = numbers.with_comma
        if len(numbers.proven) == 1 or not numbers.doubtful.any():
            return column
        example, row = self._example(numbers.doubtful), numbers.doubtful.argmax()
        elsewhere = frozenset() if numbers.proven else self.marks_elsewhere()
        likely = next(iter(elsewhere)) if len(elsewhere) == 1 else None
        only_points = not numbers.proven and not matches(cells.filter(numbers.doubtful), ".*,.*").any()
        if only_points and (self.separator is None or (self.separator == "," and "comma" not in elsewhere)):
            return column  # in a workbook, or between commas, 1.234 is how a program writes a fraction
        if only_points and not elsewhere and self.separator != ";":
            likely = "point"
        point, comma = (format_number(values[row], 9) for values in (numbers.with_point, numbers.with_comma))
        prompt = Message(
            "In “{name}”, does {example} mean {first} or {second}?",
            name=self.name,
            example=example,
            first=point,
            second=comma,
        )
        options = {
            "point": Message("{value} (written like 1,000.5)", value=point),
            "comma": Message("{value} (written like 1.000,5)", value=comma),
        }
        if self._ask(column, "decimal", prompt, likely, **options) == "comma":
            column.values = numbers.with_comma
        return column

    def _look_for_codes(self, column: Column) -> Column:
        """Numbers that stand for something else: 20240131 for a date, −999 for a missing value."""
        values = column.values
        lowest = np.fmin.reduce(values, initial=np.inf)
        if 19_000_101 <= lowest <= 20_991_231:
            present = ~np.isnan(values)
            seconds = read_compact_dates(tidy(self.cells.filter(present)))
            if seconds is not None:
                prompt = Message(
                    "In “{name}”, is {example} a date?", name=self.name, example=self._example(present)
                )
                options = {"date": Message("A date"), "number": Message("A number")}
                if self._ask(column, "compact", prompt, "date", **options) == "date":
                    values[present], column.kind = seconds, "date"
        elif lowest in _MISSING_CODES:
            others = values[values > lowest]
            if len(others) > 2 and others.min() - lowest > 2 * (others.max() - others.min()):
                prompt = Message(
                    "In “{name}”, {example} lies far below the rest. Does it mark a missing value?",
                    name=self.name,
                    example=format_number(lowest, 9),
                )
                options = {"missing": Message("A missing value"), "number": Message("A number")}
                if self._ask(column, "code", prompt, "missing", **options) == "missing":
                    values[values == lowest] = np.nan
        return column

    def _dates(self, cells: Cells) -> Column:
        dates = read_dates(cells)
        day_fails, month_fails = np.isnan(dates.day_first), np.isnan(dates.month_first)
        only_day, only_month = (month_fails & ~day_fails).any(), (day_fails & ~month_fails).any()
        column = Column(dates.month_first if only_month and not only_day else dates.day_first, "date")
        doubtful = (dates.day_first != dates.month_first) & ~(day_fails & month_fails)
        if only_day == only_month and doubtful.any():
            example = self._example(doubtful)
            prompt = Message(
                "In “{name}”, does the day or the month come first in {example}?",
                name=self.name,
                example=example,
            )
            likely = (
                "day" if example.count(".") > 1 and not only_day else None
            )  # nobody writes month.day.year
            options = {"day": Message("Day first"), "month": Message("Month first")}
            if self._ask(column, "order", prompt, likely, **options) == "month":
                column.values = dates.month_first
        return column

    def _times(self, cells: Cells) -> Column:
        column = Column(read_clock(cells), "clock")
        two_parts = matches(cells, r"\d+:\d\d")
        if (two_parts == ~np.isnan(column.values)).all():
            prompt = Message(
                "In “{name}”, is {example} hours and minutes, or minutes and seconds?",
                name=self.name,
                example=self._example(two_parts),
            )
            options = {"hours": Message("Hours and minutes"), "minutes": Message("Minutes and seconds")}
            if self._ask(column, "clock", prompt, "hours", **options) == "minutes":
                column.values /= 60
        return column
