"""An experiment in the browser's address: `?x=…`, with `lang`, `present` and `controls` beside it."""

from urllib.parse import urlencode

import streamlit as st

from core import InputError, Message
from ui import stored
from ui.app import navigation, session
from ui.app.preferences import shows_controls
from ui.experiment import page_defaults
from ui.settings.app import CONTROLS, LANGUAGE, PRESENTING
from ui.translation import LANGUAGES

from . import state


def open_once() -> None:
    """Read the address that the visitor arrived by. After that the address follows the settings."""
    state.drop_old_objects()
    if st.session_state.get("arrived"):
        return
    st.session_state["arrived"] = True
    query = st.query_params
    if query.get("lang") in LANGUAGES:
        session.put(LANGUAGE, query["lang"])
    if query.get("present") == "1":
        session.put(PRESENTING, True)
    if query.get("controls") == "0":
        session.put(CONTROLS, False)
    if "x" in query:
        try:
            experiment = stored.from_code(query["x"])
            st.session_state["arrival note"] = state.restore(experiment)
            st.session_state["destination"] = experiment.page
        except InputError as error:
            st.session_state["arrival note"] = Message(
                "This link could not be opened. {cause} The page starts afresh instead.", cause=error.message
            )


def query_for(code: str | None, presenting: bool, controls: bool, language: str | None = None) -> str:
    parts = {"x": code, "lang": language, "present": presenting and "1", "controls": not controls and "0"}
    return urlencode({name: value for name, value in parts.items() if value})


def current_query() -> str:
    """What the address must hold for a reload to keep the settings. A plain visit keeps a plain address."""
    experiment = state.for_reload(navigation.current_page())
    defaults = page_defaults(experiment.page)
    is_plain = all(defaults[id] == value for id, value in experiment.settings.items())
    code = None if is_plain else stored.to_code(experiment)
    return query_for(code, session.get(PRESENTING), shows_controls(), session.get(LANGUAGE))
