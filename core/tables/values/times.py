"""A column of dates or times in seconds: what its cells leave open is settled by the column as a whole."""

from datetime import date

import numpy as np

from ...common.messages import Message
from ...common.time_axis import DAY
from ..cells import Cells, Floats, Mask, matches
from ..questions import Inquiry
from .dates import Dates, in_republic, nearest_in_full, read_clock, read_iso_dates, split_dates

_HOUR = 3600
_LEAP_YEAR = 2000  # dates without a year are placed near it


def read_date_column(cells: Cells, inquiry: Inquiry) -> Floats:
    """Seconds since 1970."""
    if (seconds := read_iso_dates(cells)) is not None:
        return seconds
    dates = _settle_order(_settle_day_or_year(split_dates(cells), inquiry), inquiry)
    years = in_republic(dates.year)
    is_short, is_yearless = years < 100, np.isnan(years) & ~np.isnan(dates.month)
    if is_yearless.any() and np.isnan(years).all():
        years = _place_in_years(dates, inquiry)
    elif is_short.any() and (years >= 100).any():
        years = nearest_in_full(years, np.median(years[years >= 100]))
    elif is_short.any():
        years = in_full(years, inquiry)
    return dates.seconds(years)


def in_full(short_years: Floats, inquiry: Inquiry) -> Floats:
    """Years of two digits with their centuries. The latest may lie a little ahead."""
    years = _past(short_years)
    years += 100 * _turns(years, 100, inquiry)
    return np.asarray(years + 100 * ((date.today().year + 10 - np.nanmax(years)) // 100))


def read_clock_column(cells: Cells, inquiry: Inquiry) -> Floats:
    """Seconds since midnight, or on a stopwatch."""
    seconds = read_clock(cells)
    is_short = matches(cells, r"\d+:\d\d")
    if is_short.any() and _are_minutes(seconds, is_short, matches(cells, r"\d+:\d\d[.,]\d+").any(), inquiry):
        return np.where(is_short, seconds / 60, seconds)
    if not np.nanmax(seconds, initial=0) <= DAY:
        return seconds
    # Without am and pm, 12:30 is followed by 1:00.
    on_dial = np.nanmin(seconds) >= _HOUR and 12 * _HOUR <= np.nanmax(seconds) < 13 * _HOUR
    if on_dial and not matches(cells, ".*[m午].*").any():
        inquiry.conventions["dial"] = "12"
    period = DAY // 2 if "dial" in inquiry.conventions else DAY
    return seconds + period * _turns(seconds, period, inquiry)


def _are_minutes(seconds: Floats, is_short: Mask, has_tenths: np.bool, inquiry: Inquiry) -> bool:
    """Whether 50:00 is minutes and seconds."""
    short, others = seconds[is_short], seconds[~is_short & ~np.isnan(seconds)]
    likely: str | None
    if has_tenths:
        likely = "minutes"
    elif len(others):
        # Beside 1:00:00, the reading that is of the same size.
        ratio = (np.median(short) + 1) / (np.median(others) + 1)
        likely = "minutes" if ratio > 15 else "hours" if ratio < 4 else None
    else:
        # 8:30, 6:50 and 7:40 may as well be times for a mile as times of day.
        may_be_results = short.max() < 13 * _HOUR and np.ptp(short) < 4 * _HOUR and (np.diff(short) < 0).any()
        is_padded = inquiry.example(seconds == short.min()).startswith("0")
        likely = "hours" if 4 * _HOUR <= short.max() <= DAY and (is_padded or not may_be_results) else None
    prompt = Message(
        "In “{name}”, is {example} hours and minutes, or minutes and seconds?",
        name=inquiry.name,
        example=inquiry.example(is_short),
    )
    options = {"hours": Message("Hours and minutes"), "minutes": Message("Minutes and seconds")}
    return inquiry.ask("clock", prompt, likely, **options) == "minutes"


def _turns(values: Floats, period: float, inquiry: Inquiry) -> Floats:
    """How many periods to add to each value that may have wrapped: past midnight, New Year or a century.

    Rows in order show every wrap. Others can show one, as a gap in the middle and none across the ends.
    """
    present = np.flatnonzero(~np.isnan(values))
    written, turns = values[present], np.zeros(len(values))
    if len(written) < 2 or np.ptp(written) < period * 0.75:
        return turns
    jumps = -np.rint(np.diff(written) / period)
    steps = np.diff(written) + period * jumps
    in_order = len(steps) > 1 and np.abs(steps).max() <= period / 4 and _is_one_way(steps)
    if in_order:
        turns[present[1:]] = np.cumsum(jumps)
        turns -= turns[present].min()
    else:
        distinct = np.unique(written)
        widest = np.diff(distinct).argmax()
        turns[present] = (written <= distinct[widest]) & (np.diff(distinct)[widest] >= period / 2)
    if not turns[present].any():
        return np.zeros(len(values))
    span = np.ptp(written + period * turns[present])
    # Hours over several days may be meant as the hour of the day.
    is_clear = span <= period / 6 or (in_order and (span < period or period == 100))
    before, after = (~np.isnan(values) & (turns == turn) for turn in (0, 1))
    prompt = Message(
        "In “{name}”, does {later} come after {earlier}?",
        name=inquiry.name,
        later=inquiry.example(after & (values == values[after].min())),
        earlier=inquiry.example(before & (values == values[before].max())),
    )
    options = {"after": Message("After it"), "before": Message("Before it")}
    return turns * (inquiry.ask("wrap", prompt, "after" if is_clear else None, **options) == "after")


def _is_one_way(steps: Floats) -> bool:
    return bool((steps >= 0).all() or (steps <= 0).all())


def _past(years: Floats) -> Floats:
    """Each year of two digits as the latest such year that has begun."""
    now = date.today().year
    return np.where(years < 100, now - (now - years) % 100, years)


def _day_of_year(dates: Dates) -> Floats:
    start = np.datetime64(str(_LEAP_YEAR), "s").astype(float)
    return np.asarray((dates.seconds(np.full(len(dates.day), _LEAP_YEAR)) - start) / DAY)


def _place_in_years(dates: Dates, inquiry: Inquiry) -> Floats:
    turns = _turns(_day_of_year(dates), 366, inquiry)
    is_leap_day = (dates.month == 2) & (dates.day == 29)
    first = _LEAP_YEAR - turns[is_leap_day.argmax()] if is_leap_day.any() else _LEAP_YEAR + 1
    inquiry.conventions["yearless"] = "yes"
    inquiry.notes.append(
        Message("“{name}” gives no year, so it is drawn from {year} on.", name=inquiry.name, year=int(first))
    )
    return first + turns


def _settle_day_or_year(dates: Dates, inquiry: Inquiry) -> Dates:
    """Jan-29 is a day among Jan-30 and Feb-01, and a month among Dec-28 and Feb-29."""
    open_ = ~np.isnan(dates.either)
    if not open_.any():
        return dates
    readings = {part: dates.with_either_as(part) for part in ("year", "day")}
    days = _day_of_year(readings["day"])[open_]
    if np.isnan(days).any():
        return readings["year"]
    months = np.diff(12 * dates.either[open_] + dates.month[open_])
    day_steps = (np.diff(days) + 183) % 366 - 183
    likely = None
    if len(months) and _is_one_way(months) and np.abs(months).max() < 12:
        likely = "year"
    elif len(months) > 1 and _is_one_way(day_steps) and not _is_one_way(months):
        likely = "day"
    prompt = Message(
        "In “{name}”, is the number in {example} a day or a year?",
        name=inquiry.name,
        example=inquiry.example(open_),
    )
    return readings[inquiry.ask("either", prompt, likely, year=Message("A year"), day=Message("A day"))]


def _settle_order(dates: Dates, inquiry: Inquiry) -> Dates:
    """Which part of 03/04/24 comes first."""
    if not dates.swappable.any():
        return dates
    ordered = {order: dates.in_order(order) for order in ("day", "month", "year")}
    readings = {order: each.seconds(_past(in_republic(each.year))) for order, each in ordered.items()}
    unread = {order: np.isnan(seconds) for order, seconds in readings.items()}
    is_date = ~(unread["day"] & unread["month"] & unread["year"])
    # An order stays possible if it reads every date. If none does, the file mixes them.
    possible = [order for order in readings if not (unread[order] & is_date).any()] or ["day", "month"]
    # One date in the other order does not overturn an answer.
    given = inquiry.answers.get(f"order:{inquiry.index}", "")
    if given in readings and given not in possible and unread[given][is_date].mean() <= 0.5:
        possible.append(given)
    if (~dates.swappable & (dates.year >= 100) & (dates.year < 200)).any() and "year" in possible:
        possible = ["year"]  # 99/12/31 beside 100/01/01
    first = readings[possible[0]]
    doubtful = is_date & np.any([readings[order] != first for order in possible], axis=0)
    if not doubtful.any():
        if len(possible) == 1:
            inquiry.conventions["order"] = possible[0]
        return ordered[possible[0]]
    example = inquiry.example(doubtful)
    labels = {"day": Message("Day first"), "month": Message("Month first"), "year": Message("Year first")}
    usual = [order for order in possible if order != "year"]
    if example.count(".") > 1 and not (unread["day"] & is_date).any():
        usual = ["day"]  # nobody writes month.day.year
    # 31/01/24 could be in 2031, but that is a rival only if it puts the dates closer together.
    has_rival = "year" in possible and _span(readings["year"][is_date]) < _span(first[is_date])
    likely = usual[0] if len(usual) == 1 and not has_rival else None
    prompt = Message(
        "In “{name}”, which part comes first in the date {example}?", name=inquiry.name, example=example
    )
    return ordered[inquiry.ask("order", prompt, likely, **{order: labels[order] for order in possible})]


def _span(seconds: Floats) -> float:
    """The least time that holds these moments, if each may be moved by centuries."""
    century = 36525 * DAY
    moments = np.unique(seconds % century)
    return float(century - np.diff(moments, append=moments[0] + century).max())
