"""Optimizers: a fair race, and why each runner moves as it does."""

import streamlit as st

from core import Message
from ui.app import controls, exports, player, session, shell
from ui.app.data.choice import current_data, current_scene, current_setup
from ui.app.data.picker import picker
from ui.app.optimizers import controls as own
from ui.app.optimizers import runners
from ui.app.optimizers.working import show_working
from ui.scenes import STYLES
from ui.scenes.runs.optimizers import race_of
from ui.settings.optimizers import LANDSCAPE
from ui.translation import tr

HEADING = Message("A fair race between optimizers")

with shell.enter(HEADING):
    if session.get(LANDSCAPE) == "data":
        picker()
    field = st.popover(tr("Runners"), icon=":material/sprint:", key="runners", on_change="rerun")
    more = st.popover(tr("More"), icon=":material/tune:", key="more", on_change="rerun")
st.html(STYLES / "optimizers.css")
if field.open:
    with field:
        runners.menu()
if more.open:
    with more:
        own.more_controls()
with controls.bar():
    own.main_controls()

# One container whatever it holds, so that the player below keeps its place and is not rebuilt.
with st.container(key="above-race", gap="xsmall"):
    if session.get(LANDSCAPE) == "typed":
        own.formula_control()
    race = race_of(current_setup())
    own.explanation(race)
if more.open:
    with more:
        own.slice_control(race.map)

scene = current_scene()
player.show(scene, "optimizers", lambda event: own.handle(event, race.map))
show_working(race)
dataset = current_data() if session.get(LANDSCAPE) == "data" else None
exports.take_home(scene, "optimizers", HEADING, dataset, dict(zip(race.names, race.runs, strict=True)))
