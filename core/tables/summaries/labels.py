"""What a row's label says about whether it sums up others. Only a few words are proof by themselves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..cells import Indices, Mask, empty_rows, matches, rows_matching, spread
from ..table import Table
from ..values.numbers import MISSING
from .aggregates import EDGE_ROWS

_GAP = r"[\pP\pZ\s]"
_SURE = rf"(?:grand|sub){_GAP}?totals?|insgesamt|\w+summe|[合小總总共]{_GAP}*[計计]|[합소]계|итого"
_TOTAL = "totals?|summe|gesamt"
_MEAN = "average|avg|mean|mittelwert|durchschnitt|平均[值數数分]?|均分"
_STATISTIC = r"sum|median|sd|std?\.? ?dev|out of|full marks|[總总][和數数]|中位[數数]|[標标][準准]差|[滿满]分"
_EXTREME = "max(?:imum)?|min(?:imum)?|highest|lowest|range|count|variance|最[高低大小][值分]?|全距|人[數数]"
_ANY_WORD = f"(?i)[計计계]|итого|{_TOTAL}|{_MEAN}|{_STATISTIC}|{_EXTREME}"


class Hint(IntEnum):
    NONE = 0
    ODD = 1  # no label, or none like the other rows'
    WORD = 2  # a summary's word in a longer label, or one that is also a name: Total Recall, Max
    MEAN = 3  # Average or Class average, which may also be a grade
    STATISTIC = 4  # Median
    TOTAL = 5  # Total or North Total, which may also be a company
    SURE = 6


def _ending_in(words: str) -> str:
    return rf"(?:.*[^a-z])?(?:{words}){_GAP}*(?:\(.*\))?"


_PATTERNS = {
    Hint.SURE: rf"(?:.*[^a-z])?(?:{_SURE})(?:[^a-z\p{{Han}}].*)?",
    Hint.TOTAL: _ending_in(_TOTAL),
    Hint.STATISTIC: _ending_in(_STATISTIC),
    Hint.MEAN: _ending_in(_MEAN),
    Hint.WORD: rf"(?:.*[^a-z])?(?:{_TOTAL}|{_MEAN}|{_STATISTIC})[^a-z].*|{_GAP}*(?:{_EXTREME}){_GAP}*",
}


@dataclass(frozen=True, eq=False)
class Kind:
    """Rows with one kind of label in one column. They stand or fall together."""

    hint: Hint
    rows: Indices
    is_name: bool  # in a column where each row has a label of its own, and not a category
    is_repeated: bool = False  # all have the very same label


class Labels:
    def __init__(self, table: Table) -> None:
        self._table, rows = table, spread(len(table.rows))
        sample = [table.cells(index, rows) for index in range(len(table.names))[:60]]
        full = [index for index, cells in enumerate(sample) if matches(cells, MISSING).mean() <= 0.5]
        self.value_columns = [index for index in full if index in table.numeric]
        first = min(self.value_columns, default=0)
        # Labels stand before the numbers or in nearly every row. Other words belong to a block at the side.
        texts = [at for at in range(len(sample)) if at not in table.numeric and (at in full or at < first)]
        # Numbers in the first column make way for a summary's label.
        self._columns = texts if min(full, default=0) < first else sorted([*texts, first])
        variety = {at: len(pc.unique(sample[at])) / len(rows) for at in self._columns if at in full}
        self._name = max(variety, key=lambda at: (variety[at] > 0.8, at <= first, variety[at]), default=first)
        self._are_names = variety.get(self._name, 0) > 0.8
        self._are_values = self._name in table.numeric
        self._are_numbered = not self._are_values and matches(sample[self._name], r".*\d.*").mean() > 0.6

        self.hints = np.zeros(len(table.rows), np.int8)
        self.kinds: list[Kind] = []
        odd = Kind(Hint.ODD, self._odd_rows(), self._are_names)
        for kind in sorted([*self._worded(), odd], key=lambda kind: -kind.hint):
            rows = kind.rows[self.hints[kind.rows] == 0]
            self.hints[rows] = kind.hint
            self.kinds.append(replace(kind, rows=rows))
        self.kind_of = {row: kind for kind in self.kinds for row in kind.rows.tolist()}

    def text(self, row: int) -> str:
        """The row's label, with a summary's word if it has one."""
        cells = pa.concat_arrays([self._table.cells(index, [row]) for index in (self._name, *self._columns)])
        ranks = 2 * matches(cells, f".*(?:{_ANY_WORD}).*") + ~matches(cells, MISSING)
        return str(cells[int(ranks.argmax())].as_py()).strip() * bool(ranks.any())

    def is_in_series(self, row: int) -> bool:
        """Whether its label is numbered as the others are: P11 after P10."""
        return bool(self._are_numbered and self._have_digits(np.array([row]))[0])

    def may_be_summary(self, row: int) -> bool:
        return bool(self.hints[row]) or not (self._are_values or self.is_in_series(row))

    def identify_rows(self) -> bool:
        """Whether they are names, or numbers that only count the rows."""
        if not self._are_values:
            return self._are_names
        values = self._table.sample(self._name).values
        values = values[~np.isnan(values)]
        return bool((np.diff(values) >= 1).all() and np.diff(values).sum() < 1.5 * len(self.hints))

    def _worded(self) -> Iterator[Kind]:
        for index in self._columns:
            rows = rows_matching(self._table.columns[index].text, f".*(?:{_ANY_WORD}).*", _may_hold_word)
            # Beside a pupil's name, Average is a grade.
            weakest = Hint.WORD if index == self._name else Hint.TOTAL if self._are_names else Hint.MEAN
            for hint, pattern in _PATTERNS.items() if len(rows) else []:
                found = rows[matches(self._table.cells(index, rows), pattern)]
                # A column that says "Total" nearly throughout describes the table, and sums none of its rows.
                if 0 < len(found) <= len(self.hints) / 2 and hint >= weakest:
                    yield from self._split(hint, index, found)

    def _split(self, hint: Hint, index: int, rows: Indices) -> Iterator[Kind]:
        """The commonest label is a kind of its own, as it may be a grade."""
        is_name = index == self._name and self._are_names
        codes = np.asarray(pc.dictionary_encode(self._table.cells(index, rows)).indices)
        is_commonest = codes == np.bincount(codes).argmax()
        if index in self._table.numeric:
            yield Kind(Hint.SURE, rows, is_name)
        elif hint >= Hint.TOTAL or is_commonest.sum() < 2:
            yield Kind(hint, rows, is_name)
        else:
            yield Kind(hint, rows[is_commonest], is_name, is_repeated=True)
            yield Kind(hint, rows[~is_commonest], is_name)

    def _odd_rows(self) -> Indices:
        if self._are_values and len(self.value_columns) < 3:  # a row with one value gives no point anyway
            return np.zeros(0, np.intp)
        if self._are_values:
            return np.flatnonzero(np.isnan(self._table.read(self._name).values))
        blank = empty_rows(self._table.columns[self._name].text)
        # A label that is merely unusual counts only at the top and the bottom.
        edges = np.unique(np.arange(-EDGE_ROWS, EDGE_ROWS) % len(self.hints))
        return np.union1d(blank, edges[~self._have_digits(edges)]) if self._are_numbered else blank

    def _have_digits(self, rows: Indices) -> Mask:
        return matches(self._table.cells(self._name, rows), r".*\d.*")


def _may_hold_word(text: NDArray[np.uint8]) -> bool:
    if text.max() <= ord("9") or (text | 0x20).max() <= ord("e"):  # digits, and perhaps an exponent
        return False
    return bool(pc.match_substring_regex(pa.scalar(text.tobytes()).cast(pa.string()), _ANY_WORD).as_py())
