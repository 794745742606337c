"""A view's point and the range around it: read from their settings, and typed into their boxes."""

from typing import NamedTuple

import streamlit as st

from core import InputError
from core.calculus.windows import holds, ordered, showing, widened_to
from core.common.formatting import format_number
from core.functions import Constant, Function, parse_number
from ui import controls
from ui.figures.basics import Span
from ui.session import remember
from ui.translation import tr, tr_markdown

from .settings import DOWNHILL, FARTHEST, PARTIAL, PREDICT, Place, Subject


class Reading(NamedTuple):
    number: Constant
    name: str  # as read-outs write it: 1/3 stays 1/3
    error: InputError | None = None


def read(place: Place) -> Reading:
    """After a slip of the keyboard, the last good number stays in use."""
    given, slot = place.get(), f"place-{place.id}"
    try:
        reading = st.session_state[slot] = remember(slot, given, lambda: _reading(place, given))
    except InputError as error:
        reading = (st.session_state.get(slot) or _reading(place, place.default))._replace(error=error)
    return reading


def _reading(place: Place, given: float | str) -> Reading:
    number = parse_number(given) if isinstance(given, str) else Constant(float(given))
    if abs(number.value) > place.high:
        raise InputError("Choose a number from −{limit} to {limit}.", limit=format_number(place.high))
    text = str(given).strip().replace("-", "−")
    # Read-outs would not typeset LaTeX.
    is_plain = number.exact and len(text) <= 20 and "\\" not in text
    return Reading(number, text if is_plain else format_number(number.value, 15))


def value(place: Place) -> float:
    return read(place).number.value


def name(place: Place) -> str:
    return read(place).name


def drag(subject: Subject, place: Place, to: float) -> None:
    """A drag that ends where it began must not turn π into a decimal."""
    if to == value(place) or not place.accepts(to):
        return
    if not holds(_chosen_span(subject), [to]):
        # The picture's range becomes the chosen one, or it would slide away under the pointer.
        for end, shown in zip((subject.start, subject.stop), shown_span(subject), strict=True):
            end.set(min(max(shown, -FARTHEST), FARTHEST))
    place.set(to)


def shown_span(subject: Subject) -> Span:
    """The chosen range, unless that is too narrow or leaves the point out."""
    chosen, point = ordered(*_chosen_span(subject)), [value(place) for place in subject.point]
    if subject is DOWNHILL:  # The walk heads back to the chosen range.
        return widened_to(chosen, point)
    if subject is PREDICT:  # It needs room to run.
        return showing(chosen, [*point, point[0] + (chosen[1] - chosen[0]) / 10])
    # The gradient's arrow needs room on every side.
    return showing(chosen, point, margin=0.1 if subject is PARTIAL else 0)


def _chosen_span(subject: Subject) -> Span:
    start, stop = sorted(map(value, (subject.start, subject.stop)))
    return start, stop


def place_controls(subject: Subject, f: Function) -> None:
    labels = {subject.start: tr("From"), subject.stop: tr("To")}
    labels |= zip(subject.point, f.variables, strict=True)
    fold = controls.fold(tr("Range and exact point"), "range")
    with fold, st.container(horizontal=True):
        for place, label in labels.items():
            given = place.get()
            text = given if isinstance(given, str) else repr(float(given) + 0.0).removesuffix(".0")
            binding = controls.bound(place.id, text, place.set, in_view=fold.open)
            st.text_input(label, width=150, **binding)
    fold.caption(tr("Type a number, such as 0.5, 1/3 or π/2."))
    chosen, shown = _chosen_span(subject), shown_span(subject)
    ends = {"start": format_number(shown[0], 13), "stop": format_number(shown[1], 13)}
    if ordered(*chosen) != chosen:
        st.caption(tr("That range is too narrow, so the picture runs from {start} to {stop}.", **ends))
    elif shown != chosen:
        st.caption(tr("To show the point, the picture runs from {start} to {stop}.", **ends))
    for place, label in labels.items():
        if error := read(place).error:
            st.error(tr_markdown("{name}: {problem}", name=label, problem=error.message))
