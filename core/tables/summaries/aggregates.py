"""The arithmetic of summary rows: whether a row is a sum, a mean or the like of the rows above it.

A match is weighed in bits: 10 bits means that about one ordinary row in 2¹⁰ would match as well by chance.
"""

import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..cells import Floats, Indices, Mask, spread
from ..values.columns import Column

EDGE_ROWS = 12  # a table's closing summaries are among its last few rows
_NEAR_ROWS = 200  # a nested subtotal may start at any of these
_LONG_RUN = 10_000
_MISS_BITS = 2
_DIGITS = np.logspace(0, -9, 10)


@dataclass(frozen=True)
class Match:
    bits: float
    hits: Mask  # the columns that match
    misses: int  # columns with a value that does not
    is_sum_or_mean: bool
    needs_every_row: bool  # as a sum does, whereas a repeated row matches an extreme or a median


@dataclass(frozen=True)
class Groups:
    """Runs of rows that a summary might be of. Each array has a row for each run, or for each statistic."""

    sums: Floats
    counts: Floats
    is_nested: Mask  # one of many runs that start at no known boundary
    others: Floats  # extremes, medians, counts and spreads
    tie_bits: Floats  # the most that matching each of these can weigh
    widths: Floats  # how widely each column's values lie in the nearest run


@dataclass
class Ledger:
    """A table's numbers, read downwards or upwards, and the rows found so far to sum up others."""

    columns: list[Floats]
    taken: Mask
    # For each column: the step that its values move in, how widely they lie, and the largest in size.
    steps: Floats
    widths: Floats
    largest: Floats
    totals: Floats  # the sums and counts of all rows
    direction: int = 1
    _reached: int = 0
    _above: Floats | float = 0.0  # the sums and counts of the rows not taken, down to `_reached`

    @classmethod
    def of(cls, read: list[Column], taken: Mask) -> "Ledger":
        rows, columns = spread(len(taken)), [column.values for column in read]
        samples = [column[rows][np.isfinite(column[rows]) & ~taken[rows]] for column in columns]
        largest = [max(map(abs, column.ends)) for column in read]
        steps, widths = np.transpose([(_step(sample), _width(sample)) for sample in samples])
        return cls(columns, taken, steps, widths, np.array(largest), np.transpose([*map(_totals, columns)]))

    def facing(self, direction: int) -> "Ledger":
        """Downwards (1) or upwards (−1). What is taken in one is taken in the other."""
        columns = [column[::direction] for column in self.columns]
        return replace(self, columns=columns, taken=self.taken[::direction], direction=direction)

    def position(self, row: int) -> int:
        """Counted from the top."""
        return row if self.direction > 0 else len(self.taken) - 1 - row

    @property
    def ends(self) -> Indices:
        return np.arange(max(len(self.taken) - EDGE_ROWS, 0), len(self.taken))

    def window(self, start: int, end: int | None = None) -> Floats:
        """The values, with NaN in the rows that are taken. A start above the first row is that row."""
        rows = slice(max(start, 0), end)
        values = np.column_stack([column[rows] for column in self.columns])
        values[self.taken[rows]] = np.nan
        return values

    def groups_above(self, row: int, start: int, nested: bool, is_marked: bool) -> Groups:
        """All rows above, those since `start`, and if `nested` those since each of the nearer rows.

        Rows must be asked for in order. Medians of long runs are worth their time only for a marked row.
        """
        if row >= self.ends[0]:
            self._above = self._untaken() - _totals(self.window(row))
        else:
            self._above += _totals(self.window(self._reached, row))
        self._reached = row
        firsts = {start, 0} if row >= self.ends[0] else {start}
        runs = [self.window(first, row) for first in firsts if first or is_marked or row < _LONG_RUN]
        totals = [np.asarray(self._above)[:, None], *(_totals(run)[:, None] for run in runs)]
        if nested:
            totals.append(np.cumsum(_terms(self.window(row - _NEAR_ROWS, row)[::-1]), axis=1))
        sums, counts = np.concatenate(totals, axis=1)
        _, distinct = np.unique(counts.sum(axis=1), return_index=True)
        statistics = [_statistics(run) for run in runs if is_marked or len(run) < _LONG_RUN]
        others, bits = np.concatenate([np.zeros((2, 0, len(self.columns))), *statistics], axis=1)
        near = self.window(max(start if row - start > 1 else 0, row - _NEAR_ROWS), row)
        low, high = np.fmin.reduce(near, initial=np.inf), np.fmax.reduce(near, initial=-np.inf)
        widths = np.fmin(self.widths, high - low)
        return Groups(sums[distinct], counts[distinct], distinct > len(runs), others, bits, widths)

    def match(self, row: int, groups: Groups, least_parts: int, claim: str | None) -> Match:
        """The best that the row does on any group. Some columns may be summed while others are averaged.

        `claim` is what its label says: a "mean", a "total", or None for any statistic.
        """
        values = np.array([column[row] for column in self.columns])
        rounding = _last_digit(values) / 2 * (1 + 1e-9) + 1e-12 * np.abs(values)
        counts = np.where(groups.counts >= least_parts, groups.counts, np.nan)
        # Published totals add up the parts before they are rounded.
        slack = np.maximum(rounding, np.minimum(self.steps * np.sqrt(counts) / 2, 2e-3 * np.abs(values)))
        is_sum = (np.abs(groups.sums - values) <= slack) & (claim != "mean")
        is_mean = (
            (np.abs(groups.sums / counts - values) <= rounding) & (counts > 1) & ~groups.is_nested[:, None]
        )
        is_other = (np.abs(groups.others - values) <= rounding) & (claim is None)
        # A sum of two or three rows may be the next point on a line. A sum of many lies far beyond the rest.
        digits = np.log2(np.abs(values) / np.maximum(2 * slack, self.steps))
        sum_bits = np.minimum(digits + np.log2(counts / 3).clip(0), 3 + 2 * np.log2(counts))
        grain = np.maximum(2 * rounding, self.steps * _is_multiple(values, self.steps))
        centre_bits = np.log2(groups.widths / grain).clip(0, 10)
        hits = np.concatenate([is_sum | is_mean, is_other])
        bits = [np.fmax(is_sum * sum_bits, is_mean * centre_bits), np.fmin(groups.tie_bits, centre_bits)]
        earned = np.where(hits, np.nan_to_num(np.concatenate(bits), neginf=0).clip(0), 0)
        misses = (~hits & ~np.isnan(values)).sum(axis=1)
        scores = earned.sum(axis=1) - _MISS_BITS * misses
        scores[: len(counts)] -= groups.is_nested * np.log2(max(groups.is_nested.sum(), 1))
        best = np.lexsort([scores, (misses == 0) & (scores > _MISS_BITS)])[-1]
        is_sum_or_mean = bool(best < len(counts))
        is_spread = not is_sum_or_mean and np.isinf(groups.tie_bits[best - len(counts)]).all()
        needs_every_row = is_sum_or_mean or bool(is_spread and groups.counts.max() > 5)
        return Match(scores[best], earned[best] > 0.5, int(misses[best]), is_sum_or_mean, needs_every_row)

    def adds_up(self, start: int, row: int) -> bool:
        """A quick test for the plainest kind of subtotal."""
        return all(math.isclose(column[start:row].sum(), column[row]) for column in self.columns)

    def continues(self, row: int, columns: Mask) -> bool:
        """Whether one of these columns goes through the row in even steps, as in 0, 1, 2, 3."""
        steps = np.diff(self.window(row - 3, row + 1)[:, columns], axis=0)
        return len(steps) > 1 and bool((np.isclose(steps, steps[-1]).all(axis=0) & (steps[-1] != 0)).any())

    def repeats(self, row: int) -> bool:
        near = self.window(row - _NEAR_ROWS, row + 1)
        return bool((near[:-1] == near[-1]).all(axis=1).any())

    def towers(self, row: int) -> bool:
        """Whether it lies so far beyond the rows above that it would pull a line."""
        near = np.abs(self.window(row - _NEAR_ROWS, row + 1))
        return bool((near[-1] > 2 * np.fmax.reduce(near[:-1], initial=0)).any())

    def lies_outside(self, row: int) -> bool:
        near = self.window(row - _NEAR_ROWS, row + 1)
        beyond = np.fmax(near[-1] - np.fmax.reduce(near[:-1]), np.fmin.reduce(near[:-1]) - near[-1])
        return bool((beyond > 1.5 * self.steps).any())

    def unmarked_sums(self, start: int) -> Iterator[tuple[int, Indices]]:
        """Ever longer stretches from `start`: each one's end, and its rows that sum or average all since."""
        carried, size, first = np.zeros((2, 1, len(self.columns))), 64, start
        while first < len(self.taken) and (np.abs(carried[0]) <= self.largest).sum() > 1:
            values = self.window(first, first + size)
            totals = np.cumsum(np.concatenate([carried, _terms(values)], axis=1), axis=1)
            yield first + size, first + np.flatnonzero(_may_match(values, *totals[:, :-1]))
            carried, first, size = totals[:, -1:], first + size, 2 * size
        yield len(self.taken), np.zeros(0, np.intp)

    def unmarked_ends(self) -> Indices:
        """Rows near the end from which on some row may sum up all that came before."""
        tail, totals = self.window(self.ends[0]), self._untaken()
        sums, counts = totals[:, None] - np.cumsum(_terms(tail)[:, ::-1], axis=1)[:, ::-1]
        fits = _may_match(tail, sums[:, None], counts[:, None])
        return np.compress(np.triu(fits).any(axis=1), self.ends)

    def _untaken(self) -> Floats:
        """The sums and counts of the rows that are not taken."""
        taken = np.flatnonzero(self.taken[:: self.direction])
        return np.asarray(
            self.totals - np.transpose([_totals(c[:: self.direction][taken]) for c in self.columns])
        )


def _may_match(values: Floats, sums: Floats, counts: Floats) -> Mask:
    """A quick test: whether most values in a row are about the sum, the mean or the count."""
    slack = _last_digit(values) * 0.51 + 1e-9 * np.abs(values)
    is_sum = np.abs(sums - values) <= slack + 2e-3 * np.abs(values)
    is_mean = np.abs(sums / counts - values) <= slack
    hits = ((is_sum | is_mean) & (counts > 1) | (counts == values)).sum(axis=-1)
    return np.asarray(hits > np.maximum((~np.isnan(values)).sum(axis=-1) / 2, 1))


def _terms(values: Floats) -> Floats:
    """What each value adds to a sum, and to a count."""
    return np.array([np.nan_to_num(values), ~np.isnan(values)])


def _totals(values: Floats) -> Floats:
    """The sums and the counts, down the rows."""
    sums = np.einsum("i...->...", values)
    if not np.isnan(sums).any():
        return np.array([sums, np.full_like(sums, len(values))])
    gaps = np.isnan(values)
    counts = len(values) - np.count_nonzero(gaps, axis=0 if values.ndim > 1 else None)
    return np.array([np.einsum("i...->...", np.where(gaps, 0, values)), counts], float)


def _statistics(values: Floats) -> Floats:
    """Those other than sum and mean, and the most bits that matching each can weigh."""
    counts = (~np.isnan(values)).sum(axis=0)
    if counts.max() < 3:
        return np.zeros((2, 0, values.shape[1]))
    with warnings.catch_warnings(action="ignore"):  # a column may be empty in these rows
        low, middle, high = np.nanmin(values, 0), np.nanmedian(values, 0), np.nanmax(values, 0)
        variances = np.nanvar(values, axis=0) * counts / np.array([counts, counts - 1])
    statistics = np.array([low, middle, high, high - low, counts, *variances, *np.sqrt(variances)])
    bits = np.full_like(statistics, np.inf)
    bits[:5] = np.log2(counts / np.maximum((values == statistics[:5, None]).sum(axis=1), 1)).clip(0, 4)
    return np.array([statistics, bits])


def _last_digit(values: Floats) -> Floats:
    """0.1 for 69.7, and 1 for 70."""
    return np.asarray(np.where(_is_multiple(values[..., None], _DIGITS), _DIGITS, 1e-10).max(axis=-1))


def _is_multiple(values: Floats, step: Floats | float) -> Mask:
    return np.asarray(np.abs(values / step - np.rint(values / step)) < 1e-5)


def _step(values: Floats) -> float:
    """The step that most of the values are whole multiples of, such as 0.5 or 100."""
    digit = float(np.sort(_last_digit(values))[len(values) // 4]) if len(values) else 1.0
    whole = np.rint(values[_is_multiple(values, digit)] / digit).clip(-1e18, 1e18).astype(np.int64)
    return digit * max(int(np.gcd.reduce(whole)), 1)


def _width(values: Floats) -> float:
    """About how widely the values lie, whatever a total among them does."""
    ordered = np.sort(values)
    return 2 * float(ordered[-1 - len(values) // 4] - ordered[len(values) // 4]) if len(values) else 0.0
