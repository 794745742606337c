"""Find the table among the cells: which rows name the columns, and where the data starts and ends."""

import re
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from ...common.messages import InputError
from ..cells import Indices, Mask, Row, matches, spread
from ..grid import Grid, blank_rows
from ..kinds import EMPTY, TEXT, VALUE, Kinds, kinds_by_column, kinds_by_row
from .header import find_header, is_heading_of_labels, names_columns
from .rows import comment_rows

_SHORT_PREAMBLE = 10  # "Samples, 200" and the like may hold numbers, but there are only a few such rows
_OPENING_ROWS = 200
_ROWS_AFTER_GAP = 20
_FEW_GAPS = 50


@dataclass(frozen=True)
class Layout:
    header: list[int]
    start: int
    end: int
    other_tables: bool
    repeat: int | None  # a row where the header stands again under a title of its own
    # Rows of the table from all over it, and the kinds of their cells.
    sample: Grid
    kinds: Kinds


@dataclass
class _Block:
    header: list[int] = field(default_factory=list)
    data: list[int] = field(default_factory=list)
    repeats: list[int] = field(default_factory=list)


def is_sideways(grid: Grid) -> bool:
    """As in a textbook: a few long rows, each a name and then its values."""
    kinds = kinds_by_row([grid.row(row) for row in range(grid.height * (grid.height <= 8))])
    kinds = kinds[(kinds != EMPTY).sum(axis=1) > 1]
    return bool(
        2 <= len(kinds) < kinds.shape[1] - 1
        and (kinds[:, 0] == TEXT).all()
        and (kinds[:, 1:] != TEXT).all()
        and (kinds[0, 1:] == VALUE).all()
    )


def value_columns(kinds: Kinds, weights: Indices | int = 1) -> Mask:
    """The columns that hold more values than words, judged on the largest run of rows with values."""
    values = (kinds == VALUE).sum(axis=1)
    if not values.any():
        raise InputError("The file holds no numbers.")
    run = np.cumsum((values == 0) & ((kinds == TEXT).sum(axis=1) > 1))
    counts = weights * ((run == np.bincount(run, weights * values).argmax()) & (values > 0))
    return np.asarray(counts @ (kinds == VALUE) >= np.maximum(counts @ (kinds == TEXT), 1))


def find_layout(grid: Grid, first_row: int | None, tables: str | None) -> Layout:
    """`first_row` is the row of the file, counted from 1, at which the user says that the data starts.

    `tables` is "apart" if a repeated header starts another table, and "all" if no row does.
    """
    split_at_repeats = tables == "apart"
    if first_row is not None and not 1 <= first_row <= grid.height:
        raise InputError(
            "The data cannot start at row {row}: choose 1 to {last}.", row=first_row, last=grid.height
        )
    rows = _telling_rows(grid, first_row or 1)
    digest, weights = grid.take(rows), np.diff(rows, append=grid.height)
    kinds = kinds_by_column([column.text for column in digest.columns])
    if (kinds == EMPTY).all():
        raise InputError("The file is empty.")
    counted = _without_comments(digest, kinds)
    if first_row is None:
        numeric = value_columns(counted, weights)
        blocks = _blocks(digest, counted, numeric, _Block(), 0, split_at_repeats)
        sizes = weights * (counted == VALUE).sum(axis=1)
        block = max(blocks, key=lambda block: sizes[block.data].sum())
        header, start = find_header(digest, counted, numeric, block.header, block.data)
        while re.fullmatch(r"[-=:+\s]*", "".join(digest.row(start))):  # a rule under the header
            start += 1
    else:
        start = int(np.searchsorted(rows, first_row - 1))
        header = np.flatnonzero((kinds[:start] != EMPTY).any(axis=1))[-1:].tolist()
        numeric = value_columns(kinds[start:], weights[start:])
        blocks = [_Block(header)]
        if tables != "all":
            blocks = _blocks(digest, kinds, numeric, blocks[0], start, split_at_repeats)
        block = blocks[0]
    is_last = block is blocks[-1]
    end = len(rows) if is_last else block.data[-1] + 1
    bounds = [*rows.tolist(), grid.height]
    repeats = (bounds[row] for each in blocks for row in each.repeats if row < blocks[-1].data[-1])
    return Layout(
        [bounds[row] for row in header],
        bounds[start],
        bounds[end],
        other_tables=not is_last or any(other.header for other in blocks[:-1]),
        repeat=next(repeats, None),
        sample=digest.take(np.arange(start, end)),
        kinds=kinds[start:end],
    )


def _telling_rows(grid: Grid, first_row: int) -> Indices:
    """The rows that decide the layout of a file of any length: those near a gap, and a sample of the rest.

    A table starts at the top or after a gap, which is a blank row, a title or a comment.
    """
    if grid.height <= 5 * _OPENING_ROWS or len(grid.columns) < 2:
        return spread(grid.height, 5 * _OPENING_ROWS)
    lone = blank_rows(grid.columns[1:])
    gaps = np.union1d(lone[matches(grid.columns[0].take(lone), r"|[^-\d].*")], comment_rows(grid.columns[0]))
    sample, resumed = spread(grid.height), np.setdiff1d(gaps + 1, [*gaps, grid.height]).astype(np.intp)
    if len(resumed) > _FEW_GAPS:  # a file may be double-spaced
        words = [sum(matches(c.take(at), r"[^-\d].*") for c in grid.columns) for at in (resumed, sample)]
        resumed = np.union1d(resumed[:1], resumed[words[0] > np.quantile(words[1], 0.9)])
    changes = np.flatnonzero(np.diff(grid.lengths))[:_FEW_GAPS]
    starts = np.concatenate([resumed, changes, [first_row - 1]])
    near = starts[:, None] + np.arange(-_ROWS_AFTER_GAP, _ROWS_AFTER_GAP)
    ends = np.arange(-_OPENING_ROWS // 2, _OPENING_ROWS) % grid.height
    return np.unique(np.concatenate([ends, sample, near.ravel()]).clip(0, grid.height - 1))


def _without_comments(grid: Grid, kinds: Kinds) -> Kinds:
    """Each comment above the data counts as a title, except a last one that names the columns."""
    is_comment = np.isin(np.arange(grid.height), comment_rows(grid.columns[0]))
    data = np.flatnonzero(~is_comment & (kinds == VALUE).any(axis=1))
    if not len(data):
        return kinds
    is_comment[data[0] :] = False
    wide = np.flatnonzero((kinds[: data[0]] != EMPTY).sum(axis=1) > 1)
    if len(wide) and is_comment[wide].all() and not (kinds[wide[-1] + 1 : data[0]] == TEXT).any():
        is_comment[wide[-1]] = not names_columns(grid.row(wide[-1]), grid.row(data[0]), is_comment.sum() == 1)
    kinds = kinds.copy()
    kinds[is_comment, 1:] = EMPTY
    return kinds


def _blocks(
    grid: Grid, kinds: Kinds, numeric: Mask, block: _Block, start: int, split_at_repeats: bool
) -> list[_Block]:
    """Cut the rows into tables. A heading is a row with words where the rows of data have values."""
    words, values = ((kinds[:, numeric] == kind).sum(axis=1) for kind in (TEXT, VALUE))
    filled = (kinds != EMPTY).sum(axis=1)
    headings = ((words > values) & (filled > 1) & (kinds[:, 1:] == TEXT).any(axis=1)).tolist()
    holds_data = (values >= np.maximum(words, 1)).tolist()
    is_gap = ((filled <= 1) & (values == 0)).tolist()
    blocks, after_gap, after_title = [block], False, False
    for row in range(start, grid.height):
        block = blocks[-1]
        if headings[row] and not block.data:
            block.header = [*block.header, row] if block.header[-1:] == [row - 1] else [row]
        elif headings[row]:
            few = len(block.data) <= _SHORT_PREAMBLE and not start
            sparse = few and (values[block.data] < max(2, numeric.sum() // 2)).all()
            is_other_shape = words[row] > 2 and (few or filled[row] > filled[block.data[-1]] + 2)
            if not (after_gap or sparse or (few and not block.header) or is_other_shape):
                continue
            if any(grid.row(row) == grid.row(old) for old in block.header):
                block.repeats += [row] * after_title
                blocks += [_Block([row])] * (after_title and split_at_repeats)
            elif _has_names(grid.row(row), numeric):
                blocks.append(_Block([row]))
        elif holds_data[row]:
            if after_gap and block.data and is_heading_of_labels(grid, kinds, row, block.data[-1]):
                blocks.append(_Block())
            blocks[-1].data.append(row)
            after_gap = after_title = False
        elif is_gap[row]:
            after_gap, after_title = True, after_title or bool(filled[row])
    if not any(block.data for block in blocks):
        raise InputError("The file holds no column of numbers.")
    return [block for block in blocks if block.data]


def _has_names(cells: Row, numeric: Mask) -> bool:
    """Rather than a word such as "absent" in place of each value."""
    words = [cell for cell in compress(cells, numeric) if cell]
    return len(words) < 2 or len(set(words)) > len(words) / 2
