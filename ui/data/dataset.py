"""Points, with what a page needs to label them."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..engine import Message, TimeAxis


@dataclass(frozen=True, eq=False)
class Dataset:
    # (n,) for one column, or (n, k).
    x: NDArray[np.float64]
    y: NDArray[np.float64]
    # Column names are users' text.
    x_names: tuple[str, ...] = ("x",)
    y_name: str = "y"
    credit: Message | None = None
    # Real measurements come in awkward units, so descent starts standardised on them.
    measured: bool = False
    # For columns of dates or times, what their numbers count: by position among the x columns, and for y.
    x_times: Mapping[int, TimeAxis] = field(default_factory=dict)
    y_time: TimeAxis | None = None
    # For each x column of a file, how it is written: its unit, date order and so on.
    x_conventions: Sequence[Mapping[str, str]] = ()
    # True if these are not the points of their file or sample, but were changed by hand.
    edited: bool = False

    def fingerprint(self) -> str:
        """Tells one set of points from another. A long one is judged by a thousand of its rows."""
        step = 1 + len(self.y) // 1000
        return f"{len(self.y)}-{zlib.crc32(self.x[::step].tobytes() + self.y[::step].tobytes())}"


def short_name(name: str, longest: int = 44) -> str:
    """A long name loses its upper header rows first, which say least about this column."""
    parts = name.split(" / ")
    while len(parts) > 2 and len(" / ".join(parts)) > longest:
        parts.pop(0)
    name = " / ".join(parts)
    return name if len(name) <= longest else name[: longest - 1] + "…"
