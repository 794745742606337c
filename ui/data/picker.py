"""The menu, in every page's heading, that chooses the data."""

import streamlit as st

from ui import controls
from ui.translation import tr, tr_markdown

from .choice import SOURCE, unedited_data
from .edits import EDITS
from .generator import generator_controls
from .samples import SAMPLES


def picker() -> None:
    sources = {id: tr(sample.name) for id, sample in SAMPLES.items()} | {"generator": tr("Generated")}
    with st.popover(sources[SOURCE.get()], icon=":material/scatter_plot:", key="data-picker"):
        source = controls.select(SOURCE, tr("Data"), sources, EDITS.reset, width=460)
        if source == "generator":
            generator_controls(EDITS.reset)
        elif credit := unedited_data().credit:
            st.caption(tr_markdown(credit))
