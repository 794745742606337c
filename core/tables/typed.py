"""Single values that a person types, and cells written back as a file that `read_table` reads."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ..common.messages import InputError
from ..common.time_axis import DAY, TimeAxis
from .cells import Cells, Floats, matches, shorten, strings, tidy
from .points import LARGEST_VALUE
from .units import measure, unit_in_name
from .values.dates import YEAR, in_republic, nearest_in_full, read_clock, read_years, split_dates
from .values.numbers import NUMBER, read_numbers


def read_value(
    text: str,
    column: Floats,
    name: str = "x",
    axis: TimeAxis | None = None,
    conventions: Mapping[str, str] = {},
) -> float:
    """A value for this column, written as the column is: in its unit, with its decimal mark and date order.

    `column` holds its values, and `conventions` is from `Points.x_conventions`.
    """
    cell, shown = tidy(strings([text])), shorten(text)
    low, high = float(column.min()), float(column.max())
    if axis is not None:
        readings = {float(axis.to_x(seconds)) for seconds in _moments(cell, axis, high, conventions)}
        if len(readings) != 1:
            raise InputError(
                "“{text}” is not a clear date or time. Write it like {example}.",
                text=shown,
                example=write_value(0, axis),
            )
        return readings.pop()
    if matches(cell, YEAR)[0] and (years := read_years(cell)):
        return float(years[0][0])
    numbers = read_numbers(cell)
    value = float(numbers.with_point[0])
    if not abs(value) <= LARGEST_VALUE:
        raise InputError("“{text}” is not a number that can be used.", text=shown)
    if numbers.doubtful[0] and "," in cell[0].as_py():
        if "decimal" not in conventions:
            raise InputError("{text} can be read in two ways. Write it without the comma.", text=shown)
        value = float(numbers.with_comma[0]) if conventions["decimal"] == "comma" else value
    elif numbers.doubtful[0] and conventions.get("decimal") == "comma":
        # The file writes a thousand as 1.000, but the page writes fractions with a point.
        value = value if max(-low, high) < 30 * abs(value) else float(numbers.with_comma[0])
    unit = conventions.get("unit") or unit_in_name(name)
    is_in_name = not unit and numbers.unit != "%" and numbers.unit in re.split(r"[\s_()\[\]]", name)
    if not numbers.unit or is_in_name:
        return value
    is_known = unit or matches(cell, NUMBER)[0] or measure(numbers.unit)
    readings = _in_unit(value, numbers.unit, unit, (low, high), "unit" in conventions) if is_known else set()
    if len(readings) != 1:
        raise InputError(
            "It is not clear what “{text}” is in the unit of “{name}”. Write the number alone.",
            text=shown,
            name=shorten(name),
        )
    return readings.pop()


def _in_unit(value: float, typed: str, unit: str, ends: tuple[float, float], is_written: bool) -> set[float]:
    """What a value in the typed unit may be in the column's. That `is_written` in its cells, or guessed."""
    low, high = ends

    def among_the_data(*values: float) -> set[float]:
        return {each for each in values if low - (high - low) / 2 <= each <= high + (high - low) / 2}

    source, target = measure(typed), measure(unit)
    if source and target and source[0] == target[0]:
        return {value * source[1] / target[1]}
    if typed == "%" and not is_written and not target:
        # A spreadsheet shows 85% and holds 0.85.
        size = max(-low, high)
        by_size = {value / 100} if size <= 1.5 else {value} if size > 10 else set()
        return among_the_data(value, value / 100) & by_size or among_the_data(value, value / 100) or by_size
    if typed.lstrip("°").lower() == unit.lstrip("°").lower():
        return {value}
    return set() if unit else among_the_data(value)


def _moments(cell: Cells, axis: TimeAxis, high: float, conventions: Mapping[str, str]) -> list[float]:
    """What the cell may mean, in seconds. A part that it leaves out is taken to be near the data."""
    middle = axis.to_dates(high / 2)
    if not axis.has_dates:
        seconds = float(read_clock(cell)[0])
        if conventions.get("clock") == "minutes" and matches(cell, r"\d+:\d\d")[0]:
            # The figure's axis says 00:40 for forty minutes.
            seconds /= 1 if 0 <= axis.to_x(seconds) <= high else 60
        elif (
            np.isnan(seconds) and (unit := measure((length := read_numbers(cell)).unit)) and unit[0] == "time"
        ):
            seconds = float(length.with_point[0]) * unit[1]
        if conventions.get("wrap") == "after" and seconds < DAY:
            period = DAY // 2 if "dial" in conventions else DAY
            seconds += period * np.rint((middle.astype(float) / 1000 - seconds) / period)
        return [] if np.isnan(seconds) else [seconds]
    dates = split_dates(cell)
    if not np.isnan(dates.either[0]):
        if "either" not in conventions:
            return []
        dates = dates.with_either_as(conventions["either"])
    near = 1970 + middle.astype(float) / 1000 / (365.25 * DAY)
    moments = {}
    for order in ("day", "month", "year"):
        ordered = dates.in_order(order)
        year = nearest_in_full(in_republic(ordered.year), near)
        if np.isnan(year[0]) and "yearless" in conventions:
            year = np.rint(near - (ordered.month - 0.5) / 12)
        if not np.isnan(seconds := ordered.seconds(year)[0]):
            moments[order] = seconds
    order = conventions.get("order", "")
    return [moments[order]] if order in moments else list(moments.values())


def write_value(value: float, axis: TimeAxis | None = None) -> str:
    """Text that reads back as the same value."""
    if axis is None:
        return repr(float(value)).removesuffix(".0")
    return axis.write_unmistakably(value)


def write_rows(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode(errors="replace")
