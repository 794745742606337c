"""Scale: one descent, five ways, timed on this machine."""

import streamlit as st

from core import Message
from ui import controls, shell
from ui.scale import views
from ui.scale.entry import current_entry

shell.enter(Message("How fast is descent on millions of points?"))

st.html(views.STYLE)
entry = current_entry()
running = entry if entry and entry.is_running else None
with controls.bar():
    trial = views.choose_trial(running)
with st.container(key="race"):
    standings = views.show_race(trial, running)
views.show_folds(standings)
