"""Practice: each student's own numbers, checked at once."""

import streamlit as st

from core import Message
from ui.app import controls, shell
from ui.app.practice import views
from ui.scenes import STYLES
from ui.settings.practice import CHALLENGE
from ui.translation import tr

with shell.enter(Message("Can you do it by hand?")):
    st.caption(tr("This is practice, not a secure exam. Nothing you type is stored."), width="content")

st.html(STYLES / "practice.css")
sheet = views.current_sheet()
with controls.bar():
    topic = views.choose(sheet)
if topic == CHALLENGE:
    views.show_challenge(sheet)
else:
    views.show_problem(sheet, topic)
