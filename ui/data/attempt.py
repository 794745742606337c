"""A visitor's file, a way of reading it, and what comes of the two.

A file never changes. All that the visitor chooses or corrects is in a reading, of which each sheet has its
own.
"""

import secrets
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..engine import InputError, Message
from ..memory import Memory
from ..settings.data import Edit
from ..settings.reading import CORRECTIONS, FILE_OPTIONS, Reading
from .dataset import Dataset
from .edits import by_row

if TYPE_CHECKING:
    from ..engine import tables
    from .grid import Draft

BROUGHT, TYPED, SHARED = "brought", "typed", "shared"
# For text that the app wrote itself: the layout is known, and every row is meant to be fitted.
_AS_WRITTEN = {"encoding": "utf_8", "first_row": 2, "sideways": False, "keep_totals": True}


@dataclass(eq=False)
class File:
    name: str | Message
    data: bytes
    # BROUGHT, TYPED, SHARED, or the source that it is a copy of.
    origin: str = BROUGHT
    # True if the data was changed by hand before it came here.
    edited: bool = False
    # By sheet, which is None outside a workbook: its reading when it was last left.
    readings: dict[str | None, Reading] = field(default_factory=dict)
    # By sheet, and by whether it is read sideways.
    drafts: "dict[object, Draft]" = field(default_factory=dict)
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    # Tells files of one name apart.
    number: int = 0

    def holds_work(self) -> bool:
        """Whether uploading it again would not bring it all back."""
        chosen = {name for reading in self.readings.values() for name, value in reading.items() if value}
        by_hand = chosen & {"leave_out", "put_back", "names", "answers", *CORRECTIONS}
        return isinstance(self.name, Message) or bool(by_hand) or any(self.drafts.values())


@dataclass(frozen=True, eq=False)
class Attempt:
    """A file, how it was read, and how far that got."""

    file: File
    reading: Reading
    table: "tables.Table | None" = None
    points: "tables.Points | None" = None
    dataset: Dataset | None = None
    problem: Message | None = None

    @property
    def chosen(self) -> list[int]:
        """The x columns, then y."""
        return [*self.reading["x"], self.reading["y"]] if "x" in self.reading else []

    @property
    def questions(self) -> "list[tables.Question]":
        """About the rows, and about the chosen columns."""
        if self.table is None:
            return []
        columns = map(self.table.read, dict.fromkeys(self.chosen))
        return self.table.questions + [question for column in columns for question in column.questions]

    @property
    def sheet(self) -> str | None:
        return self.reading.get("sheet", self.table.sheet if self.table else None)

    @property
    def open_question(self) -> "tables.Question | None":
        return next((question for question in self.questions if question.answer is None), None)

    @property
    def is_corrected(self) -> bool:
        """A typed table has no original but what was typed last."""
        typed = self.file.origin != TYPED and self.reading.get("typed")
        return bool(typed or self.reading.get("placed"))

    def is_added(self, row: int) -> bool:
        return self.table is not None and row > self.table.last_row

    def next_row(self, reading: Reading) -> int:
        """A number that no row has had, in the file or under this reading of it."""
        taken = (row for name in ("leave_out", *CORRECTIONS) for row in reading.get(name, []))
        return max([self.table.last_row if self.table else 0, *taken]) + 1

    def reading_with(self, edits: list[Edit]) -> Reading:
        """The edits count points, which another reading would renumber. Here they are tied to rows."""
        from ..engine import tables

        if not edits or self.points is None or self.points.x.ndim > 1:
            return self.reading
        placed = by_row(edits, self.points, self.chosen, self.next_row(self.reading))
        return self.reading | {"placed": tables.merged(self.reading.get("placed", {}), placed)}


def without_rows(reading: Reading, rows: set[int]) -> Reading:
    """With nothing left of these added rows, whose numbers may be given out again."""
    pruned = {
        "leave_out": [row for row in reading.get("leave_out", []) if row not in rows],
        "typed": {row: cells for row, cells in reading.get("typed", {}).items() if row not in rows},
    }
    return {name: pruned.get(name, value) for name, value in reading.items()}


def try_reading(file: File, reading: Reading, memory: Memory | None = None) -> Attempt:
    # Imported here because Arrow is slow to load, and most visitors bring no file.
    from ..engine import Regression, tables

    reading = {name: value for name, value in reading.items() if value is not None}
    table = None
    try:
        table = table_of(file, reading, Memory() if memory is None else memory)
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
    saved = reading.get("conventions", {})
    dataset = Dataset(
        points.x,
        points.y,
        tuple(points.x_names),
        points.y_name,
        measured=True,
        x_times=times,
        y_time=points.y_axis,
        x_conventions=[
            saved.get(str(column), found)
            for column, found in zip(reading["x"], points.x_conventions, strict=True)
        ],
        edited=file.edited or Attempt(file, reading).is_corrected,
    )
    return Attempt(file, reading, table, points, dataset)


def table_of(file: File, reading: Reading, memory: Memory) -> "tables.Table":
    from ..engine import tables

    options = {name: value for name, value in reading.items() if name in FILE_OPTIONS}
    names = options["names"] = {int(column): name for column, name in options.get("names", {}).items()}
    if file.origin != BROUGHT:
        options |= _AS_WRITTEN | {"answers": options.get("answers", {}) | {"tables": "all"}}
    table = memory.remember("table", (file, options), lambda: tables.read_table(file.data, **options))
    if not any(map(reading.get, CORRECTIONS)):
        return table
    named = {} if table.has_header else {tables.NAMES_ROW: names}
    corrections = tables.merged(named, *(reading.get(name, {}) for name in CORRECTIONS))
    return tables.correct(table, corrections, reading.get("leave_out", []))
