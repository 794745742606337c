"""Cells as text in Arrow arrays, so that a million rows cost no Python loop."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Cells = Any  # an Arrow array of strings, chunked or not
Row = list[str]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

PLAIN_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"
COMMENT = r"\s*(?:#(?:$|[^\d])|%|//)"  # how a comment starts; #1 is a label
SAMPLE_ROWS = 500


@lru_cache(maxsize=16)
def spread(count: int, most: int = SAMPLE_ROWS) -> Indices:
    """Rising positions from all over, or all of them. They are uneven, as a file may repeat a pattern."""
    if count <= most:
        return np.arange(count)
    places = np.arange(most) + np.arange(most) * 0.618034 % 1
    return np.unique((places * (count / most)).astype(np.intp))


def take(cells: Cells, positions: Indices) -> Cells:
    """The cells at rising positions in a chunked array. Arrow's own `take` would first join the chunks."""
    starts = np.cumsum([0, *map(len, cells.chunks)])
    cuts = np.searchsorted(positions, starts)
    pieces = zip(cells.chunks, starts, cuts, cuts[1:], strict=False)
    taken = [
        chunk.take(positions[first:last] - start) for chunk, start, first, last in pieces if last > first
    ]
    return pa.concat_arrays(taken) if taken else pa.array([], cells.type)


def map_chunks(work: Callable[[Cells, int], Any], cells: Cells) -> list[Any]:
    """`work(chunk, start)` for each chunk, on every core once there are enough to pay for the threads."""
    starts = np.cumsum([0, *map(len, cells.chunks)])
    if cells.num_chunks <= 2:
        return list(map(work, cells.chunks, starts))
    with ThreadPoolExecutor(min(pa.cpu_count(), 8)) as threads:
        return list(threads.map(work, cells.chunks, starts))


def strings(texts: Iterable[str]) -> Cells:
    return pa.array(texts, pa.string())


def empty_rows(cells: Cells) -> Indices:
    return np.flatnonzero(pc.equal(pc.binary_length(cells), 0))


def matches(cells: Cells, pattern: str) -> Mask:
    """Which cells match a regular expression from end to end, in any letter case."""
    return np.asarray(pc.match_substring_regex(cells, f"(?i)^(?:{pattern})$"), bool)


def bytes_of(chunk: Cells) -> NDArray[np.uint8]:
    """All the text of a chunk. A glance at it rules most chunks out far faster than a search by cell."""
    return np.frombuffer(chunk.buffers()[2] or b"0", np.uint8)


def rows_matching(column: Cells, pattern: str, may_match: Callable[[NDArray[np.uint8]], bool]) -> Indices:
    def search(chunk: Cells, start: int) -> Indices:
        is_worth = len(chunk) and may_match(bytes_of(chunk))
        return start + np.flatnonzero(matches(chunk, pattern) if is_worth else [])

    return np.concatenate([np.zeros(0, np.intp), *map_chunks(search, column)])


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
