"""One pass through a table for the rows whose arithmetic shows them to sum up the rows before them."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from ..cells import Indices
from .aggregates import EDGE_ROWS, Groups, Ledger
from .labels import Hint, Kind, Labels

_ENOUGH_BITS = 12
_WEAK_BITS = 9
_DOUBT_BITS = 6
_ROW_BITS = 3  # what each further row of a block must earn
_LABEL_BITS = {Hint.ODD: 5, Hint.WORD: 9, Hint.MEAN: 10, Hint.STATISTIC: 10, Hint.TOTAL: 11}
_MOST_TRIALS = 20  # of one kind of label; if they all agree, so do its other rows


class Search:
    """Marks summaries in `ledger.taken`. Its rows are counted in the direction that the ledger faces."""

    def __init__(self, ledger: Ledger, labels: Labels) -> None:
        self.ledger, self.labels, self.hints = ledger, labels, labels.hints[:: ledger.direction]
        self.near_misses: list[int] = []

    def run(self) -> list[int]:
        """Returns the positions in the table of the rows that just fell short."""
        ledger = self.ledger
        hinted = [ledger.position(row) for row in self.labels.kind_of if self.labels.hints[row]]
        ends = ledger.ends if self.hints[ledger.ends].any() else ledger.unmarked_ends()
        marked = np.unique(np.array([*hinted, *ends, ledger.ends[-1]], np.intp))
        record: dict[Kind | None, list[bool]] = defaultdict(list)
        start = 0
        while start < len(self.hints):
            for row in self._candidates(marked, start):
                kind = self.labels.kind_of.get(ledger.position(row))
                trials = record[kind]
                is_settled = kind and len(trials) >= _MOST_TRIALS and row < ledger.ends[0]
                if is_settled and sum(trials) < len(trials) / 4:
                    continue
                since = start + 1 + np.flatnonzero(ledger.taken[start:row]).max(initial=-1)
                if is_settled and all(trials) and (self.hints[row] > Hint.ODD or ledger.adds_up(since, row)):
                    ledger.taken[row], start = True, row + 1
                    continue
                size = self._block(row, since)
                trials.append(size > 0)
                if size:
                    ledger.taken[row : row + size], start = True, row + size
                    break
            else:
                break
        return self.near_misses

    def _candidates(self, marked: Indices, start: int) -> Iterator[int]:
        """The rows from `start` on that are worth a trial, in order."""
        for end, sums in self.ledger.unmarked_sums(start):
            rows = np.union1d(sums, marked[np.searchsorted(marked, start) : np.searchsorted(marked, end)])
            yield from rows[~self.ledger.taken[rows]].tolist()
            start = max(start, end)

    def _block(self, first: int, since: int) -> int:
        """How many rows from here on sum up the rows above. Mean, Max and Min bear each other out."""
        ledger, hint = self.ledger, self.hints[first]
        groups = ledger.groups_above(first, since, hint in (Hint.ODD, Hint.WORD, Hint.TOTAL), hint > 0)
        end, bits, is_borne_out = first, list[float](), False
        for row in (first + np.flatnonzero(~ledger.taken[first : first + EDGE_ROWS])).tolist():
            own, is_telling = self._weigh(row, groups)
            if own <= _ROW_BITS:
                break
            end, bits = row + 1, [*bits, own]
            # A weak first row may be a pupil near the mean. Only a strong match on the rest rules that out.
            is_weak_start = not hint and bits[0] < _WEAK_BITS and not ledger.towers(first)
            is_strong = own - _LABEL_BITS.get(self.hints[row], 0) > _ENOUGH_BITS + _ROW_BITS
            is_borne_out |= is_telling and (is_strong or not is_weak_start)
        if not is_borne_out:
            self._note_odd_statistic(first, groups)
            return 0
        weight = sum(bits) - _ROW_BITS * (len(bits) - 1)
        is_closing = ledger.taken[end : end + EDGE_ROWS].all()
        if since and not self.hints[since - 1] and not hint and end == first + 1:
            weight += _LABEL_BITS[Hint.ODD]  # the group before had such a row too
        elif not (is_closing or self.hints[first:end].any() or ledger.towers(first)):
            # Among the rows of data, there are many more places for a chance match.
            end, weight = first + 1, bits[0] - np.log2(min(len(self.hints) - first, 64))
        elif _DOUBT_BITS < weight < _ENOUGH_BITS and is_closing and ledger.towers(first):
            self.near_misses.append(ledger.position(first))
        return end - first if weight >= _ENOUGH_BITS else 0

    def _note_odd_statistic(self, row: int, groups: Groups) -> None:
        """A lone count or range at the end earns few bits, but unlike a pupil it lies outside the rest."""
        if row == len(self.hints) - 1 and row > 4 and self.ledger.direction > 0:
            match = self.ledger.match(row, groups, 3, None)
            is_statistic = not match.is_sum_or_mean and not match.misses and match.hits.sum() > 1
            is_statistic &= not self.ledger.continues(row, match.hits)
            if is_statistic and self.ledger.lies_outside(row) and not self.labels.is_in_series(row):
                self.near_misses.append(row)

    def _weigh(self, row: int, groups: Groups) -> tuple[float, bool]:
        """The bits of a row's arithmetic and label, and whether it could bear out a block by itself."""
        ledger, hint, position = self.ledger, self.hints[row], self.ledger.position(row)
        least_parts = 1 if hint >= Hint.TOTAL else 2 if hint or ledger.taken[:row][-200:].any() else 3
        match = ledger.match(row, groups, least_parts, {Hint.MEAN: "mean", Hint.TOTAL: "total"}.get(hint))
        hits, is_in_step = match.hits.sum(), ledger.continues(row, match.hits)
        if not hint:
            bits = match.bits - 10 * (self.labels.is_in_series(position) and not ledger.towers(row))
            is_telling = match.needs_every_row and not is_in_step and not ledger.repeats(row)
            # Among the rows of data, a column that does not match is a strong sign of chance.
            bits -= _DOUBT_BITS * match.misses * (row < ledger.ends[0])
            return bits * (hits > max(match.misses, 1)), is_telling
        # A total may stand over columns of rates. The weaker the label, the more columns must match.
        is_strong = hint >= Hint.MEAN and self.labels.kind_of[position].is_name
        least_hits = 1 if hint == Hint.TOTAL and match.bits > 4 else max(match.misses + (not is_strong), 1)
        is_telling = match.needs_every_row if hint == Hint.ODD else hint == Hint.TOTAL or not is_in_step
        return (match.bits + _LABEL_BITS[hint]) * (hits >= least_hits), is_telling
