"""The data as rows of text to edit, each under the number that it has in the file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..engine import tables


@dataclass(frozen=True)
class EditorGrid:
    rows: Mapping[int, list[str]]
    # New rows are numbered on from here, past any total or deleted row that is not among the rows.
    next_row: int

    @property
    def width(self) -> int:
        filled = (column for row in self.rows.values() for column, cell in enumerate(row) if cell.strip())
        return max(filled, default=0) + 1

    def columns(self) -> dict[str, list[str]]:
        """By letter, with an empty one to add to."""
        width = max(self.width, 2) + 1
        rows = [_padded(row, width) for row in self.rows.values()]
        return {tables.letter(column): [row[column] for row in rows] for column in range(width)}

    def changed(self, changes: Mapping[str, Any]) -> "EditorGrid":
        """`changes` is the state of a data editor that was given `columns`."""
        columns = self.columns()
        rows = [{name: cells[at] for name, cells in columns.items()} for at in range(len(self.rows))]
        for at, cells in changes["edited_rows"].items():
            rows[int(at)] |= cells
        deleted = set(changes["deleted_rows"])
        kept = {number: rows[at] for at, number in enumerate(self.rows) if at not in deleted}
        kept |= enumerate(changes["added_rows"], self.next_row)
        texts = {number: [str(row.get(name) or "") for name in columns] for number, row in kept.items()}
        return EditorGrid(texts, self.next_row + len(changes["added_rows"]))

    def text(self) -> bytes:
        """A file in which the names come first, and blank lines keep each row at its number."""
        width, rows = self.width, self.rows.items()
        filled = {max(number, 1): _padded(row, width) for number, row in rows if "".join(row).strip()}
        return tables.write_rows(filled.get(at + 1, []) for at in range(max(filled, default=0)))


EMPTY = EditorGrid({tables.NAMES_ROW: ["x", "y"]} | {number: [] for number in range(2, 10)}, 10)


def of_table(table: tables.Table, next_row: int) -> EditorGrid:
    numbers = table.rows.tolist()
    columns = [table.cells(index, range(len(numbers))).to_pylist() for index in range(len(table.names))]
    rows = {tables.NAMES_ROW: list(table.names)} if table.has_header else {}
    rows |= zip(numbers, map(list, zip(*columns, strict=True)), strict=True)
    return EditorGrid(rows, next_row)


@dataclass(eq=False)
class Draft:
    """What has been typed but not fitted. It is kept by row, so the grid under it may change."""

    # By row, then by column. None deletes the row.
    cells: dict[int, dict[int, str] | None] = field(default_factory=dict)
    # These have no numbers yet, as a point added on a figure may take the next one.
    added: list[list[str]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.cells or self.added)

    def over(self, start: EditorGrid) -> EditorGrid:
        rows = {
            number: _overwritten(row, cells)
            for number, row in start.rows.items()
            if (cells := self.cells.get(number, {})) is not None
        }
        rows |= enumerate(self.added, start.next_row)
        return replace(start, rows=rows, next_row=start.next_row + len(self.added))

    def note(self, start: EditorGrid, typed: EditorGrid) -> None:
        """What was typed in a row that is left out for now waits for that row's return."""
        self.cells = {number: cells for number, cells in self.cells.items() if number not in start.rows}
        for number, row in start.rows.items():
            if number not in typed.rows and number != tables.NAMES_ROW:
                self.cells[number] = None
            elif cells := _differences(row, typed.rows.get(number, [])):
                self.cells[number] = cells
        self.added = [row for number, row in typed.rows.items() if number not in start.rows]

    def corrections(self, start: EditorGrid) -> tables.Corrections:
        added = {number: _differences([], row) for number, row in enumerate(self.added, start.next_row)}
        shown = {number: cells for number, cells in self.cells.items() if number in start.rows}
        return shown | {number: cells for number, cells in added.items() if cells}


def _differences(before: list[str], after: list[str]) -> dict[int, str]:
    width = max(len(before), len(after))
    pairs = enumerate(zip(_padded(before, width), _padded(after, width), strict=True))
    return {column: new for column, (old, new) in pairs if old.strip() != new.strip()}


def _overwritten(row: list[str], cells: Mapping[int, str]) -> list[str]:
    width = max(len(row), max(cells, default=0) + 1)
    return [cells.get(column, cell) for column, cell in enumerate(_padded(row, width))]


def _padded(row: list[str], width: int) -> list[str]:
    return (row + [""] * width)[:width]
