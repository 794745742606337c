"""The visitor's own table. It lives in their session alone, and is replaced only by one that can be used.

A file or a way of reading it that fails is kept aside as `pending`, so that the visitor can put it right
while every page goes on showing the earlier data.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import streamlit as st

from core import InputError, Message
from core.time_axis import TIME_UNITS
from ui import settings
from ui.session import remember
from ui.settings import Choice, Setting, is_integer

from .dataset import Dataset
from .samples import SAMPLES

if TYPE_CHECKING:
    from core.tables import Points, Table

# How a file is read and which columns are used. What is absent is worked out from the file.
Reading = dict[str, Any]

_FILE_OPTIONS = {
    "sheet": lambda value: isinstance(value, str) and len(value) <= 200,
    "encoding": lambda value: isinstance(value, str) and len(value) <= 20,
    "first_row": lambda value: is_integer(value, 1, 1000),
    "sideways": lambda value: isinstance(value, bool),
    "keep_totals": lambda value: isinstance(value, bool),
    "answers": lambda value: (
        isinstance(value, dict) and all(isinstance(each, str) for each in value.values())
    ),
}
_COLUMN_OPTIONS = {
    "x": lambda value: (
        isinstance(value, list) and bool(value) and all(is_integer(column, 0, 10**4) for column in value)
    ),
    "y": lambda value: is_integer(value, 0, 10**4),
    "time_unit": lambda value: isinstance(value, str) and value in TIME_UNITS,
}
_OPTIONS = _FILE_OPTIONS | _COLUMN_OPTIONS

SOURCE = Choice("data.source", "a", [*SAMPLES, "generator", "points", "own"])
READING: Setting[Reading] = Setting(
    "data.reading",
    {},
    lambda reading: (
        isinstance(reading, dict)
        and all(name in _OPTIONS and _OPTIONS[name](value) for name, value in reading.items())
    ),
)


@dataclass(frozen=True, eq=False)
class File:
    name: str | Message
    data: bytes


@dataclass(frozen=True)
class Attempt:
    """A file, how it was read, and how far that got."""

    file: File
    reading: Reading
    table: "Table | None" = None
    points: "Points | None" = None
    dataset: Dataset | None = None
    problem: Message | None = None


def in_use() -> Attempt | None:
    """The visitor's table as the pages use it, if they have one."""
    file: File | None = st.session_state.get("own-file")
    if file is None:
        return None
    attempt = remember("own", (file, READING.get()), lambda: try_reading(file, READING.get()))
    return attempt if attempt.dataset else None


def pending() -> Attempt | None:
    attempt: Attempt | None = st.session_state.get("own-pending")
    return attempt


def dismiss() -> None:
    st.session_state.pop("own-pending", None)


def await_upload() -> None:
    """The settings were made for a table that is gone. If the next change is an upload, they stay."""
    SOURCE.reset()
    st.session_state["own-awaited"] = settings.snapshot()


def load(file: File, reading: Reading) -> None:
    """Make this the data of every page or, if it cannot be used, leave it pending."""
    reading = {name: value for name, value in reading.items() if value is not None}
    attempt = try_reading(file, reading)
    if attempt.problem:
        st.session_state["own-pending"] = attempt
        return
    if st.session_state.pop("own-awaited", None) == settings.snapshot():
        keep(attempt)
        settings.apply({SOURCE.id: "own"})
        return
    is_new = st.session_state.get("own-file") is not file
    READING.set(attempt.reading)
    keep(attempt)
    if is_new or SOURCE.get() != "own":
        SOURCE.set("own")


def keep(attempt: Attempt) -> None:
    """Put a usable attempt in place without resetting any other setting."""
    settings.apply({READING.id: attempt.reading})
    st.session_state["own-file"] = attempt.file
    remember("own", (attempt.file, attempt.reading), lambda: attempt)
    dismiss()


def try_reading(file: File, reading: Reading) -> Attempt:
    # Imported here because Arrow is slow to load, and most visitors bring no file.
    from core import Regression, tables

    options = {name: value for name, value in reading.items() if name in _FILE_OPTIONS}
    table = None
    try:
        table = remember("table", (file, options), lambda: tables.read_table(file.data, **options))
        chosen = [*reading.get("x", []), reading.get("y", -1)]
        if "x" not in reading or not set(chosen) <= set(table.numeric):
            x, y = tables.suggest_columns(table)
            reading = reading | {"x": [x], "y": y}
        points = tables.choose_points(table, reading["x"], reading["y"], reading.get("time_unit"))
        # Data that no model fits, such as a constant x, would leave every page with nothing to show.
        Regression(points.x, points.y, names=points.x_names)
    except InputError as error:
        return Attempt(file, reading, table, problem=error.message)
    times = {index: axis for index, axis in enumerate(points.x_axes) if axis}
    dataset = Dataset(
        points.x,
        points.y,
        tuple(points.x_names),
        points.y_name,
        measured=True,
        x_times=times,
        y_time=points.y_axis,
    )
    return Attempt(file, reading, table, points, dataset)
