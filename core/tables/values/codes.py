"""Numbers that stand for something else: 20240131 for a date, −999 for a missing value."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...common.formatting import format_number
from ...common.messages import Message
from ..cells import Floats, Indices, spread
from ..questions import Inquiry
from .dates import read_compact_dates

_MOST_CODES = 3


def as_dates(values: Floats, lowest: float, inquiry: Inquiry) -> Floats | None:
    """Seconds since 1970, if the numbers are dates."""
    if not 19_000_101 <= lowest <= 20_991_231:
        return None
    seconds = read_compact_dates(pc.cast(pa.array(values), pa.string()))
    if (np.isnan(seconds) & ~np.isnan(values)).any():
        return None
    prompt = Message("In “{name}”, is {example} a date?", name=inquiry.name, example=format_number(lowest, 9))
    answer = inquiry.ask("compact", prompt, "date", date=Message("A date"), number=Message("A number"))
    return seconds if answer == "date" else None


def without_codes(values: Floats, ends: tuple[float, float], inquiry: Inquiry) -> Floats:
    """The values, with NaN for a code that marks a missing one."""
    codes = [
        code for side in (-1, 1) if _looks_made_up(ends[side > 0]) for code in _codes(values, ends, side)
    ]
    if not codes:
        return values
    prompt = Message(
        "In “{name}”, {example} lies far from the rest. Does it mark a missing value?",
        name=inquiry.name,
        example=", ".join(format_number(code, 9) for code in codes),
    )
    likely = "missing" if all(code <= -99 and _is_nines(code) for code in codes) else None
    options = {"missing": Message("A missing value"), "number": Message("A number")}
    is_missing = inquiry.ask("code", prompt, likely, **options) == "missing"
    return np.where(np.isin(values, codes), np.nan, values) if is_missing else values


def _codes(values: Floats, ends: tuple[float, float], side: int) -> list[float]:
    """The few values at the low (−1) or the high (1) end that look made up and stand apart from the rest."""
    sample = side * values[spread(len(values))]
    # A sample will do for the middle, but not for the end itself.
    edge = np.append(-np.inf, np.unique(sample[np.isfinite(sample)]))[-_MOST_CODES - 2 :][0]
    outer = side * values[values > edge if side > 0 else values < -edge]
    inner = np.append(sample[sample <= edge], side * ends[side < 0])
    rising, counts = np.unique(np.concatenate([inner, outer]), return_counts=True)
    is_finite = np.isfinite(rising)
    return [side * code for code in _outlying_codes(rising[is_finite], counts[is_finite], side)]


def _outlying_codes(rising: Floats, counts: Indices, side: int) -> list[float]:
    """Codes at the top of distinct values, which have been multiplied by `side`."""
    for size in range(min(_MOST_CODES, len(rising) - 3), 0, -1):
        codes, others = rising[-size:], rising[:-size]
        if not all(map(_looks_made_up, codes.tolist())):
            continue
        gap, reach = codes[0] - others[-1], others[-1] - others[0]
        is_nines = all(map(_is_nines, codes.tolist()))
        is_repeated = bool((counts[-size:] > 1).all())
        # Ages and counts cannot be negative, so even −1 will do for a code.
        is_only_negative = side < 0 and codes[0] > 0 >= others[-1]
        if is_nines or is_only_negative:
            is_outlying = gap > 2 * reach and (is_nines or is_repeated or (codes % 1 == 0).all())
            is_outlying |= is_only_negative and (is_nines or is_repeated) and gap > 4 * _widest_gap(others)
        else:
            # A few zeros may be a sensor that dropped out. Many are days without rain.
            is_rare = codes[0] != 0 or 3 * counts[-1] < counts.sum()
            is_round = all(map(_is_round, codes.tolist())) and is_repeated and is_rare
            is_outlying = is_round and len(others) > 3 and gap > (2 if side < 0 else 10) * reach
        if is_outlying:
            return [*map(float, codes)]
    return []


def _widest_gap(rising: Floats) -> float:
    """Among the half that is nearest to the codes, since the far tail is often sparse."""
    return float(np.diff(rising[-max(len(rising) // 2, 3) :]).max())


def _looks_made_up(value: float) -> bool:
    return round(value, 2) == value or _is_nines(value)


def _is_round(value: float) -> bool:
    """0, 200 or 7777, or the end of a range of binary numbers, such as 32767."""
    size = int(abs(value))
    return value == int(value) and (
        bool(re.fullmatch(r"(\d)\1*\d?0*", str(size))) or size & (size + 1) == 0 or size & (size - 1) == 0
    )


def _is_nines(value: float) -> bool:
    return bool(re.fullmatch(r"(9{2,5}(\.9+|\.0)|9\.9+)", repr(abs(value))))
