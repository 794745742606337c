"""Captures a visitor's experiment, and puts a stored one in its place."""

from importlib import import_module

import streamlit as st

from core import InputError, Message
from ui import settings
from ui.data import own
from ui.player import cue

from .format import Experiment

SHARED_GROUPS = ("data", "edits", "model", "app", "lesson")
# Each page's own group of settings, and the module that declares it.
PAGE_GROUPS = {
    "residuals": ("residuals", "ui.residuals.settings"),
    "derivative": ("derivative", "ui.derivative.settings"),
    "descent": ("descent", "ui.descent.settings"),
    "optimizers": ("optimizers", "ui.optimizers.settings"),
    "data": ("fitting", "ui.fitting.settings"),
    "scale": ("scale", "ui.scale.settings"),
    "practice": ("practice", "ui.practice.settings"),
}


def page_defaults(page: str) -> dict[str, object]:
    """Every setting that this page depends on, at its default."""
    if page not in PAGE_GROUPS:
        return settings.defaults(*SHARED_GROUPS)
    group, module = PAGE_GROUPS[page]
    import_module(module)
    return settings.defaults(group, *SHARED_GROUPS)


def uses_own_data() -> bool:
    return own.SOURCE.get() == "own" and own.in_use() is not None


def capture(page: str, frame: int = 0, with_data: bool = False) -> Experiment:
    """Defaults are written out too, so that a later change of default cannot alter what was stored."""
    values = settings.current(page_defaults(page))
    # How a file is read names its sheets and columns, and is of no use without the file.
    del values[own.READING.id]
    if not uses_own_data():
        return Experiment(page, values, frame)
    if not with_data:
        return Experiment(page, _without_what_needs_data(values), frame)
    from ui.data.portable import own_data_to_json  # it brings in Arrow

    return Experiment(page, values, frame, own_data_to_json())


def _without_what_needs_data(values: dict[str, object]) -> dict[str, object]:
    """Edited points and a clicked start are in the data's units, and would give some of it away."""
    return {
        id: settings.REGISTRY[id].default if own.SOURCE.id.startswith(settings.REGISTRY[id].causes) else value
        for id, value in values.items()
    }


def restore(experiment: Experiment) -> Message | None:
    """Take the whole experiment or none of it. Returns what the visitor should be told."""
    page_defaults(experiment.page)
    before = dict(st.session_state.get("settings", {}))
    try:
        settings.apply(experiment.settings)
        if experiment.data is not None:
            from ui.data.portable import own_data_from_json

            own_data_from_json(experiment.data)
    except InputError:
        st.session_state["settings"] = before
        raise
    cue(experiment.frame)
    if own.SOURCE.get() == "own" and not uses_own_data():
        own.SOURCE.reset()
        return Message(
            "This experiment used an uploaded table that was not stored with it. Upload it again to go on."
        )
    return None
