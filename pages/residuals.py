"""Residuals: the best line is the one with the least sum of squares."""

import streamlit as st

from core import Message
from ui.app import controls, exports, player, shell
from ui.app.data.choice import current_data, current_scene, current_setup
from ui.app.data.picker import picker
from ui.app.residuals import editing
from ui.app.residuals.working import means_sentence, show_working
from ui.scenes.guess import guess_of
from ui.settings.data import DEGREE
from ui.settings.residuals import MEANS, SHAPE
from ui.translation import tr

HEADING = Message("Which line makes the squares smallest?")

with shell.enter(HEADING):
    picker()

dataset = current_data()
one_column = dataset.x.ndim == 1
with controls.bar():
    controls.segments(SHAPE, tr("Residuals as"), {"segments": tr("Segments"), "squares": tr("Squares")})
    controls.integer(DEGREE, tr("Degree"), width=140, disabled=not one_column)
    means = controls.toggle(MEANS, tr("Show the means"), disabled=not one_column) and one_column
    st.space("stretch")
    st.button(tr("Undo"), icon=":material/undo:", on_click=editing.undo, disabled=not editing.can_undo())
    st.button(tr("Start over"), on_click=editing.start_over, type="tertiary")

setup = current_setup()
guess, fit, scene = guess_of(setup), setup.regression.fit, current_scene()
player.show(scene, "residuals", lambda event: editing.handle(event, guess))

with st.container(key="hint"):
    if means:
        st.markdown(means_sentence(dataset, fit))
    elif one_column:
        st.caption(
            tr(
                "Drag the orange rings to move your line. "
                "Drag a point, click to add one, or double-click to remove it."
            )
        )
show_working(guess, fit)
exports.take_home(scene, "residuals", HEADING, dataset)
