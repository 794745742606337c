"""Rows that sum up other rows: totals, subtotals, means, extremes.

Arithmetic and place decide. A label lowers how much arithmetic is needed, and what is left in doubt is asked.
"""

import numpy as np

from ...common.messages import Message
from ..cells import Floats, Indices, Mask, shorten
from ..questions import Question
from ..table import Table
from .aggregates import EDGE_ROWS, Ledger
from .labels import Hint, Kind, Labels
from .search import Search

_MOST_COLUMNS = 8


def find_summaries(
    table: Table, decided: Indices, ask: bool
) -> tuple[list[tuple[Message, Indices]], list[Question]]:
    """Their positions by reason, and a question about those in doubt that the user has not `decided` on."""
    if len(table.rows) < 3:
        return [], []
    labels = Labels(table)
    taken, doubtful = _judge(table, labels)
    doubtful = np.unique(doubtful[~taken[doubtful]])
    is_open = len(np.setdiff1d(doubtful, decided)) > 0 or (len(doubtful) > 0 and "rows" in table.answers)
    questions = [_question(table, doubtful)] if is_open and ask else []
    taken[doubtful] = any(question.answer == "summary" for question in questions)
    rows = np.flatnonzero(taken)
    totals = rows[labels.hints[rows] >= Hint.TOTAL]
    label = shorten(labels.text(totals[0])) if len(totals) else ""
    return [
        (Message("labelled as a total, such as “{label}”", label=label), totals),
        (Message("a summary of other rows"), np.setdiff1d(rows, totals)),
    ], questions


def _judge(table: Table, labels: Labels) -> tuple[Mask, Indices]:
    read = table.read_together(labels.value_columns[:_MOST_COLUMNS])
    read = [each for each in read if each.kind == "number"]
    columns, taken, doubtful = [each.values for each in read], labels.hints == int(Hint.SURE), []
    while read:
        ledger = Ledger.of(read, taken)
        # Summaries follow their rows, or head them.
        doubtful = [row for way in (1, -1) for row in Search(ledger.facing(way), labels).run()]
        by_chance = [rows for kind in labels.kinds if len(rows := _matched_by_chance(kind, labels, taken))]
        if not by_chance:
            break
        labels.hints[np.concatenate(by_chance)] = Hint.NONE
        taken = labels.hints == int(Hint.SURE)
    for kind in labels.kinds:
        is_closing = _is_closing(kind.rows, labels, taken)
        if _is_own_word(kind, labels):
            for row in kind.rows[is_closing]:
                taken[row] |= kind.hint != Hint.STATISTIC and _is_plausible(row, columns, taken, kind.hint)
            doubtful += kind.rows[is_closing | (kind.rows == 0)].tolist()
        if kind.hint == Hint.TOTAL and (len(kind.rows) > 1 or any(_tops(row, columns) for row in kind.rows)):
            doubtful += kind.rows.tolist()
        if kind.hint == Hint.ODD and is_closing.any() and is_closing.all() and labels.identify_rows():
            doubtful += filter(labels.text, kind.rows.tolist())
    # What stands below a table's only summaries is more likely another than a late arrival.
    first = int(taken.argmax())
    if first >= max(len(taken) - EDGE_ROWS, len(taken) * 2 / 3):
        doubtful += filter(labels.may_be_summary, range(first, len(taken)))
    rows = np.array(doubtful, np.intp)
    return taken, rows[sum((~np.isnan(column[rows]) for column in columns), rows * 0) >= min(len(columns), 2)]


def _matched_by_chance(kind: Kind, labels: Labels, taken: Mask) -> Indices:
    """Of many pupils graded Average, one is bound to be. Then the label means nothing in any of them."""
    rows = kind.rows[labels.hints[kind.rows] > 0]
    if not kind.is_repeated:
        rows = rows[~_is_closing(rows, labels, taken) & (rows > 0)]
    is_chance = 0 < taken[rows].sum() < max(0.7 * len(rows), 1 if kind.is_name else 2)
    return rows if is_chance and Hint.ODD < kind.hint < Hint.TOTAL else rows[:0]


def _is_closing(rows: Indices, labels: Labels, taken: Mask) -> Mask:
    """Whether only summaries and labelled rows follow."""
    first = max(len(taken) - EDGE_ROWS, 0)
    plain = first + np.flatnonzero(~taken[first:] & (labels.hints[first:] == 0))
    return np.asarray(rows > plain.max(initial=first - 1))


def _is_own_word(kind: Kind, labels: Labels) -> bool:
    """Whether a summary's word is the row's own label, and not a category that the row falls in."""
    if not Hint.MEAN <= kind.hint < Hint.SURE or kind.is_repeated:
        return False
    is_lone = len(kind.rows) == 1 and (kind.hint > Hint.MEAN or " " in labels.text(kind.rows[0]))
    return kind.is_name or is_lone


def _is_plausible(row: int, columns: list[Floats], taken: Mask, hint: Hint) -> bool:
    """A total may be out of date but is still the largest. A mean may be weighted but is still central."""
    filled = [column for column in columns if not np.isnan(column[row])]
    shares = np.array([np.mean(column[~taken & ~np.isnan(column)] < column[row]) for column in filled])
    fits = shares > 0.9 - 1 / len(taken) if hint == Hint.TOTAL else (shares >= 0.25) & (shares <= 0.75)
    return bool(2 * fits.sum() > len(fits))


def _tops(row: int, columns: list[Floats]) -> bool:
    """Whether a row is large enough to add up the two rows on one side of it."""
    sides = [slice(start, start + 2) for start in (row - 2, row + 1) if start >= 0]
    return any(
        all(len(column[side]) == 2 and column[row] >= 0.9 * np.nansum(column[side]) for column in columns)
        for side in sides
    )


def _question(table: Table, rows: Indices) -> Question:
    cells = (column.take(rows[:1])[0].as_py().strip() for column in table.columns[:4])
    example = {"row": table.rows[rows[0]], "cells": shorten(", ".join(filter(None, cells)))}
    prompt = Message("Is row {row} ({cells}) a summary of other rows, or data?", **example)
    if len(rows) > 1:
        prompt = Message(
            "Are {n} rows such as row {row} ({cells}) summaries of other rows, or data?",
            n=len(rows),
            **example,
        )
    options = {"summary": Message("A summary: leave it out"), "data": Message("Data: use it")}
    return Question("rows", prompt, options).answered_from(table.answers)
