"""Streamlit widgets that show and change a setting. Each returns the setting's value.

Extra keywords go to the widget. `then` runs after the visitor has changed the value.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from html import escape
from typing import Any, TypeVar

import streamlit as st

from core import InputError, Message
from ui.app import session
from ui.settings.kinds import Flag, Integer, OptionalNumber, Real, Setting
from ui.translation import language, tr_markdown

T = TypeVar("T")
Then = Callable[[], None] | None


def guarded(action: Callable[[], None]) -> Callable[[], None]:
    """A callback whose InputError is shown by the run that follows it."""

    def run() -> None:
        try:
            action()
        except InputError as error:
            st.session_state["refusal"] = error.message

    return run


def notify(message: Message) -> None:
    """From a callback: tell the visitor what their change did besides."""
    st.session_state.setdefault("notices", []).append(message)


def show_messages() -> None:
    for notice in st.session_state.pop("notices", []):
        st.toast(tr_markdown(notice), icon=":material/info:", duration="long")
    refusal: Message | None = st.session_state.pop("refusal", None)
    if refusal is not None:
        st.toast(tr_markdown(refusal), icon=":material/error:", duration="long")


def bound(name: str, shown: object, changed: Callable[[Any], None], in_view: bool = False) -> dict[str, Any]:
    """The key and callback of a widget whose value is kept elsewhere.

    The value is sent on every run: a widget in a closed menu is built only when that opens, and would start
    from Streamlit's default. One that is always `in_view` is spared this, as it wipes what is being typed.
    """
    editions: dict[str, int] = st.session_state.setdefault("widget editions", {})
    # The browser remembers a choice by its label, so each language needs widgets of its own.
    stem = f"widget-{name}-{language()}"
    if st.session_state.get(f"{stem}-{editions.setdefault(stem, 0)}", shown) != shown:
        # The value was changed from elsewhere. The browser may yet send the widget's old one, which would
        # pass for a choice and undo that change, so a new widget takes its place.
        editions[stem] += 1
    key = f"{stem}-{editions[stem]}"
    if not in_view or key not in st.session_state:
        st.session_state[key] = shown
    return {"key": key, "on_change": guarded(lambda: changed(st.session_state[key]))}


def _to(setting: Setting[Any], shown: object, then: Then) -> dict[str, Any]:
    def changed(value: object) -> None:
        session.put(setting, value)
        if then:
            then()

    return bound(setting.id, shown, changed)


def _offered(setting: Setting[T], labels: Mapping[T, str]) -> T:
    """The setting's value, or the first option where today's options do not include it."""
    return session.get(setting) if session.get(setting) in labels else next(iter(labels))


def menu(label: str, labels: Mapping[Any, str], **more: Any) -> Any:
    return st.selectbox(label, list(labels), format_func=labels.__getitem__, filter_mode=None, **more)


def buttons(label: str, labels: Mapping[Any, str], **more: Any) -> Any:
    return st.segmented_control(label, list(labels), format_func=labels.__getitem__, required=True, **more)


def select(setting: Setting[T], label: str, labels: Mapping[T, str], then: Then = None, **look: Any) -> T:
    menu(label, labels, **_to(setting, value := _offered(setting, labels), then), **look)
    return value


def segments(setting: Setting[T], label: str, labels: Mapping[T, str], then: Then = None, **look: Any) -> T:
    buttons(label, labels, **_to(setting, value := _offered(setting, labels), then), **look)
    return value


def toggle(setting: Flag, label: str, then: Then = None, **look: Any) -> bool:
    st.toggle(label, **_to(setting, session.get(setting), then), **look)
    return session.get(setting)


def slider(setting: Integer, label: str, then: Then = None, **look: Any) -> int:
    st.slider(label, setting.low, setting.high, **_to(setting, session.get(setting), then), **look)
    return session.get(setting)


def integer(setting: Integer, label: str, then: Then = None, **look: Any) -> int:
    st.number_input(label, setting.low, setting.high, **_to(setting, session.get(setting), then), **look)
    return session.get(setting)


def number(setting: Real, label: str, then: Then = None, **look: Any) -> float:
    binding = _to(setting, float(session.get(setting)), then)
    st.number_input(label, float(setting.low), float(setting.high), format="%g", **binding, **look)
    return session.get(setting)


def optional_number(setting: OptionalNumber, label: str, then: Then = None, **look: Any) -> float | None:
    value = session.get(setting)
    binding = _to(setting, None if value is None else float(value), then)
    st.number_input(label, float(setting.low), float(setting.high), None, format="%g", **binding, **look)
    return value


def bar() -> Any:
    """The row of controls above a page's figures."""
    return st.container(horizontal=True, vertical_alignment="bottom", key="controls")


def fold(label: str, name: str) -> Any:
    """An expander whose content need only be computed while its `.open` is true."""
    return st.expander(label, key=f"fold-{name}", on_change="rerun")


def folded(label: str, name: str, show: Callable[..., None], *arguments: object) -> None:
    if (place := fold(label, name)).open:
        with place:
            show(*arguments)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A small table of plain text. Streamlit's own tables would import pandas and read cells as Markdown."""

    def row(cells: Sequence[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    st.html(f'<table class="dl-table">{row(head, "th")}{"".join(row(cells, "td") for cells in rows)}</table>')
