"""Numbers as people write them: 1,234.5 and 1.234,5 and (12) and 45% and NT$300."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Cells, Floats, Mask, map_chunks, matches, to_mask

MISSING = (
    r"|[-.*_?:/…]+|n/?a|n\.[ad]\.?|n/d|nd|nan|nat|<na>|null|none|nil|missing|unknown|\\n|\((?:na|x|d|s)\)"
    r"|#(?:n/a|div/0!|value!|ref!|name\?|num!|null!|#+)|[無无缺]|缺[失值]|未知|不[詳详]"
)
_CURRENCY = r"(?:NT|US|HK|[ACRS])?\p{Sc}|USD|EUR|GBP|TWD|NTD|CNY|RMB|JPY|CHF"
_UNIT = (
    rf"{_CURRENCY}|[%‰]|° ?[CF]?|[mck]m|[mk]?g|m?l|m?s|(?-i:m)|min|h|lbs?|in|ft"
    r"|[元円人歲岁年分秒天米度]|公[分斤尺里]|厘米|千克|小[時时]"
)
_EXPONENT = r"(?:e[-+]?\d+)?"


def _digits(decimal: str, group: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return rf"(?:(?:\d+|{grouped})(?:[{decimal}]\d+)?|[{decimal}]\d+){_EXPONENT}"


_WITH_POINT = _digits(".", ",") + rf"|\d+\.{_EXPONENT}"
_WITH_COMMA = _digits(",", ".")
_INFINITY = "inf|infinity|∞"
_BEFORE = rf"[-+]? ?(?:(?:{_CURRENCY}) ?[-+]?)?"
_AMOUNT = rf"(?:{_WITH_POINT}|{_WITH_COMMA}|{_INFINITY})(?: ?(?:{_UNIT}))?"
NUMBER = rf"{_BEFORE}{_AMOUNT}|{_AMOUNT}-|(?:(?:{_CURRENCY}) ?)?\((?:(?:{_CURRENCY}) ?)?{_AMOUNT}\)"
EITHER_WAY = r"[^\d.,]*[1-9]\d{0,2}\.\d{3}[^\d.,]*"  # 1.234, but not 0.234 or 1234.567


@dataclass(frozen=True)
class Numbers:
    """A column read both ways. The two differ only in cells like 1,234; NaN is where neither way works."""

    with_point: Floats
    with_comma: Floats
    proven: frozenset[str]  # the decimal marks, "point" or "comma", that some cell can only be read with
    unit: str = ""

    @property
    def doubtful(self) -> Mask:
        return np.asarray((self.with_point != self.with_comma) & ~np.isnan(self.with_point))


def read_plain(cells: Cells) -> Floats | None:
    """The fast way, for a column in which every cell is a number as a program writes it."""
    chunks = cells.chunks if isinstance(cells, pa.ChunkedArray) else [cells]
    values = np.empty(len(cells))
    ends = np.cumsum([len(chunk) for chunk in chunks])

    def convert(chunk: Cells, end: int) -> None:
        values[end - len(chunk) : end] = pc.cast(chunk, pa.float64()).to_numpy(zero_copy_only=False)

    try:
        map_chunks(convert, chunks, ends)
    except pa.ArrowInvalid:
        return None
    return values


def read_numbers(cells: Cells) -> Numbers:
    """Read tidied cells. One with another unit than most of the column (500 g among kg) is not a number."""
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()  # or each pattern is compiled again for every chunk
    cells = pc.if_else(matches(cells, NUMBER), cells, "")
    negative = matches(cells, r"[^\d]*[-(].*|.*-")
    if matches(cells, r"[-+\d.,' ]*(?:\de[-+]?\d+)?").all():
        digits, unit, same_unit = pc.utf8_trim(cells, "+- "), "", np.ones(len(cells), bool)
    else:
        digits = pc.replace_substring_regex(cells, rf"(?i)^[^\d.,∞i]+|(?: ?(?:{_UNIT}))?[-)]?$", "")
        unit, same_unit = _common_unit(cells)
    point = _convert(digits, _WITH_POINT, ".", ",")
    comma = _convert(digits, _WITH_COMMA, ",", ".")
    only_point, only_comma = np.isnan(comma) & ~np.isnan(point), np.isnan(point) & ~np.isnan(comma)
    sign = np.where(same_unit, np.where(negative, -1.0, 1.0), np.nan)
    return Numbers(
        with_point=sign * np.where(only_comma, comma, point),
        with_comma=sign * np.where(only_point, point, comma),
        proven=frozenset(mark for mark, only in (("point", only_point), ("comma", only_comma)) if only.any()),
        unit=unit,
    )


def _convert(digits: Cells, pattern: str, decimal: str, group: str) -> Floats:
    valid = pc.if_else(matches(digits, f"{pattern}|{_INFINITY}"), digits, "nan")
    for old, new in ((group, ""), (" ", ""), ("'", ""), (decimal, "."), ("∞", "inf")):
        if old != new:
            valid = pc.replace_substring(valid, old, new)
    return np.asarray(pc.cast(valid, pa.float64()).to_numpy(zero_copy_only=False))


def _common_unit(numbers: Cells) -> tuple[str, Mask]:
    units = pc.replace_substring_regex(numbers, rf"(?i){_INFINITY}|e[-+]?\d+|[-+()\d.,' ]+", "")
    counts = Counter({item["values"]: item["counts"] for item in pc.value_counts(units).to_pylist()})
    del counts[""]
    unit = counts.most_common(1)[0][0] if counts else ""
    # A unit is often written only once, but a bare 0.1 among percentages may well mean 10%.
    bare = [] if unit == "%" and counts[unit] > len(numbers) / 2 else [""]
    return unit, to_mask(pc.is_in(pc.utf8_lower(units), pa.array([*bare, unit.lower()]))) | matches(
        numbers, "0"
    )
