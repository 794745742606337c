"""Scale: one descent, five ways, timed on this machine."""

import streamlit as st

from core import Message
from ui.app import controls, shell
from ui.app.scale import views
from ui.app.scale.entry import current_entry
from ui.scenes import STYLES

shell.enter(Message("How fast is descent on millions of points?"))

st.html(STYLES / "scale.css")
entry = current_entry()
running = entry if entry and entry.is_running else None
with controls.bar():
    trial = views.choose_trial(running)
with st.container(key="race"):
    standings = views.show_race(trial, running)
views.show_folds(standings)
