"""Puts the player on a Streamlit page and passes on what the pointer did."""

import secrets
import zlib
from collections.abc import Callable
from typing import Any

import orjson
import streamlit as st
from streamlit.components.v1 import declare_component

from ui.app.controls import guarded
from ui.app.session import remember
from ui.player import Event
from ui.player.bundle import WEB, bundle, stylesheet
from ui.player.payload import encode
from ui.player.plotly_files import plotly_folder
from ui.player.scene import Scene


def show(scene: Scene, key: str, on_event: Callable[[Event], None] | None = None) -> None:
    """`on_event` runs before the next script run, like a widget's callback."""
    key = f"player-{key}"

    def receive() -> None:
        for event in st.session_state[key]["batch"]["events"]:
            if event["type"] == "frame":
                st.session_state["frame"] = int(event["index"])
            elif on_event:
                on_event(Event(**event))

    # The registry belongs to the running server, so it is filled on use and not at import.
    mount = st.components.v2.component(
        "descent_lab_player", js=bundle(WEB / "streamlit.js"), css=stylesheet(), isolate_styles=False
    )
    batch = st.session_state.get(key, {}).get("batch") or {}
    data = {
        "scene": encode(scene),
        "plotly": plotly_address(),
        "answers": batch.get("id"),
        "listens": on_event is not None,
        **_requests(),
    }
    # Streamlit does not compress its messages, and the quickest level already halves a scene.
    mount(key=key, data=zlib.compress(orjson.dumps(data), 1), on_batch_change=guarded(receive))


def plotly_address() -> str:
    """Serves plotly.js from the installed wheel, at an address that also works under a path prefix."""
    # Declaring inspects the call stack, which is too slow for every run.
    name = remember("plotly", None, lambda: declare_component("plotly", path=plotly_folder()).name)
    return f"component/{name}/plotly.min.js"


def cue(frame: int, play: bool = False) -> None:
    """The next scene opens on this frame; −1 is the last."""
    st.session_state["cue"] = {"id": secrets.token_hex(4), "frame": frame, "play": play}


def paused_frame(wanted: bool) -> int:
    """While the frame is wanted, the player holds still and reports it. Otherwise playing stays silent."""
    st.session_state["frame wanted"] = wanted
    frame: int = st.session_state.get("frame", 0) if wanted else 0
    st.session_state["frame"] = frame
    return frame


def _requests() -> dict[str, Any]:
    wanted = st.session_state.get("frame wanted", False)
    return {"cue": st.session_state.get("cue"), "knownFrame": st.session_state["frame"] if wanted else None}
