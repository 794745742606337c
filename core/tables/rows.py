"""Rows inside a table that are not observations: blank rows, notes, overlong rows and totals."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .cells import Cells, Indices, Mask, map_chunks, matches, tidy
from .kinds import MARK, TEXT, VALUE, kinds_by_column, kinds_of
from .numbers import read_numbers

TAIL_ROWS = 200
_TOTAL_WORD = (
    r"(?:grand |sub[- ]?)?totals?|insgesamt|(?:zwischen|gesamt)?summe|gesamt|[合小總总共][\s\p{Z}]*[計计]"
)
_SUMMARY_WORD = r"sum|average|avg\.?|mean|median|std\.? ?dev\.?|mittelwert|[總总][和數数]|平均[值數数]?"
_TOTAL = (
    rf"[\pP\pZ\s]*(?:(?:{_TOTAL_WORD}|{_SUMMARY_WORD})[\pP\pZ\s]*)+(?:\(.*\))?|.*[合小總总][\s\pZ]*[計计]"
)
_TOTAL_HINT = f"(?i)total|gesamt|[計计]|{_SUMMARY_WORD}"
_MAYBE_TOTAL = rf"(?:.*[\pP\pZ\s])?(?:{_TOTAL_WORD})(?:[\pP\pZ\s].*)?"


def blank_rows(columns: list[Cells]) -> Indices:
    """Rows with nothing in them."""
    rows = np.flatnonzero(
        np.concatenate([pc.binary_length(chunk).to_numpy() == 0 for chunk in columns[0].chunks])
    )
    for column in columns[1:]:
        rows = rows[matches(column.take(rows), r"\s*")] if len(rows) else rows
    return rows


def note_rows(columns: list[Cells], numeric: Mask) -> Indices:
    """Comments, and the footnotes after its last value."""
    height = len(columns[0])
    tail = max(height - TAIL_ROWS, 0)
    kinds = kinds_by_column(
        [column[tail:] for column, wanted in zip(columns, numeric, strict=True) if wanted]
    )
    is_data = (kinds == VALUE).any(axis=1) | ((kinds == MARK).sum(axis=1) > 1)
    footnotes = np.arange(tail + np.flatnonzero(is_data).max(initial=-1) + 1, height)
    if not numeric[0]:
        return footnotes  # a label may well start with #
    comments = _rows_matching(columns[0], "#.*", lambda text: text.min() <= ord("#"))
    if len(comments):
        comments = comments[kinds_of(columns[0].take(comments)) == TEXT]
    return np.union1d(comments, footnotes)


def overlong_rows(spare_columns: list[Cells]) -> Indices:
    """Rows that go on past the last column, whose cells may all have shifted."""
    filled = [~matches(column, r"\s*") for column in spare_columns]
    return np.flatnonzero(np.any(filled, axis=0))


def total_rows(columns: list[Cells], numeric: Mask) -> dict[int, str]:
    """Rows labelled as a total, with their labels. "Total Recall" is one only if it sums the rows above."""
    sure: dict[int, str] = {}
    unsure: dict[int, str] = {}
    for column in columns:
        rows = _rows_matching(column, f"{_TOTAL}|{_MAYBE_TOTAL}", _may_name_total)
        # A column that says "Total" nearly throughout describes the table, and sums none of its rows.
        if 0 < len(rows) <= len(column) / 2:
            labels = column.take(rows)
            for row, label, plain in zip(
                rows.tolist(), labels.to_pylist(), matches(labels, _TOTAL), strict=True
            ):
                (sure if plain else unsure).setdefault(row, label)
    if unsure.keys() - sure.keys():
        sums = _sums_rows_above([columns[index] for index in np.flatnonzero(numeric)[:10]], sure, unsure)
        sure = {row: label for row, label in unsure.items() if row in sums} | sure
    return dict(sorted(sure.items()))


def may_be_irregular(column: Cells) -> bool:
    """Whether a cell of this text column might label a total, or run over several lines."""
    texts = [_bytes_of(chunk) for chunk in column.chunks]
    return any(map_chunks(lambda text: text.min() <= ord("\r") or _may_name_total(text), texts))


def _bytes_of(chunk: Cells) -> NDArray[np.uint8]:
    return np.frombuffer(chunk.buffers()[2] or b"0", np.uint8)


def _rows_matching(column: Cells, pattern: str, may_match: Callable[[NDArray[np.uint8]], bool]) -> Indices:
    """Most chunks can be ruled out by a glance at their bytes, far faster than cell by cell."""
    found, start = [np.zeros(0, np.intp)], 0
    for chunk in column.chunks:
        if len(chunk) and may_match(_bytes_of(chunk)):
            found.append(start + np.flatnonzero(matches(chunk, pattern)))
        start += len(chunk)
    return np.concatenate(found)


def _may_name_total(text: NDArray[np.uint8]) -> bool:
    if text.max() <= ord("9") or (text | 0x20).max() <= ord("e"):  # digits, and perhaps an exponent
        return False
    return bool(pc.match_substring_regex(pa.scalar(text.tobytes()).cast(pa.string()), _TOTAL_HINT).as_py())


def _sums_rows_above(columns: list[Cells], sure: dict[int, str], unsure: dict[int, str]) -> set[int]:
    """The unsure rows that, in some column, add up their group, all rows before, or all other rows."""
    found = set()
    for column in columns:
        values = np.nan_to_num(read_numbers(tidy(column)).with_point, posinf=0, neginf=0).clip(-1e150, 1e150)
        whole = values.sum() - values[list(sure)].sum()
        before = group = 0.0
        start = 0
        for row in sorted(sure | unsure):
            between = values[start:row].sum()
            before, group, start = before + between, group + between, row + 1
            sums = (group, before, whole - values[row])
            if row in sure or (values[row] and np.isclose(values[row], sums, rtol=2e-3, atol=0).any()):
                found.add(row)
                group = 0.0
            else:
                start = row
    return found
