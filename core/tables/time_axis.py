"""Dates and times as an x that can be fitted: so many units after a start."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..messages import Message
from .cells import Floats
from .dates import DAY

TIME_UNITS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY, "year": 365.25 * DAY}


def unit_name(unit: str) -> Message:
    return {
        "second": Message("seconds"),
        "minute": Message("minutes"),
        "hour": Message("hours"),
        "day": Message("days"),
        "week": Message("weeks"),
        "year": Message("years"),
    }[unit]


@dataclass(frozen=True)
class TimeAxis:
    origin: float  # the moment that is x = 0, in seconds since 1970
    unit: str  # a key of TIME_UNITS
    has_dates: bool = True  # False for times of day, which are placed on 1 January 1970

    @classmethod
    def spanning(cls, seconds: Floats, has_dates: bool, unit: str | None = None) -> "TimeAxis":
        """Start at the earliest moment, in a unit that suits the span unless one is given."""
        span = seconds.max() - seconds.min()
        if unit is None and has_dates and not (seconds % DAY).any():
            unit = "year" if span >= 5 * TIME_UNITS["year"] else "day"
        suitable = [name for name in ("minute", "hour", "day", "year") if span >= 5 * TIME_UNITS[name]]
        return cls(float(seconds.min()), unit or ["second", *suitable][-1], has_dates)

    def to_x(self, seconds: ArrayLike) -> Floats:
        return np.asarray(np.subtract(seconds, self.origin) / TIME_UNITS[self.unit])

    def to_dates(self, x: ArrayLike) -> NDArray[np.datetime64]:
        milliseconds = 1000 * (self.origin + np.asarray(x, dtype=float) * TIME_UNITS[self.unit])
        return np.asarray(np.rint(milliseconds)).astype("datetime64[ms]")

    def write(self, x: float) -> str:
        """The moment at x, without the parts that say nothing: 2024-01-31, 2024-01-31 08:30 or 08:30."""
        date, time = str(self.to_dates(x)).removesuffix(".000").split("T")
        time = time.removesuffix(":00")
        return f"{date} {time}".removesuffix(" 00:00") if self.has_dates else time

    def describe(self, name: str) -> Message:
        return Message(
            "{name} ({unit} since {start})", name=name, unit=unit_name(self.unit), start=self.write(0)
        )
