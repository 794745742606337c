"""The menu for the language and the backend, and the switch for presenting."""

from typing import Any

import streamlit as st

from core import BACKENDS, device_name, tensorflow_problem
from core.fast.backends import is_loaded, load_tensorflow
from core.fast.backends.faults import idle_gpu
from ui.app import controls, navigation, session
from ui.experiment import PAGES
from ui.settings.app import BACKEND, CONTROLS, LANGUAGE, PRESENTING
from ui.settings.kinds import Setting
from ui.translation import LANGUAGES, language, tr, tr_markdown


def can_hide_controls() -> bool:
    """Practice is of no use without its id box, nor Scale without its Start button."""
    return navigation.current_page() not in ("practice", "scale")


def shows_controls() -> bool:
    return session.get(CONTROLS) or not can_hide_controls()


NOTE_WIDTH = 300  # a menu grows as wide as its longest line


def tensorflow_works(wish: Setting[Any]) -> bool:
    """Load TensorFlow for a setting that asks for it. Failing that, take the setting back and say why."""
    if is_loaded("tensorflow"):
        return True
    with st.spinner(tr("Loading TensorFlow…")):
        problem = load_tensorflow()
    # A link that waits for its upload would lose its settings if one of them changed first.
    if problem and "own-awaited" not in st.session_state:
        session.reset(wish)
        st.session_state["refusal"] = problem
        st.rerun()  # this run has already put the setting in the address
    return problem is None


def presenter_switch() -> None:
    presenting = session.get(PRESENTING)
    st.button(
        tr("Leave") if presenting else tr("Present"),
        icon=":material/fullscreen_exit:" if presenting else ":material/fullscreen:",
        type="tertiary",
        key="present",
        on_click=session.put,
        args=(PRESENTING, not presenting),
    )


def menu() -> None:
    engine = "tensorflow" if session.get(BACKEND) == "tensorflow" and tensorflow_works(BACKEND) else "numpy"
    with st.popover(BACKENDS[engine], icon=":material/settings:", type="tertiary", key="preferences"):
        binding = controls.bound(LANGUAGE.id, language(), session.setter(LANGUAGE))
        controls.buttons("Language · 語言 · 语言", LANGUAGES, **binding)
        problem = tensorflow_problem()
        binding = controls.bound(BACKEND.id, engine, session.setter(BACKEND))
        controls.buttons(tr("Compute with"), BACKENDS, disabled=problem is not None, **binding)
        if problem:
            st.caption(tr_markdown(problem), width=NOTE_WIDTH)
        st.caption(tr_markdown("Running on: {device}", device=device_name(engine)))
        if engine == "tensorflow" and device_name(engine) == "CPU" and (idle := idle_gpu()):
            st.caption(tr_markdown(idle), width=NOTE_WIDTH)
        if not shows_controls():
            st.button(tr("Show the controls"), on_click=session.reset, args=[CONTROLS])
        elif session.get(PRESENTING):
            for name, title in PAGES.items():
                st.page_link(navigation.page_path(name), label=tr(title))
