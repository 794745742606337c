"""Captures a visitor's experiment, and puts a stored one in its place."""

from collections.abc import Callable

import streamlit as st

from core import InputError, Message
from ui.app import session
from ui.app.data import own
from ui.app.data.choice import current_data, unedited_data
from ui.app.player import cue
from ui.experiment import Experiment, page_defaults
from ui.settings.data import READING, SOURCE
from ui.settings.kinds import REGISTRY


def uses_own_data() -> bool:
    return session.get(SOURCE) == "own" and own.in_use() is not None


def own_numbers() -> int:
    """How many numbers it takes to store the visitor's own data."""
    dataset = unedited_data()
    return dataset.x.size + dataset.y.size


def for_reload(page: str) -> Experiment:
    """It never holds an upload, but it says that there was one."""
    return Experiment(page, _values(page, with_data=False))


def for_others(page: str, frame: int, with_data: bool) -> Callable[[], Experiment]:
    """Writing out an upload is slow, so it is left to the function returned, which needs no session."""
    values, attempt = _values(page, with_data), own.in_use()
    if with_data and attempt and uses_own_data():
        from ui.data.portable import own_data_to_json  # it brings in Arrow

        return lambda: Experiment(page, values, frame, own_data_to_json(attempt))
    if values[SOURCE.id] == "own":
        values[SOURCE.id] = SOURCE.default
    return lambda: Experiment(page, values, frame)


def _values(page: str, with_data: bool) -> dict[str, object]:
    """Defaults are written out too, so that a later change of default cannot alter what was stored."""
    chosen = session.experiment(page)
    values = page_defaults(page) | chosen.settings
    del values[READING.id]
    if uses_own_data() and not with_data:
        revealing = (REGISTRY[id] for id in values if REGISTRY[id].reveals_data(chosen))
        values |= {setting.id: setting.untuned(chosen[setting]) for setting in revealing}
    return values


def restore(experiment: Experiment) -> Message | None:
    """Take the whole experiment or none of it. Returns what the visitor should be told."""
    before = {
        "settings": session.snapshot(),
        "own-file": st.session_state.get("own-file"),
        "own-shelf": own.shelf(),
        "own-edits": st.session_state.get("own-edits", (None, {}, [])),
    }
    try:
        return _take(experiment)
    except InputError:
        st.session_state.update(before)
        raise


def _take(experiment: Experiment) -> Message | None:
    if experiment.data is not None:
        # One upload in place of another is a change of data too, though the source's name stays.
        session.put(SOURCE, "own")
    session.apply_preset(experiment.settings)
    if experiment.data is not None:
        from ui.data.portable import own_data_from_json

        own.keep(own_data_from_json(experiment.data, session.memory()))
    note = _ask_for_upload()
    # Values that are each allowed may together give no points, and then no page could be drawn.
    current_data()
    cue(experiment.frame)
    return note


def _ask_for_upload() -> Message | None:
    if session.get(SOURCE) != "own" or uses_own_data():
        return None
    own.await_upload()
    return Message(
        "This experiment used an uploaded table that was not stored with it. Upload it again to go on."
    )


def drop_old_objects() -> None:
    """Streamlit reloads changed code under open sessions. Only their settings are of use to the new code."""
    if st.session_state.setdefault("code", Message) is not Message:
        kept = {"settings": session.snapshot(), "arrived": True, "code": Message}
        st.session_state.clear()
        st.session_state.update(kept)
        st.session_state["arrival note"] = _ask_for_upload()
