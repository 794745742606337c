"""The derivative: from a secant's slope to the reason for stepping against the gradient."""

import streamlit as st

from core import Message
from ui import controls, data, exports, shell
from ui.derivative.settings import VIEW
from ui.derivative.views import STYLE, VIEWS
from ui.translation import tr

HEADINGS = {
    "secant": Message("How steep is a curve at one point?"),
    "steps": Message("What is a slope good for?"),
    "partial": Message("Which way is uphill on a surface?"),
    "loss": Message("Which way makes the loss smaller?"),
}

with shell.enter(HEADINGS[VIEW.get()]):
    names = {
        "secant": tr("1 · Secant to tangent"),
        "steps": tr("2 · Steps"),
        "partial": tr("3 · Two variables"),
        "loss": tr("4 · The loss"),
    }
    view = controls.segments(VIEW, tr("View"), names, label_visibility="collapsed")

st.html(STYLE)
scene = VIEWS[view]()
exports.take_home(scene, "derivative", HEADINGS[view], data.current_data() if view == "loss" else None)
