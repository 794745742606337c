"""What the shell asks of the browser window: its styles, its address, full screen and the clicker."""

from functools import cache
from pathlib import Path

import orjson
import streamlit as st

from ui.app import session
from ui.app.guide import current_stop
from ui.app.player import plotly_address
from ui.app.preferences import shows_controls
from ui.app.sharing.address import current_query
from ui.player.bundle import bundle
from ui.settings.app import PRESENTING
from ui.translation import language, tr


def dress_window() -> None:
    modes = {
        "presenting": session.get(PRESENTING),
        "bare": not shows_controls(),
        "lesson": current_stop() is not None,
    }
    st.session_state["runs"] = st.session_state.get("runs", 0) + 1
    data = {
        "modes": modes,
        "query": current_query(),
        "language": language(),
        "plotly": plotly_address(),
        # Choosing a page, even the same one, clears the address, so it is set on every run.
        "run": st.session_state["runs"],
    }
    st.html(_style())
    script = bundle(Path(__file__).with_name("window.js"))
    mount = st.components.v2.component("descent_lab_window", js=script, isolate_styles=False)
    # As bytes, since Streamlit would import pandas to look through a dict.
    mount(key="window", data=orjson.dumps(data))


@cache
def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _style() -> str:
    return f"<style>{_read('page.css')}{_read('modes.css')}{_built_in_words()}</style>"


def _built_in_words() -> str:
    """Streamlit has no way to translate its own few words, so a style sheet writes over them."""
    if language() == "en":
        return ""
    words = {"upload": tr("Upload"), "skip": tr("Skip to main content")}
    variables = "".join(f'--dl-word-{name}: "{text}";' for name, text in words.items())
    return f":root {{{variables}}}{_read('words.css')}"
