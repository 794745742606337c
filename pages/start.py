"""The start page, which leads into the lesson."""

from functools import partial

import streamlit as st

from core import Message
from ui.app import guide, player, shell
from ui.app.data.choice import current_scene
from ui.lessons.stops import STOPS
from ui.translation import tr

shell.enter(Message("How does a line learn?"))

words, picture = st.columns([1, 1.9], gap="large")
with words:
    st.markdown(
        tr(
            "A line is fitted to points by walking downhill on its error. The same few ideas train every "
            "neural network. Here you can watch each of them happen, number by number."
        )
    )
    begin = partial(guide.open_stop, guide.ORDER[0])
    st.button(tr("Start the lesson"), icon=":material/play_arrow:", type="primary", on_click=begin)
    with st.container(gap=None, key="stops"):
        for number, (id, stop) in enumerate(STOPS.items(), start=1):
            label = f"{number} · {tr(stop.title)}"
            st.button(label, key=f"stop-{id}", type="tertiary", on_click=guide.open_stop, args=(id,))
with picture:
    player.show(current_scene(), "start")
