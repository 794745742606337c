"""A column of numbers: which of its marks is the decimal one, as in 1,234 and 1.234."""

from collections.abc import Callable

import numpy as np
import pyarrow.compute as pc

from ...common.formatting import format_number
from ...common.messages import Message
from ..cells import Cells, Floats, Mask, bytes_of, matches
from ..questions import Inquiry
from .numbers import PROVES_MARK, Numbers, read_numbers, read_plain


def read_without_doubt(cells: Cells, sample: Cells, inquiry: Inquiry) -> Floats | None:
    """The fast way, for plain numbers and gaps. The sample may prove a mark, but cannot rule one out."""
    proofs = sample.filter(matches(sample, PROVES_MARK))
    has_points = any((bytes_of(chunk) == ord(".")).any() for chunk in cells.chunks)
    if has_points and inquiry.separator is not None and not matches(proofs, r".*\..*").any():
        return None
    if len(proofs) and not has_points:
        cells = pc.replace_substring(cells, ",", ".")
    values = read_plain(cells)
    if len(proofs) and values is not None:
        inquiry.conventions["decimal"] = "point" if has_points else "comma"
    return values


def read_number_column(cells: Cells, inquiry: Inquiry, marks_elsewhere: Callable[[], set[str]]) -> Floats:
    """`marks_elsewhere` gives the decimal marks that the other columns prove."""
    numbers, name, separator = read_numbers(cells), inquiry.name, inquiry.separator
    if numbers.unit:
        inquiry.conventions["unit"] = numbers.unit
        inquiry.notes.append(Message("“{name}” is read as written, in {unit}.", name=name, unit=numbers.unit))
    if numbers.flag:
        inquiry.notes.append(
            Message("In “{name}”, flags such as {flag} are passed over.", name=name, flag=numbers.flag)
        )
    if len(numbers.proofs) == 2:
        inquiry.notes.append(Message("“{name}” mixes decimal points and decimal commas.", name=name))
    contested = numbers.doubtful
    has_comma = matches(numbers.digits, ".*,.*") if contested.any() else contested
    values = numbers.with_point
    if len(numbers.proofs) == 1:
        [(mark, proofs)] = numbers.proofs.items()
        inquiry.conventions["decimal"] = mark
        values = numbers.with_comma if mark == "comma" else values
        # 1.234,5 and 1.234.567 show what both marks do. A lone 3,4 among 1.234 and 2.345 may be a slip.
        contested = contested & (has_comma != (mark == "comma"))
        if not contested.any() or matches(numbers.digits.filter(proofs), ".*[.,].*[.,].*").any():
            return values
        if _is_nearer(mark, numbers, contested, proofs):
            return values
    if not contested.any():
        return values
    likely = None
    if not numbers.proofs:
        # A program writes a fraction as 1.234, but 998 and 999 are followed by 1.000.
        has_points, elsewhere = not has_comma[contested].any(), marks_elsewhere()
        if has_points and separator is None:
            return values
        is_small = ~contested & (np.abs(values) < 1000)
        is_fraction = has_points and _is_nearer("point", numbers, contested, is_small)
        if is_fraction and separator == "," and "comma" not in elsewhere:
            return values
        if len(elsewhere) == 1:
            likely = next(iter(elsewhere))
        elif is_fraction and not elsewhere and separator != ";":
            likely = "point"
    is_comma = _ask(numbers, contested, inquiry, likely) == "comma"
    return np.where(contested, numbers.with_comma if is_comma else numbers.with_point, values)


def _ask(numbers: Numbers, doubtful: Mask, inquiry: Inquiry, likely: str | None) -> str:
    row = doubtful.argmax()
    point, comma = (format_number(values[row], 9) for values in (numbers.with_point, numbers.with_comma))
    prompt = Message(
        "In “{name}”, does {example} mean {first} or {second}?",
        name=inquiry.name,
        example=inquiry.example(doubtful),
        first=point,
        second=comma,
    )
    options = {
        "point": Message("{value} (written like 1,000.5)", value=point),
        "comma": Message("{value} (written like 1.000,5)", value=comma),
    }
    return inquiry.ask("decimal", prompt, likely, **options)


def _is_nearer(mark: str, numbers: Numbers, doubtful: Mask, sure: Mask) -> bool:
    """Whether this mark brings the doubtful values at least as near in size to the sure ones as the other."""
    sizes = np.abs(numbers.with_point[sure])
    if not (sizes > 0).any():
        return True
    point, comma = (
        abs(np.log(np.median(np.abs(values[doubtful])) / np.median(sizes[sizes > 0])))
        for values in (numbers.with_point, numbers.with_comma)
    )
    return bool(point <= comma if mark == "point" else comma <= point)
