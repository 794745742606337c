"""Split one sheet of an Excel or OpenDocument workbook into cells."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ...common.messages import InputError
from ..cells import spread
from ..grid import Grid, gather
from ..kinds import VALUE, kinds_by_column
from .extents import ZIP, check_archive, check_sheet

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, _OLD_OFFICE))


def sheet_names(data: bytes) -> list[str]:
    """The sheets of a workbook, whether or not they can be read as tables. Any other file has none."""
    try:
        with _opened(data) as book:
            return _names(book)
    except InputError:
        return []


def read_sheet(data: bytes, sheet: str | None) -> tuple[Grid, str, list[str]]:
    """The sheet's cells, its name and the names of all sheets. By default, the first that holds a table."""
    with _opened(data) as book:
        if sheet is not None and sheet not in _names(book):
            raise InputError("The workbook has no sheet named “{name}”.", name=sheet)
        grid, name, refusal = gather([]), "", None
        for name in _names(book, visible_only=True) if sheet is None else [sheet]:
            try:
                check_sheet(data, name)
            except InputError as error:
                refusal = refusal or error
                continue
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            grid = gather([_as_text(cell) for cell in row] for row in rows)
            kinds = kinds_by_column([column.take(spread(grid.height)) for column in grid.columns])
            if ((kinds == VALUE).sum(axis=1) > 1).sum() > 1:
                return grid, name, _names(book)
            if sheet is not None and VALUE not in kinds:
                raise InputError("This sheet holds no numbers.")
        if refusal:
            raise refusal
        return grid, name, _names(book)


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        check_archive(data)
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as error:
        raise InputError("The workbook is locked with a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ExpatError) as error:
        raise InputError(
            "The file is damaged, or is not an Excel workbook. Save it again as xlsx or CSV."
        ) from error


def _names(book: CalamineWorkbook, visible_only: bool = False) -> list[str]:
    sheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    return [entry.name for entry in sheets if entry.visible == SheetVisibleEnum.Visible or not visible_only]


def _as_text(cell: object) -> str:
    """The cell as a CSV would hold it; a float's text reads back as the same float."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(cell)
