"""Read one column's cells as numbers, dates or times, and ask about whatever they leave open."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..formatting import format_number
from ..messages import Message
from .cells import HEAD_ROWS, PLAIN_NUMBER, Cells, Floats, Mask, matches, shorten, tidy
from .dates import CLOCK, DATE, SEASON, read_clock, read_compact_dates, read_dates, read_seasons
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

    def read(self, rest: Sequence[Floats] = ()) -> Column:
        """`rest` holds the values that follow the cells, if a long file's were parsed as it was split."""
        column = self._read_cells()
        if rest:
            column.values = np.concatenate([column.values, *rest])
        if column.kind == "number":
            self._look_for_codes(column)
        return column

    def _read_cells(self) -> Column:
        sample = tidy(self.cells[:HEAD_ROWS])
        if matches(sample, PLAIN_NUMBER).all() and not self._may_group_with_points(sample):
            plain = read_plain(self.cells)
            if plain is not None:
                return Column(plain)
        if matches(sample, r"|-?\d+(?:[.,]\d+)?").all():  # no need to compile the long patterns below
            return self._numbers(tidy(self.cells), sample)
        if matches(sample, SEASON).mean() > 0.5 and (years := read_seasons(tidy(self.cells))) is not None:
            return Column(
                years,
                notes=[Message("In “{name}”, a span of years is read as its first year.", name=self.name)],
            )
        numbers, dates, times = (matches(sample, pattern).sum() for pattern in (NUMBER, DATE, CLOCK))
        if dates > max(numbers, times):
            return self._dates(tidy(self.cells))
        if times > numbers:
            return self._times(tidy(self.cells))
        return self._numbers(tidy(self.cells), sample)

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

    def _look_for_codes(self, column: Column) -> None:
        """Numbers that stand for something else: 20240131 for a date, −999 for a missing value."""
        values = column.values
        lowest = np.fmin.reduce(values, initial=np.inf)
        if 19_000_101 <= lowest <= 20_991_231:
            present = ~np.isnan(values)
            seconds = read_compact_dates(pc.cast(pa.array(values[present]), pa.string()))
            if seconds is not None:
                prompt = Message(
                    "In “{name}”, is {example} a date?", name=self.name, example=format_number(lowest)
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

    def _dates(self, cells: Cells) -> Column:
        dates = read_dates(cells)
        readings = {"day": dates.day_first, "month": dates.month_first, "year": dates.year_first}
        unread = {order: np.isnan(seconds) for order, seconds in readings.items()}
        is_date = ~(unread["day"] & unread["month"] & unread["year"])
        # An order stays possible if it reads every date. If none does, the file mixes them.
        possible = [order for order in readings if not (unread[order] & is_date).any()] or ["day", "month"]
        column = Column(readings[possible[0]], "date")
        doubtful = is_date & np.any([readings[order] != column.values for order in possible], axis=0)
        if not doubtful.any():
            return column
        example = self._example(doubtful)
        labels = {"day": Message("Day first"), "month": Message("Month first"), "year": Message("Year first")}
        usual = [order for order in possible if order != "year"]
        if example.count(".") > 1 and not (unread["day"] & is_date).any():
            usual = ["day"]  # nobody writes month.day.year
        # 31/01/24 could be in 2031, but that is a rival only if it puts the dates closer together.
        has_rival = "year" in possible and np.ptp(dates.year_first[is_date]) < np.ptp(column.values[is_date])
        likely = usual[0] if len(usual) == 1 and not has_rival else None
        prompt = Message(
            "In “{name}”, which part comes first in the date {example}?", name=self.name, example=example
        )
        column.values = readings[
            self._ask(column, "order", prompt, likely, **{order: labels[order] for order in possible})
        ]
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
