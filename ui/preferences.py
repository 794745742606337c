"""The settings that hold on every page. Those of the "view" group are the visitor's, not the experiment's."""

from typing import Any

import streamlit as st

from core import BACKENDS, device_name, tensorflow_problem
from core.fast.backends import is_loaded, load_tensorflow
from core.fast.backends.faults import idle_gpu
from ui import controls, navigation
from ui.settings import Choice, Flag, Setting
from ui.translation import LANGUAGE, LANGUAGES, language, tr, tr_markdown


def can_hide_controls() -> bool:
    """Practice is of no use without its id box, nor Scale without its Start button."""
    return navigation.current_page() not in ("practice", "scale")


class _ShownControls(Flag):
    def get(self) -> bool:
        return super().get() or not can_hide_controls()


BACKEND = Choice("app.backend", "numpy", BACKENDS)
PRESENTING = Flag("view.presenting", False)
CONTROLS = _ShownControls("view.controls", True)
NOTE_WIDTH = 300  # a menu grows as wide as its longest line


def backend() -> str:
    """The chosen backend. A link may ask for TensorFlow on a server that cannot run it."""
    return "numpy" if BACKEND.get() == "tensorflow" and load_tensorflow() else BACKEND.get()


def tensorflow_works(wish: Setting[Any]) -> bool:
    """Load TensorFlow for a setting that asks for it. Failing that, take the setting back and say why."""
    if is_loaded("tensorflow"):
        return True
    with st.spinner(tr("Loading TensorFlow…")):
        problem = load_tensorflow()
    # A link that waits for its upload would lose its settings if one of them changed first.
    if problem and "own-awaited" not in st.session_state:
        wish.reset()
        st.session_state["refusal"] = problem
        st.rerun()  # this run has already put the setting in the address
    return problem is None


def presenter_switch() -> None:
    presenting = PRESENTING.get()
    st.button(
        tr("Leave") if presenting else tr("Present"),
        icon=":material/fullscreen_exit:" if presenting else ":material/fullscreen:",
        type="tertiary",
        key="present",
        on_click=PRESENTING.set,
        args=(not presenting,),
    )


def menu() -> None:
    engine = "tensorflow" if BACKEND.get() == "tensorflow" and tensorflow_works(BACKEND) else "numpy"
    with st.popover(BACKENDS[engine], icon=":material/settings:", type="tertiary", key="preferences"):
        st.segmented_control(
            "Language · 語言 · 语言",
            list(LANGUAGES),
            format_func=LANGUAGES.__getitem__,
            required=True,
            **controls.bound(LANGUAGE.id, language(), LANGUAGE.set),
        )
        problem = tensorflow_problem()
        st.segmented_control(
            tr("Compute with"),
            list(BACKENDS),
            format_func=BACKENDS.__getitem__,
            required=True,
            disabled=problem is not None,
            **controls.bound(BACKEND.id, engine, BACKEND.set),
        )
        if problem:
            st.caption(tr_markdown(problem), width=NOTE_WIDTH)
        st.caption(tr_markdown("Running on: {device}", device=device_name(engine)))
        if engine == "tensorflow" and device_name(engine) == "CPU" and (idle := idle_gpu()):
            st.caption(tr_markdown(idle), width=NOTE_WIDTH)
        if not CONTROLS.get():
            st.button(tr("Show the controls"), on_click=CONTROLS.reset)
        elif PRESENTING.get():
            for name, title in navigation.PAGES.items():
                st.page_link(navigation.page_path(name), label=tr(title))
