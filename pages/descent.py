"""Gradient descent: a line walks down the loss onto the least-squares fit."""

import streamlit as st

from core import Message
from ui.app import controls, exports, player, shell
from ui.app.data.choice import current_scene, current_setup
from ui.app.data.picker import picker
from ui.app.descent import controls as own
from ui.app.descent.working import show_working
from ui.scenes.runs.descent import descent_of
from ui.translation import tr

HEADING = Message("Walking downhill on the loss")

with shell.enter(HEADING):
    picker()
    more = st.popover(tr("More"), icon=":material/tune:", key="more", on_change="rerun")
if more.open:
    with more:
        own.more_controls()
with controls.bar():
    own.main_controls()

race, objective = descent_of(current_setup())
(run,), dataset = race.runs, race.setup.dataset
if more.open:
    with more:
        own.parameter_controls(objective, race.map)

own.explanation(objective, run)
scene = current_scene()
player.show(scene, "descent", lambda event: own.handle(event, run, race.map))
show_working(objective, run, dataset)
exports.take_home(scene, "descent", HEADING, dataset, {"": run})
