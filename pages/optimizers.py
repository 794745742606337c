"""Optimizers: a fair race, and why each runner moves as it does."""

import streamlit as st

from core import Message
from ui import controls, data, exports, player, shell
from ui.optimizers import controls as own
from ui.optimizers import runners
from ui.optimizers.race import current_race
from ui.optimizers.scene import build_scene, map_of
from ui.optimizers.settings import LANDSCAPE
from ui.optimizers.working import show_working
from ui.translation import tr

HEADING = Message("A fair race between optimizers")

with shell.enter(HEADING):
    if LANDSCAPE.get() == "data":
        data.picker()
    field = st.popover(tr("Runners"), icon=":material/sprint:", key="runners", on_change="rerun")
    more = st.popover(tr("More"), icon=":material/tune:", key="more", on_change="rerun")
st.html(own.STYLE)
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
    if LANDSCAPE.get() == "typed":
        own.formula_control()
    race = current_race()
    own.explanation(race)
surface_map = map_of(race)
if more.open:
    with more:
        own.slice_control(surface_map)

scene = build_scene(race, surface_map, story=f"{LANDSCAPE.get()} {data.SOURCE.get()}")
player.show(scene, "optimizers", lambda event: own.handle(event, surface_map))
show_working(race)
dataset = data.current_data() if LANDSCAPE.get() == "data" else None
exports.take_home(scene, "optimizers", HEADING, dataset, dict(zip(race.names, race.runs, strict=True)))
