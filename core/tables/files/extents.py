"""A sheet is loaded as a full rectangle, so one stray cell far away could ask for all the memory.

These checks measure the rectangle in the workbook's XML first.
"""

import io
import posixpath
import re
from collections.abc import Callable
from xml.parsers import expat
from zipfile import ZipFile

from ...common.messages import InputError
from ..limits import MAX_WORKBOOK_CELLS, check_shape, check_unpacked_bytes

ZIP = b"PK\x03\x04"
_XLSX_BOOK, _XLSX_LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"


def check_archive(data: bytes) -> None:
    """An ods file has all its sheets loaded as it is opened, so they are all measured here."""
    if not data.startswith(ZIP):
        return
    with ZipFile(io.BytesIO(data)) as archive:
        check_unpacked_bytes(sum(member.file_size for member in archive.infolist()))
        members = set(archive.namelist())
        if {"mimetype", "content.xml"} <= members and archive.read("mimetype").endswith(b".spreadsheet"):
            _check_ods(archive)
        elif not {_XLSX_BOOK, _XLSX_LINKS} <= members:
            raise InputError(
                "The file is an archive or a document, not an xlsx workbook. Save the table as xlsx or CSV."
            )


def check_sheet(data: bytes, name: str) -> None:
    if not data.startswith(ZIP):
        return
    with ZipFile(io.BytesIO(data)) as archive:
        if _XLSX_BOOK not in archive.namelist():
            return
        entries: list[dict[str, str]] = []
        for member in (_XLSX_BOOK, _XLSX_LINKS):
            _scan(archive, member, lambda _, attributes: entries.append(attributes))
        links = {entry.get("id") for entry in entries if entry.get("name") == name}
        targets = [entry.get("Target", "") for entry in entries if entry.get("Id", "") in links]
        files = {posixpath.basename(target).lower() for target in targets}
        for member in archive.namelist():
            if posixpath.basename(member).lower() in files:
                _check_xlsx(archive.read(member))


def _scan(archive: ZipFile, member: str, visit: Callable[[str, dict[str, str]], None]) -> None:
    """Visit each element with its attributes, all named without their prefixes."""
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: visit(
        tag.rpartition(":")[2], {key.rpartition(":")[2]: value for key, value in attributes.items()}
    )
    parser.ParseFile(archive.open(member))


def _check_xlsx(sheet: bytes) -> None:
    rows = max(map(int, re.findall(rb'<(?:\w+:)?row [^>]*?\br="(\d{1,9})"[^>]*(?<!/)>', sheet)), default=0)
    letters = set(re.findall(rb' r="([A-Z]{1,3})\d+"[^>]*(?<!/)>', sheet))
    columns = max(
        (sum((code - 64) * 26**at for at, code in enumerate(name[::-1])) for name in letters), default=0
    )
    check_shape(rows, columns, MAX_WORKBOOK_CELLS)


def _check_ods(archive: ZipFile) -> None:
    earlier_cells = row = column = height = width = 0

    def visit(tag: str, attributes: dict[str, str]) -> None:
        nonlocal earlier_cells, row, column, height, width
        written = attributes.get("number-rows-repeated") or attributes.get("number-columns-repeated", "")
        repeats = int(written) if re.fullmatch("[0-9]{1,18}", written) else 1
        if tag == "table":
            earlier_cells, row, height, width = earlier_cells + height * width, 0, 0, 0
        elif tag == "table-row":
            row, column = row + repeats, 0
        elif tag.endswith("table-cell"):
            column += repeats
            if attributes.keys() & {"value-type", "value", "formula"}:
                height, width = row, max(width, column)
                check_shape(height, width, MAX_WORKBOOK_CELLS, earlier_cells + height * width)

    _scan(archive, "content.xml", visit)
