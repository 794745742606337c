"""The settings that hold on every page."""

import streamlit as st

from core import device_name, tensorflow_problem
from ui import controls
from ui.settings import Choice
from ui.translation import tr, tr_markdown

BACKEND = Choice("app.backend", "numpy", ["numpy", "tensorflow"])


def backend() -> str:
    """The chosen backend. A link may ask for TensorFlow on a server that cannot run it."""
    return "numpy" if BACKEND.get() == "tensorflow" and tensorflow_problem() else BACKEND.get()


def menu() -> None:
    engines = {"numpy": "NumPy", "tensorflow": "TensorFlow"}
    with st.popover(engines[backend()], icon=":material/settings:", type="tertiary", key="preferences"):
        problem = tensorflow_problem()
        controls.segments(BACKEND, tr("Compute with"), engines, disabled=problem is not None)
        if problem:
            st.caption(tr_markdown(problem))
        with st.spinner(tr("Loading TensorFlow. This takes a few seconds, once.")):
            st.caption(tr_markdown("Running on: {device}", device=device_name(backend())))
