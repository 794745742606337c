"""How large a table may be. Each limit is checked before the work that it bounds."""

from ..common.messages import InputError

MEGABYTE = 1_000_000
MAX_BYTES = 500 * MEGABYTE
MAX_UNPACKED_BYTES = 250 * MEGABYTE
MAX_ROWS = 20_000_000
MAX_COLUMNS = 2_000
MAX_LINE_CHARACTERS = 200_000
MAX_CELLS = 100_000_000
MAX_WORKBOOK_CELLS = 20_000_000


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError("The file is larger than the limit of {limit} MB.", limit=MAX_BYTES // MEGABYTE)


def check_unpacked_bytes(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            "The workbook unpacks to more than the limit of {limit} MB. Save the sheet as CSV instead.",
            limit=MAX_UNPACKED_BYTES // MEGABYTE,
        )


def check_line_length(characters: int) -> None:
    if characters > MAX_LINE_CHARACTERS:
        raise InputError(
            "A line is longer than the limit of {limit} characters.", limit=f"{MAX_LINE_CHARACTERS:,}"
        )


def check_shape(rows: int, columns: int, max_cells: int = MAX_CELLS, cells: int | None = None) -> None:
    """`cells` is for rows of unequal lengths."""
    if rows > MAX_ROWS:
        raise InputError("The table has more than the limit of {limit} rows.", limit=f"{MAX_ROWS:,}")
    if columns > MAX_COLUMNS:
        raise InputError("The table has more than the limit of {limit} columns.", limit=f"{MAX_COLUMNS:,}")
    if (rows * columns if cells is None else cells) > max_cells:
        raise InputError("The table spans more than the limit of {limit} cells.", limit=f"{max_cells:,}")
