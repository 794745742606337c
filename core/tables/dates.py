"""Dates and times as people write them, turned into seconds since the start of 1970."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..time_axis import DAY
from .cells import Cells, Floats, matches, strings

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NAME = rf"(?P<name>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_CLOCK = (
    r"(?P<half>[上下]午)? ?(?P<hour>\d{1,3}):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<meridiem>[ap]\.?m\.?)?"
)
_ZONE = r" ?(?:z|utc|gmt)?(?:(?P<zone_hour>[-+]\d\d):?(?P<zone_minute>\d\d)?)?"
_TIME = rf"(?:(?:t|,? +){_CLOCK}{_ZONE})?"
_DATE_FORMS = [
    # A year of three digits is counted from 1912, as in Taiwan.
    rf"(?:民國)?(?P<year>\d{{4}}|1\d\d) ?[-/年] ?(?P<month>\d\d?) ?[-/月] ?{_DAY} ?[日号號]?{_TIME}",
    rf"(?P<year>\d{{4}})\.(?P<month>\d\d?)\.{_DAY}{_TIME}",
    rf"(?P<first>\d\d?)[-/.](?P<other>\d\d?)[-/.]{_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_DAY}[-. ]*{_MONTH_NAME}[-, ]*{_YEAR}{_TIME}",
    rf"{_WEEKDAY}{_MONTH_NAME}[- ]{_DAY}[-, ]+{_YEAR}{_TIME}",
    rf"{_MONTH_NAME}[-, ]+(?P<year>\d{{4}})",
    rf"{_MONTH_NAME}-(?P<year>\d\d)",  # as Excel writes a month
    r"(?P<year>[12]\d{3})(?:[-/年]|-?m)(?P<month>\d\d?)月?",
    r"(?P<month>\d\d?)[-/](?P<year>[12]\d{3})",
    r"(?P<year>[12]\d{3})[- ]?q(?P<quarter>[1-4])",
    r"q(?P<quarter>[1-4])[- ]?(?P<year>[12]\d{3})",
]
ISO_DAY = r"\d{4}-\d\d-\d\d"
ISO_MOMENT = rf"{ISO_DAY}[t ]\d\d:[0-5]\d:[0-5]\d"
SEASON = r"[12]\d{3}[-/](?:[12]\d)?\d\d"
_COMPACT = r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)"


def _without_names(pattern: str) -> str:
    return re.sub(r"\?P<\w+>", "?:", pattern)


DATE = _without_names("|".join(_DATE_FORMS))
CLOCK = _without_names(_CLOCK)


@dataclass(frozen=True)
class Dates:
    """A column read in each order. They differ only in cells like 03/04/24; NaN is no date that way."""

    day_first: Floats
    month_first: Floats
    year_first: Floats


def read_dates(cells: Cells) -> Dates:
    """Read tidied cells. A time with a zone becomes UTC; one without is taken as written."""
    try:
        microseconds = pc.cast(cells, pa.timestamp("us")).cast(pa.int64()).to_numpy()
        return Dates(*[microseconds / 1e6] * 3)
    except pa.ArrowInvalid:
        pass  # not all in ISO form
    dates = Dates(*np.full((3, len(cells)), np.nan))
    for form in _DATE_FORMS:
        found = matches(cells, _without_names(form))
        if found.any():
            parts = _parts(cells.filter(found), form)
            first, other = parts.get("first"), parts.get("other")
            if first is None or other is None:
                dates.day_first[found] = dates.month_first[found] = dates.year_first[found] = _seconds(parts)
            else:
                dates.day_first[found] = _seconds(parts | {"day": first, "month": other})
                dates.month_first[found] = _seconds(parts | {"day": other, "month": first})
                dates.year_first[found] = _seconds(
                    parts | {"year": first, "month": other, "day": parts["year"]}
                )
    return dates


def read_compact_dates(cells: Cells) -> Floats | None:
    """20240131 as a date, if every cell is one."""
    if not matches(cells, _without_names(_COMPACT)).all():
        return None
    seconds = _seconds(_parts(cells, _COMPACT))
    return None if np.isnan(seconds).any() else seconds


def read_seasons(cells: Cells) -> Floats | None:
    """2009/10 or 2009-2010 as the year it starts in, if every such cell runs into the next year."""
    found = matches(cells, SEASON)
    parts = _parts(cells.filter(found), r"(?P<year>\d+)\D(?P<next>\d+)")
    if found.sum() < 2 or ((parts["next"] - parts["year"]) % 100 != 1).any():
        return None
    years = np.full(len(cells), np.nan)
    years[found] = parts["year"]
    return years


def read_clock(cells: Cells) -> Floats:
    """Times without a date, as seconds since midnight."""
    seconds = np.full(len(cells), np.nan)
    found = matches(cells, CLOCK)
    seconds[found] = _time_of_day(_parts(cells.filter(found), _CLOCK))
    return seconds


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
            parts[field.name] = np.asarray(pc.cast(pc.if_else(pc.equal(text, ""), "nan", text), pa.float64()))
    return parts


def _seconds(parts: dict[str, Floats]) -> Floats:
    year = parts["year"]
    year = year + np.select([year < 69, year < 100, year < 200], [2000, 1900, 1911], 0)
    month = 3 * parts["quarter"] - 2 if "quarter" in parts else parts["month"]
    day = parts.get("day", np.ones_like(year))
    months = (12 * (year - 1970) + month - 1).astype(np.int64).astype("datetime64[M]")
    start, end = ((months + later).astype("datetime64[D]").astype(np.int64) for later in (0, 1))
    real = (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
    return np.where(real, (start + day - 1) * DAY + _time_of_day(parts), np.nan)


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
