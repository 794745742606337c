"""Practice: each student's own numbers, checked at once."""

import streamlit as st

from core import Message
from ui import controls, shell
from ui.practice import views
from ui.practice.settings import CHALLENGE
from ui.practice.sheet import current_sheet
from ui.translation import tr

with shell.enter(Message("Can you do it by hand?")):
    st.caption(tr("This is practice, not a secure exam. Nothing you type is stored."), width="content")

st.html(views.STYLE)
sheet = current_sheet()
with controls.bar():
    topic = views.choose(sheet)
if topic == CHALLENGE:
    views.show_challenge(sheet)
else:
    views.show_problem(sheet, topic)
