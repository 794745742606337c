"""The derivative: from a secant's slope to the reason for stepping against the gradient."""

import streamlit as st

from core import Message
from ui.app import controls, exports, session, shell
from ui.app.data.choice import current_data
from ui.app.derivative.views import VIEWS
from ui.scenes import STYLES
from ui.settings.derivative import VIEW
from ui.translation import tr

HEADINGS = {
    "secant": Message("How steep is a curve at one point?"),
    "steps": Message("What is a slope good for?"),
    "partial": Message("Which way is uphill on a surface?"),
    "loss": Message("Which way makes the loss smaller?"),
}

with shell.enter(HEADINGS[session.get(VIEW)]):
    names = {
        "secant": tr("1 · Secant to tangent"),
        "steps": tr("2 · Steps"),
        "partial": tr("3 · Two variables"),
        "loss": tr("4 · The loss"),
    }
    view = controls.segments(VIEW, tr("View"), names, label_visibility="collapsed")

st.html(STYLES / "derivative.css")
scene = VIEWS[view]()
exports.take_home(scene, "derivative", HEADINGS[view], current_data() if view == "loss" else None)
