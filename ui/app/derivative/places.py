"""A view's typed point and range: their boxes, and what stands in for a text that cannot be read."""

from typing import Any

import streamlit as st

from core import InputError
from core.calculus.windows import holds, ordered
from core.common.formatting import format_number
from core.functions.function import Function
from ui.app import controls, session
from ui.app.data.choice import current_setup
from ui.scenes.derivative.views import chosen_span, function_of, point_of, shown_span
from ui.scenes.setup import Setup
from ui.settings.derivative import FARTHEST, Place, Subject
from ui.settings.kinds import Setting
from ui.translation import tr, tr_markdown

Slips = dict[str, InputError]


def usable_setup(subject: Subject) -> tuple[Setup, Slips]:
    """After a slip of the keyboard, the last good number or function stays on the screen."""
    setup, slips = current_setup(), {}
    last_good = st.session_state.setdefault("last good", {})
    typed: list[Setting[Any]] = [subject.start, subject.stop, *subject.point, subject.formula]
    for setting in typed:
        try:
            _ = point_of(setup, setting) if isinstance(setting, Place) else function_of(setup, subject)
            last_good[setting.id] = setup[setting]
        except InputError as error:
            setup = setup.but({setting.id: last_good.get(setting.id, setting.default)})
            slips[setting.id] = error
    return setup, slips


def drag(subject: Subject, place: Place, to: float) -> None:
    """A drag that ends where it began must not turn π into a decimal."""
    setup, _ = usable_setup(subject)
    if to == point_of(setup, place).number.value or not place.accepts(to):
        return
    if not holds(chosen_span(setup, subject), [to]):
        # The picture's range becomes the chosen one, or it would slide away under the pointer.
        for end, shown in zip((subject.start, subject.stop), shown_span(setup, subject), strict=True):
            session.put(end, min(max(shown, -FARTHEST), FARTHEST))
    session.put(place, to)


def place_controls(setup: Setup, subject: Subject, f: Function, slips: Slips) -> None:
    labels = {subject.start: tr("From"), subject.stop: tr("To")}
    labels |= zip(subject.point, f.variables, strict=True)
    fold = controls.fold(tr("Range and exact point"), "range")
    with fold, st.container(horizontal=True):
        for place, label in labels.items():
            given = session.get(place)
            text = given if isinstance(given, str) else repr(float(given) + 0.0).removesuffix(".0")
            binding = controls.bound(place.id, text, session.setter(place), in_view=fold.open)
            st.text_input(label, width=150, **binding)
    fold.caption(tr("Type a number, such as 0.5, 1/3 or π/2."))
    chosen, shown = chosen_span(setup, subject), shown_span(setup, subject)
    ends = {"start": format_number(shown[0], 13), "stop": format_number(shown[1], 13)}
    if ordered(*chosen) != chosen:
        st.caption(tr("That range is too narrow, so the picture runs from {start} to {stop}.", **ends))
    elif shown != chosen:
        st.caption(tr("To show the point, the picture runs from {start} to {stop}.", **ends))
    for place, label in labels.items():
        if error := slips.get(place.id):
            st.error(tr_markdown("{name}: {problem}", name=label, problem=error.message))
