"""Dates and times as an x that can be fitted: so many units after a start."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import Array
from .messages import Message

DAY = 86_400
TIME_UNITS = {"second": 1, "minute": 60, "hour": 3600, "day": DAY, "week": 7 * DAY, "year": 365.25 * DAY}


_TICK_STEPS = [
    (unit, step)
    for unit, steps in {
        "ms": (1, 10, 50, 200),
        "s": (1, 2, 5, 15, 30),
        "m": (1, 2, 5, 15, 30),
        "h": (1, 3, 6, 12),
        "D": (1, 2, 4, 7, 14),
        "M": (1, 2, 3, 6),
        "Y": (1, 2, 5, 10, 20, 50, 100),
    }.items()
    for step in steps
]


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
    def spanning(cls, seconds: Array, has_dates: bool, unit: str | None = None) -> "TimeAxis":
        """Start at the earliest moment, in a unit that suits the span unless one is given."""
        span = seconds.max() - seconds.min()
        if unit is None and has_dates and not (seconds % DAY).any():
            unit = "year" if span >= 5 * TIME_UNITS["year"] else "day"
        suitable = [name for name in ("minute", "hour", "day", "year") if span >= 5 * TIME_UNITS[name]]
        return cls(float(seconds.min()), unit or ["second", *suitable][-1], has_dates)

    def to_x(self, seconds: ArrayLike) -> Array:
        return np.asarray(np.subtract(seconds, self.origin) / TIME_UNITS[self.unit])

    def to_dates(self, x: ArrayLike) -> NDArray[np.datetime64]:
        milliseconds = 1000 * (self.origin + np.asarray(x, dtype=float) * TIME_UNITS[self.unit])
        return np.asarray(np.rint(milliseconds)).astype("datetime64[ms]")

    def write(self, x: float) -> str:
        """The moment at x, without the parts that say nothing: 2024-01-31, 2024-01-31 08:30 or 08:30."""
        if not self.has_dates:
            # A stopwatch may run past 24 hours.
            milliseconds = round(1000 * (self.origin + x * TIME_UNITS[self.unit]))
            hours, rest = divmod(abs(milliseconds), 3_600_000)
            clock = f"{'−' * (milliseconds < 0)}{hours:02}:{rest // 60_000:02}:{rest % 60_000 / 1000:06.3f}"
            return clock.removesuffix(".000").removesuffix(":00")
        moment = str(self.to_dates(x)).replace("T", " ")
        return moment.removesuffix(".000").removesuffix(":00").removesuffix(" 00:00")

    def write_unmistakably(self, x: float) -> str:
        """A time alone keeps its seconds, or 00:40 could be read as minutes and seconds."""
        text = self.write(x)
        return f"{text}:00" if not self.has_dates and text.count(":") == 1 else text

    def describe(self, name: str) -> Message:
        return Message(
            "{name} ({unit} since {start})", name=name, unit=unit_name(self.unit), start=self.write(0)
        )

    def ticks(self, low: float, high: float, most: int = 5) -> tuple[list[float], list[str]]:
        """Round moments between two values of x: their places, and their labels."""
        first, last = self.to_dates([low, high])
        for unit, step in _TICK_STEPS:
            start, stop = (int(end.astype(f"datetime64[{unit}]").astype(np.int64)) for end in (first, last))
            if stop - start <= most * step:
                break
        else:
            step = (stop - start) // most
        # Years are counted from 1970, but should be round as they are written.
        shift = 1970 if unit == "Y" else 0
        counts = np.arange((start + shift) // step + 1, (stop + shift) // step + 1) * step - shift
        moments = counts.astype(f"datetime64[{unit}]")
        places = self.to_x(moments.astype("datetime64[ms]").astype(np.int64) / 1000).tolist()
        if unit in ("Y", "M") and self.has_dates:
            return places, [str(moment) for moment in moments]
        return places, [self.write(place) for place in places]
