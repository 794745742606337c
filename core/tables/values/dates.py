"""The forms in which people write dates and times, and the parts of each."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...common.time_axis import DAY
from ..cells import Cells, Floats, Mask, matches, strings

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAME = rf"(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_SECOND = r"(?P<second>[0-5]\d(?:\.\d+)?)"
_CLOCK = (
    rf"(?P<half>[上下]午)? ?(?P<hour>\d{{1,3}}):(?P<minute>[0-5]\d)(?::{_SECOND})?"
    r" ?(?P<meridiem>[ap]\.?m\.?)?"
)
_STOPWATCH = r"(?P<minute>\d{1,3}):(?P<second>[0-5]\d[.,]\d+)"
_HOUR = r"(?P<hour>1[0-2]|0?[1-9]) ?(?P<meridiem>[ap]\.?m\.?)"
_ZONE = r" ?(?:z|utc|gmt|(?-i:[A-Z]{1,3}T))? ?(?:(?P<zone_hour>[-+]\d\d):?(?P<zone_minute>\d\d)?)?"
_TIME = rf"(?:(?:t|,? +){_CLOCK}{_ZONE})?"
_REPUBLIC = "(?:中[華华])?民[國国] ?"
_REPUBLIC_START = 1911  # Taiwan counts 1912 as year 1
_FULL_FORMS = [
    rf"(?P<year>\d{{4}}|1\d\d) ?[-/年] ?(?P<month>\d\d?) ?[-/月] ?{_DAY} ?[日号號]?{_TIME}",
    rf"(?P<year>\d{{4}}|1\d\d)[.년] ?(?P<month>\d\d?)[.월] ?{_DAY}[.일]?{_TIME}",
    rf"{_REPUBLIC}(?P<republic>\d+) ?[-/.年] ?(?P<month>\d\d?) ?(?:月|[-/.月] ?{_DAY} ?日?{_TIME})",
    rf"(?P<year>\d{{2,4}}) ?年 ?(?P<month>\d\d?) ?月(?: ?{_DAY} ?日)?",
    rf"(?P<first>\d\d?)[-/.](?P<month>\d\d?)[-/.]{_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_DAY}[-. ]*{_MONTH_NAME}[-, ]*{_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_MONTH_NAME}[- ]{_DAY}[-, ]+{_YEAR}{_TIME}",
    rf"{_MONTH_NAME}[-, ]+(?P<year>\d{{4}})",
    r"(?P<year>[12]\d{3})(?:[-/年]|-?m)(?P<month>\d\d?)月?",
    r"(?P<month>\d\d?)[-/](?P<year>[12]\d{3})",
    r"(?P<year>[12]\d{3})[- ]?q(?P<quarter>[1-4])",
    r"q(?P<quarter>[1-4])[- ]?(?P<year>[12]\d{3})",
]
# Between spaces, each of these may as well be two cells.
_SHORT_FORMS = [
    rf"(?P<year>[12]\d{{3}})[- ]{_MONTH_NAME}",
    rf"{_MONTH_NAME}-(?P<either>\d\d?)",  # Excel writes both a month and a day like this
    rf"(?P<either>\d\d?)-{_MONTH_NAME}",
    rf"{_WEEKDAY}{_MONTH_NAME} {_DAY}",
    rf"{_WEEKDAY}{_DAY}\.? {_MONTH_NAME}",
    rf"(?P<month>\d\d?) ?月 ?{_DAY} ?[日号號]",
]
ISO_DAY = r"\d{4}-\d\d-\d\d"
ISO_MOMENT = rf"{ISO_DAY}[t ]\d\d:[0-5]\d:[0-5]\d"
_COMPACT = r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)"
_SEASON = r"(?P<year>[12]\d{3})[-/](?P<next>(?:[12]\d)?\d\d)"
_YEAR_FORMS = [
    _SEASON,
    rf"{_REPUBLIC}(?P<republic>\d{{1,3}}) ?(?:[學学]?年[度底]?)?",
    rf"(?:{_REPUBLIC})?\d{{1,3}} ?年[度底]? ?\(?(?P<year>[12]\d{{3}})年?\)?",
    rf"(?P<year>[12]\d{{3}})年? ?\((?:{_REPUBLIC})?\d{{1,3}}年\)",
]
_BARE_YEAR_FORMS = [r"(?P<year>[12]\d{3})年?", r"(?P<republic>\d{1,3})年"]  # years only among the above


def _without_names(pattern: str) -> str:
    return re.sub(r"\?P<\w+>", "?:", pattern)


FULL_DATE = _without_names("|".join(_FULL_FORMS))
DATE = _without_names("|".join(_FULL_FORMS + _SHORT_FORMS))
CLOCK = _without_names(f"{_CLOCK}|{_STOPWATCH}|{_HOUR}")
YEAR = _without_names("|".join(_YEAR_FORMS))


@dataclass(frozen=True)
class Dates:
    """The parts of each date as they are written. NaN is a part, or a whole date, that is not there."""

    year: Floats
    month: Floats
    day: Floats
    time: Floats  # seconds since midnight
    swappable: Mask  # like 03/04/24, and taken as day, month, year
    either: Floats  # the number in Jan-24, which is a year or a day

    def in_order(self, order: str) -> "Dates":
        """With the "day", the "month" or the "year" first, where the form leaves that open."""
        if order == "day":
            return self
        other = getattr(self, order)  # it changes places with the day
        day, other = np.where(self.swappable, [other, self.day], [self.day, other])
        return replace(self, day=day, **{order: other})

    def with_either_as(self, part: str) -> "Dates":
        """With the number in Jan-24 as the "day" or the "year"."""
        is_open = ~np.isnan(self.either)
        if part == "day":
            return replace(self, day=np.where(is_open, self.either, self.day))
        return replace(self, year=np.where(is_open, self.either, self.year))

    def seconds(self, year: Floats) -> Floats:
        """Since 1970, given the full years. NaN where the calendar has no such day."""
        day = np.nan_to_num(self.day, nan=1)
        months = np.nan_to_num(12 * (year - 1970) + self.month - 1).astype(np.int64).astype("datetime64[M]")
        start, end = ((months + later).astype("datetime64[D]").astype(np.int64) for later in (0, 1))
        real = (self.month >= 1) & (self.month <= 12) & (day >= 1) & (day <= end - start) & (year >= 0)
        return np.where(real, (start + day - 1) * DAY + self.time, np.nan)


def read_iso_dates(cells: Cells) -> Floats | None:
    """The fast way, for a column in which every cell is a date as a program writes it."""
    try:
        return np.asarray(pc.cast(cells, pa.timestamp("us")).cast(pa.int64()).to_numpy() / 1e6)
    except pa.ArrowInvalid:
        return None


def split_dates(cells: Cells, forms: Iterable[str] = (*_FULL_FORMS, *_SHORT_FORMS)) -> Dates:
    """Split tidied cells. A time with an offset becomes UTC; one without is taken as written."""
    year, month, day, time, either = np.full((5, len(cells)), np.nan)
    swappable = np.zeros(len(cells), bool)
    for found, parts in _matching(cells, forms):
        year[found] = _year(parts)
        month[found] = 3 * parts["quarter"] - 2 if "quarter" in parts else parts["month"]
        day[found] = parts.get("first", parts.get("day", np.nan))
        either[found] = parts.get("either", np.nan)
        time[found], swappable[found] = _time_of_day(parts), "first" in parts
    return Dates(year, month, day, time, swappable, either)


def in_republic(years: Floats) -> Floats:
    """Years of three digits are counted as in Taiwan, and then so are those of two beside them."""
    is_republic = ((years >= 100) & (years < 200)).any()
    return np.where(is_republic & (years < 200), years + _REPUBLIC_START, years)


def nearest_in_full(years: Floats, near: Floats | float) -> Floats:
    """Years of two digits in the century that brings them closest to `near`."""
    return np.where(years < 100, years + 100 * np.rint((near - years) / 100), years)


def read_compact_dates(cells: Cells) -> Floats:
    """20240131 as a date, and NaN for any other cell."""
    dates = split_dates(cells, [_COMPACT])
    return dates.seconds(dates.year)


def read_years(cells: Cells) -> tuple[Floats, bool] | None:
    """民國108年 as 2019, and 2009/10 as the year it starts in; with whether there are such spans.

    None if 2009/10 may be a month, because some such cell does not run into the next year.
    """
    years, has_spans = np.full(len(cells), np.nan), False
    for found, parts in _matching(cells, _YEAR_FORMS + _BARE_YEAR_FORMS):
        years[found] = _year(parts)
        if "next" in parts:
            has_spans = True
            is_lone = found.sum() < min(2, len(cells))
            if is_lone or ((parts["next"] - parts["year"]) % 100 != 1).any():
                return None
    return years, has_spans


def read_clock(cells: Cells) -> Floats:
    """Times without a date, in seconds. 12:30 is taken as hours and minutes."""
    seconds = np.full(len(cells), np.nan)
    for found, parts in _matching(cells, [_CLOCK, _STOPWATCH, _HOUR]):
        seconds[found] = _time_of_day(parts)
    return seconds


def _matching(cells: Cells, forms: Iterable[str]) -> Iterator[tuple[Mask, dict[str, Floats]]]:
    """For each form in turn, the cells left that have it, and their parts."""
    left = np.ones(len(cells), bool)
    for form in forms:
        found = left & matches(cells, _without_names(form)) if left.any() else left
        if found.any():
            left = left & ~found
            yield found, _parts(cells.filter(found), form)


def _year(parts: dict[str, Floats]) -> Floats | float:
    return parts["republic"] + _REPUBLIC_START if "republic" in parts else parts.get("year", np.nan)


def _parts(cells: Cells, form: str) -> dict[str, Floats]:
    """The numbers in each named group of the form; NaN where a cell lacks that part."""
    groups = pc.extract_regex(cells, f"(?i)^(?:{form})$")
    parts = {}
    for field in groups.type:
        text = pc.struct_field(groups, field.name)
        if field.name == "name":
            parts["month"] = np.asarray(pc.index_in(pc.utf8_lower(text), strings(_MONTHS))) + 1.0
        elif field.name in ("half", "meridiem"):
            afternoon = np.where(matches(text, ""), np.nan, matches(text, "p.*|下午"))
            parts["afternoon"] = np.fmax(afternoon, parts.get("afternoon", np.nan))
        else:
            text = pc.if_else(pc.equal(text, ""), "nan", pc.replace_substring(text, ",", "."))
            parts[field.name] = np.asarray(pc.cast(text, pa.float64()))
    return parts


def _time_of_day(parts: dict[str, Floats]) -> Floats:
    hour, minute, second, zone_hour, zone_minute = (
        np.nan_to_num(parts.get(name, np.zeros(1)))
        for name in ("hour", "minute", "second", "zone_hour", "zone_minute")
    )
    afternoon = parts.get("afternoon", np.full(1, np.nan))
    hour = np.where(np.isnan(afternoon), hour, hour % 12 + 12 * afternoon)
    return np.asarray(
        3600 * (hour - zone_hour) + 60 * (minute - np.copysign(zone_minute, zone_hour)) + second
    )
