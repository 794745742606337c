"""The pair of columns to offer first."""

import re
from itertools import combinations

import numpy as np

from .cells import Floats, spread
from .table import Table
from .units import measure, unit_in_name

_IDENTIFIER = r"(?i)(?:.*[_ .])?id|index|row(names)?|unnamed.*|.*[序編编座學学][號号]"
_ROW_NUMBER = r"(?i)A|#|(?:.*[_ .])?(?:no|nr)\.?|rank|obs"


@np.errstate(all="ignore")
def suggest_columns(table: Table) -> tuple[int, int]:
    """A first x and y: those so named; else time, or the first column, and what follows it most closely."""
    columns = [_Candidate(table, index) for index in table.numeric[:60]]
    most = max(column.count for column in columns)
    columns = _narrowed(columns, [column.varies and column.count >= most / 2 for column in columns])
    columns = _narrowed(columns, [not column.is_identifier for column in columns])
    named = {column.name.lower(): column for column in columns}
    # A row number or the time of submission is a useful x only if it explains about as much as any other.
    measured = [column for column in columns if not column.is_order]
    best = max((_closeness(*pair) for pair in combinations(measured[:12], 2)), default=-1)
    if best >= 0:
        least = max(best - 0.1, 0.5)
        columns = [x for x in columns if not x.is_order or max(_closeness(x, y) for y in measured) >= least]
    # Of only two columns of numbers, the first is x even if the second looks like years.
    may_be_years = len(columns) > 2 or "y" in named
    times = [each for each in columns if each.is_timeline or (each.are_years and may_be_years)]
    x = named.get("x") or next(column for column in times + columns if column is not named.get("y"))
    y = named.get("y") or max(
        (y for y in columns if y is not x), key=lambda y: (_closeness(x, y), y.kind == "number")
    )
    return x.index, y.index


class _Candidate:
    def __init__(self, table: Table, index: int) -> None:
        sample = table.sample(index)
        self.index, self.name, self.kind, self.values = index, table.names[index], sample.kind, sample.values
        present = self.values[np.isfinite(self.values)]
        distinct, steps = len(np.unique(present)), np.diff(present)
        is_number, is_whole = self.kind == "number", bool((present % 1 == 0).all())
        ascends = bool((steps > 0).all())
        self.count, self.varies = len(present), distinct > 1
        self.is_calendar = self.kind == "date" or bool(
            is_number and ((present >= 1500) & (present <= 2200)).all()
        )
        self.are_years = self.is_calendar and distinct == self.count and (is_whole or ascends)
        rises = np.diff(self.values) / np.diff(spread(len(table.rows)))
        counts = is_number and not self.is_calendar and 0.7 * len(rises) < (np.abs(rises - 1) < 0.1).sum()
        is_unnamed = index == 0 and table.has_header and not table.header[0] and not self.is_calendar
        is_key = re.fullmatch(_IDENTIFIER, self.name) or (is_unnamed and ascends)
        is_row_number = counts and re.fullmatch(_ROW_NUMBER, self.name)
        self.is_identifier = bool((is_number and is_whole and is_key) or is_row_number)
        # It counts the rows, or holds moments of the day at uneven intervals.
        is_stamp = not is_number and (self.kind == "date" or ascends) and len(np.unique(present % 600)) > 2
        self.is_order = bool(counts) or is_stamp
        # Times for a lap or a mile are results.
        is_log = self.kind == "clock" and len(steps) > 0 and ascends and np.ptp(steps) <= steps.min()
        self.is_timeline = self.kind == "date" or bool(is_log)
        self.digit = next(
            (10.0**-at for at in range(7) if np.allclose(present.round(at), present, 0, 1e-9)), 0
        )
        self.quantity = (measure(unit_in_name(self.name)) or re.split(r"[\W_]", self.name.lower()))[0]


def _narrowed(columns: list[_Candidate], useful: list[bool]) -> list[_Candidate]:
    return [column for column, keep in zip(columns, useful, strict=True) if keep or sum(useful) < 2]


def _closeness(x: _Candidate, y: _Candidate) -> float:
    """The correlation, discounted by the share of rows that it would lose; −1 for a copy of x."""
    r, share = _correlation(x.values, y.values)
    both_tell_time = all(column.is_calendar or column.is_order for column in (x, y))
    is_copy = r > (0.99 if both_tell_time else 0.999 if x.quantity == y.quantity else 0.999995)
    # What is left of y beside the line is only its rounding.
    is_copy |= r > 0.999 and y.count > 4 and np.nanstd(y.values) * np.sqrt(1 - r * r) < 0.35 * y.digit
    return -1.0 if is_copy or y.is_timeline else round(r * share, 2)


def _correlation(x: Floats, y: Floats) -> tuple[float, float]:
    """Its size, and the share of rows that have both values."""
    both = np.isfinite(x) & np.isfinite(y)
    r = np.corrcoef(x[both], y[both])[0, 1] if both.sum() > 2 else 0
    return abs(float(np.nan_to_num(r))), float(both.mean())
