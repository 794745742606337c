"""A grid of text cells, held by column in Arrow arrays so that a million rows cost no Python loop."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .limits import check_shape

Cells = Any  # an Arrow array of strings, chunked or not
Row = list[str]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

PLAIN_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
HEAD_ROWS = 1000  # titles, comments and headers are looked for among these
_BATCH_CELLS = 200_000


@dataclass(frozen=True)
class Grid:
    head: list[Row]  # the first rows, each as long as it was written
    columns: list[Cells]  # every row, padded with empty cells
    separator: str | None = None  # None for a workbook
    # A long, regular file has only its head and footnotes in `columns`. The rows between them are here, with
    # plain numbers and dates parsed.
    rest: list[Any] = field(default_factory=list)
    decimal: str = "."  # the mark that those numbers were written with

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def row(self, index: int) -> Row:
        return [column[index].as_py().strip() for column in self.columns]


def gather(rows: Iterable[Row], separator: str | None = None) -> Grid:
    """Collect rows of any lengths into a grid."""
    rest = iter(rows)
    head = list(islice(rest, HEAD_ROWS))
    width = max(map(len, head), default=0)
    check_shape(len(head), width)
    chunks = [[chunk] for chunk in _transpose(head, width)]
    height = len(head)
    for batch in _batches(rest, _BATCH_CELLS // (width + 1)):
        if len(chunks) == width and max(map(len, batch)) > width:
            chunks.append([pa.repeat("", height)])
        height += len(batch)
        check_shape(height, width)
        # One spare column holds whatever overlong rows have left, so that one such row cannot widen all.
        batch = [row if len(row) <= width else [*row[:width], "".join(row[width:])] for row in batch]
        for column, chunk in zip(chunks, _transpose(batch, len(chunks)), strict=True):
            column.append(chunk)
    return Grid(head, [pa.chunked_array(column, pa.string()) for column in chunks], separator)


def _batches(rows: Iterator[Row], size: int) -> Iterator[list[Row]]:
    while batch := list(islice(rows, size)):
        yield batch


def _transpose(rows: list[Row], width: int) -> list[Cells]:
    columns = [strings(column) for column in zip_longest(*rows, fillvalue="")]
    return columns + [pa.repeat("", len(rows))] * (width - len(columns))


def map_chunks(work: Callable[..., Any], chunks: list[Any], *others: Iterable[Any]) -> list[Any]:
    """Like `map`, but on every core once there are enough chunks to pay for the threads."""
    if len(chunks) <= 2:
        return list(map(work, chunks, *others))
    with ThreadPoolExecutor(min(pa.cpu_count(), 8)) as threads:
        return list(threads.map(work, chunks, *others))


def strings(texts: Iterable[str]) -> Cells:
    return pa.array(texts, pa.string())


def to_mask(flags: Any) -> Mask:
    return np.asarray(flags.to_numpy(zero_copy_only=False), dtype=bool)


def matches(cells: Cells, pattern: str) -> Mask:
    """Which cells match a regular expression from end to end, in any letter case."""
    return to_mask(pc.match_substring_regex(cells, f"(?i)^(?:{pattern})$"))


def tidy(cells: Cells) -> Cells:
    """Write full-width digits, odd spaces and typographic minus signs the plain way."""
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        # Normalising would turn 10² into 102, so raised, circled and fractional digits are spoilt first.
        cells = pc.utf8_normalize(pc.replace_substring_regex(cells, r"\p{No}", "^"), "NFKC")
        for pattern, plain in ((r"[−\p{Pd}]", "-"), (r"\p{Cf}", ""), ("’", "'")):
            cells = pc.replace_substring_regex(cells, pattern, plain)
    return pc.utf8_trim(cells, ' \t\r\n\0"')


def shorten(text: str, length: int = 40) -> str:
    """A cell as a message quotes it."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1] + "…"
