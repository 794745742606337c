"""The settings that hold on every page. Those of the "view" group are the visitor's, not the experiment's."""

import streamlit as st

from core import device_name, tensorflow_problem
from ui import controls, navigation
from ui.settings import Choice, Flag
from ui.translation import LANGUAGE, LANGUAGES, language, tr, tr_markdown


def can_hide_controls() -> bool:
    """Practice is of no use without its id box, nor Scale without its Start button."""
    return navigation.current_page() not in ("practice", "scale")


class _ShownControls(Flag):
    def get(self) -> bool:
        return super().get() or not can_hide_controls()


BACKEND = Choice("app.backend", "numpy", ["numpy", "tensorflow"])
PRESENTING = Flag("view.presenting", False)
CONTROLS = _ShownControls("view.controls", True)


def backend() -> str:
    """The chosen backend. A link may ask for TensorFlow on a server that cannot run it."""
    return "numpy" if BACKEND.get() == "tensorflow" and tensorflow_problem() else BACKEND.get()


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
    engines = {"numpy": "NumPy", "tensorflow": "TensorFlow"}
    if backend() == "tensorflow" and "device" not in st.session_state:
        with st.spinner(tr("Loading TensorFlow…")):
            st.session_state["device"] = device_name("tensorflow")
    with st.popover(engines[backend()], icon=":material/settings:", type="tertiary", key="preferences"):
        st.segmented_control(
            "Language · 語言 · 语言",
            list(LANGUAGES),
            format_func=LANGUAGES.__getitem__,
            required=True,
            **controls.bound(LANGUAGE.id, language(), LANGUAGE.set),
        )
        problem = tensorflow_problem()
        controls.segments(BACKEND, tr("Compute with"), engines, disabled=problem is not None)
        if problem:
            st.caption(tr_markdown(problem))
        st.caption(tr_markdown("Running on: {device}", device=device_name(backend())))
        if not CONTROLS.get():
            st.button(tr("Show the controls"), on_click=CONTROLS.reset)
        elif PRESENTING.get():
            for name, title in navigation.PAGES.items():
                st.page_link(navigation.page_path(name), label=tr(title))
