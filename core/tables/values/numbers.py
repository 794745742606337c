"""Numbers as people write them: 1,234.5 and 1.234,5 and (12) and 45% and NT$300 and 0.5 N and 13.1*."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..cells import Cells, Floats, Mask, map_chunks, matches

MISSING = (
    r"|[-.*_?:/…]+|: [a-z]{1,3}|n/?a|n\.[ad]\.?|n/d|nd|nan|nat|<na>|null|none|nil|missing|unknown|\\n"
    r"|\((?:na|x|d|s)\)|#(?:n/a|div/0!|value!|ref!|name\?|num!|null!|#+)|[無无缺]|缺[失值]|未知|不[詳详]"
)
_CURRENCY = r"(?:NT|US|HK|[ACRS])?\p{Sc}|USD|EUR|GBP|TWD|NTD|CNY|RMB|JPY|CHF"
# These count in a single cell. Any other unit must stand in most cells of its column, or it may be a typo.
_COMMON_UNIT = (
    rf"{_CURRENCY}|[%‰]|° ?[CF]?|[mck]m|[mk]?g|m?l|m?s|(?-i:m)|min|h|lbs?|in|ft"
    r"|[元円人歲岁年分秒天米度]|公[分斤尺里]|厘米|千克|小[時时]"
)
_LETTERS = r"[^\d\s.,;:|()*#†‡+^-]+"
_ANY_UNIT = rf"{_COMMON_UNIT}|{_LETTERS}(?: {_LETTERS})?(?:\.|\^|\^?-?[123])?"
# Statistics offices flag a value as provisional, estimated, revised and so on.
_FLAG_SIGN = r" ?(?:[*#†‡]+|[(\[][a-zA-Z][)\]]|\[\d\d?\])"
_FLAG_LETTERS = r"(?-i:[bcdefpruz]{1,3}|[EPR])"
_EXPONENT = r"(?:e[-+]?\d+)?"


def _digits(decimal: str, group: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    return rf"(?:(?:\d+|{grouped})(?:[{decimal}]\d+)?|[{decimal}]\d+){_EXPONENT}"


WITH_POINT = _digits(".", ",") + rf"|\d+\.{_EXPONENT}"
_WITH_COMMA = _digits(",", ".")
_INFINITY = "infinity|inf|∞"


def _number(unit: str) -> str:
    currency = rf"(?:(?:{_CURRENCY}) ?)?"
    size = rf"(?:{WITH_POINT}|{_WITH_COMMA}|{_INFINITY})(?: ?(?:{unit}))?"
    signed = rf"[-+]? ?(?:(?:{_CURRENCY}) ?[-+]?)?{size}|{size}-|{currency}\({currency}{size}\)"
    return rf"(?:{signed})(?:{_FLAG_SIGN}| {_FLAG_LETTERS})?"


NUMBER = _number(_COMMON_UNIT)
AMOUNT = _number(_ANY_UNIT)
PROVES_MARK = r"-?(?:\d+[.,](?:\d\d?|\d{4,})|(?:0|\d{4,})[.,]\d+)"  # 1.5 or 0.234, but not 1.234
_PARTS = rf"(?i)^(?P<before>[^\d.,]*)(?P<digits>[\d.,' ]*\d\.?{_EXPONENT})(?P<after>.*)$"


@dataclass(frozen=True)
class Numbers:
    """A column read both ways. The two differ only in cells like 1,234; NaN is where neither way works."""

    with_point: Floats
    with_comma: Floats
    digits: Cells  # without signs and units
    proofs: dict[str, Mask]  # by decimal mark, "point" or "comma", the cells that only it can read
    unit: str
    flag: str  # an example, if any value is flagged

    @property
    def doubtful(self) -> Mask:
        return np.asarray((self.with_point != self.with_comma) & ~np.isnan(self.with_point))


def read_plain(cells: Cells) -> Floats | None:
    """The fast way, for a column in which every cell with a digit is a number as a program writes it."""
    values = np.empty(len(cells))

    def convert(chunk: Cells, start: int) -> None:
        try:
            numbers = pc.cast(chunk, pa.float64())
        except pa.ArrowInvalid:
            is_word = ~matches(chunk, rf".*(?:\pN|{_INFINITY}).*")
            numbers = pc.cast(pc.if_else(is_word, pa.scalar(None, pa.string()), chunk), pa.float64())
        values[start : start + len(chunk)] = np.asarray(numbers)

    try:
        map_chunks(convert, cells)
    except pa.ArrowInvalid:
        return None
    return values


def read_numbers(cells: Cells) -> Numbers:
    """Read tidied cells. One with another unit than most of the column (500 g among kg) is not a number."""
    if isinstance(cells, pa.ChunkedArray):
        cells = cells.combine_chunks()  # or each pattern is compiled again for every chunk
    is_bare = matches(cells, rf"[-+]?[\d.,]+{_EXPONENT}")
    is_dressed = ~is_bare & matches(cells, rf".*(?:\d|{_INFINITY}).*")
    if is_dressed.any():
        is_dressed[is_dressed] = matches(cells.filter(is_dressed), AMOUNT)
    digits = pc.utf8_ltrim(pc.if_else(is_bare, cells, ""), "+-")
    sign = np.where(matches(cells, "-.*"), -1.0, 1.0)
    if is_dressed.any():
        dressed = pc.replace_substring_regex(
            cells.filter(is_dressed), rf"(?i)^(\W*)(?:{_INFINITY})", r"\19e999"
        )
        parts = pc.extract_regex(dressed, _PARTS)
        digits = pc.replace_with_mask(digits, is_dressed, parts.field("digits"))
    point, comma = _convert(digits, WITH_POINT, ".", ","), _convert(digits, _WITH_COMMA, ",", ".")
    proofs = {"point": np.isnan(comma) & ~np.isnan(point), "comma": np.isnan(point) & ~np.isnan(comma)}
    point, comma = np.where(proofs["comma"], comma, point), np.where(proofs["point"], point, comma)
    unit = flag = ""
    if is_dressed.any():
        affixes = pc.binary_join_element_wise(parts.field("before"), parts.field("after"), "0")
        sign[is_dressed], units, flag = _read_affixes(affixes)
        written = np.full(len(cells), "", object)
        written[is_dressed] = units
        unit, agrees = _common_unit(written, point)
        sign[~agrees] = np.nan
    proofs = {mark: only for mark, only in proofs.items() if only.any()}
    return Numbers(sign * point, sign * comma, digits, proofs, unit, flag)


def _convert(digits: Cells, pattern: str, decimal: str, group: str) -> Floats:
    valid = pc.if_else(matches(digits, pattern), digits, "nan")
    for old, new in ((group, ""), (" ", ""), ("'", ""), (decimal, ".")):
        if old != new:
            valid = pc.replace_substring(valid, old, new)
    return np.asarray(pc.cast(valid, pa.float64()))


def _read_affixes(affixes: Cells) -> tuple[Floats, list[str], str]:
    """Each cell's sign and unit, and one of the flags. The cells have 0 in place of their digits."""
    coded = pc.dictionary_encode(affixes)
    signs, units, flags = zip(*map(_read_affix, coded.dictionary.to_pylist()), strict=True)
    codes = np.asarray(coded.indices)
    return np.array(signs)[codes], np.array(units, object)[codes].tolist(), max(flags)


def _read_affix(affix: str) -> tuple[float, str, str]:
    flag = re.search(rf"(?:{_FLAG_SIGN}| {_FLAG_LETTERS})$", affix)
    before, _, after = affix[: flag.start() if flag else None].partition("0")
    is_negative = "-" in before or "(" in before or after.endswith("-")
    unit = before.strip("-+( ") + after.strip("-) ")
    # 1 hour and 2 hours have one unit, as have 1st and 2nd.
    unit = re.sub(r"^(?:st|nd|rd|th)$|(?<=[a-z]{3})s$", "", unit)
    return -1.0 if is_negative else 1.0, unit, flag[0].strip() if flag else ""


def _common_unit(written: NDArray[np.object_], values: Floats) -> tuple[str, Mask]:
    """The column's unit, and which cells are in it."""
    counts = Counter(written[~np.isnan(values)].tolist())
    bare_count = counts.pop("", 0)
    if not counts:
        return "", np.ones(len(values), bool)
    unit = counts.most_common(1)[0][0]
    marked = np.isin(written, [other for other in counts if other.lower() == unit.lower()])
    bare = (written == "") & ~np.isnan(values)
    is_usual = marked.sum() > max(bare_count, 1) or not bare_count
    if not is_usual and not matches(pa.array([unit]), _COMMON_UNIT)[0]:
        return "", bare
    is_written_once = marked[~np.isnan(values)][0] and not is_usual
    if not bare_count or is_written_once or matches(pa.array([unit]), _CURRENCY)[0]:
        return unit, marked | bare
    # The rarer form counts where its values are like the others': not 90 min among hours, nor 0.1 among 15%.
    usual, rare = (marked, bare) if is_usual else (bare, marked)
    reach = 1.5 if unit == "%" else 3
    low, high = values[usual].min() / reach, values[usual].max() * reach
    alike = (values == 0) | ((low <= values) & (values <= high))
    return unit if is_usual or (rare & alike).any() else "", usual | (rare & alike)
