"""The menu, in every page's heading, that chooses the data."""

import streamlit as st

from core import Message
from ui.app import controls, session
from ui.app.navigation import page_path
from ui.data.attempt import Attempt
from ui.data.samples import SAMPLES, load_sample
from ui.settings.data import EDITS, SOURCE
from ui.translation import as_markdown, tr, tr_markdown

from . import own, reading
from .choice import NAMES, source
from .generator import generator_controls
from .inputs import uploader
from .original import edited_notice

_LONGEST_LABEL = 28


def picker(with_own_controls: bool = True) -> None:
    """The data page has the controls for the visitor's own table on the page itself."""
    chosen = source()
    sources = _sources(chosen)
    label = _shortened(sources[chosen])
    with (
        st.popover(as_markdown(label), icon=":material/scatter_plot:", key="data-picker"),
        st.container(width=460, key="data-menu"),
    ):
        controls.menu(tr("Data"), sources, **controls.bound(SOURCE.id, chosen, _choose))
        if chosen == "generator":
            generator_controls()
        elif chosen in SAMPLES and (credit := load_sample(chosen).credit):
            st.caption(tr_markdown(credit))
        if with_own_controls:
            _own_controls()
    if with_own_controls and (waiting := own.pending()):
        _waiting_notice(waiting)
    edited_notice()


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"


def _waiting_notice(attempt: Attempt) -> None:
    """The question or the refusal itself is out of sight once the menu is closed."""
    name = attempt.file.name
    name = _shortened(tr(name) if isinstance(name, Message) else name)
    if attempt.open_question:
        label, icon = tr_markdown("{file} needs an answer", file=name), ":material/help:"
    else:
        label, icon = tr_markdown("{file} has a problem", file=name), ":material/error:"
    with st.container(width="content", key="waiting"):
        st.page_link(page_path("data"), label=label, icon=icon)


def _sources(chosen: str) -> dict[str, str]:
    names: dict[str, str | Message] = {
        id: name for id, name in NAMES.items() if id != "points" or chosen == "points"
    }
    names |= {f"shelf-{id}": own.label(file) for id, (file, _) in own.shelf().items()}
    if attempt := own.in_use():
        names["own"] = own.label(attempt.file)
    return {id: tr(name) if isinstance(name, Message) else name for id, name in names.items()}


def _choose(id: str) -> None:
    own.dismiss()
    if id.startswith("shelf-"):
        own.load(*own.shelf()[id.removeprefix("shelf-")])
        return
    own.tell_of_dropped_edits()
    session.put(SOURCE, id)
    if id == "own" and (attempt := own.in_use()):
        session.put(EDITS, own.edits_of(attempt))


def _own_controls() -> None:
    uploader("menu")
    if attempt := own.at_hand():
        from ui.data.preview import preview  # it brings in Arrow, which a visitor without a file never needs

        reading.problem_notice(attempt)
        reading.sheet_control(attempt)
        reading.question_controls(attempt)
        with st.container(horizontal=True):
            reading.column_controls(attempt)
        reading.name_controls(attempt)
        if attempt.table:
            st.html(preview(attempt, first=3, chosen_only=True))
        if attempt.points:
            st.caption(reading.rows_used(attempt))
    label = tr("Paste cells, edit the table or change how it is read")
    st.page_link(page_path("data"), label=label, icon=":material/table:")
