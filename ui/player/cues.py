"""Lets the shell send the page's player to a frame, and ask which frame it is on."""

import secrets
from typing import Any

import streamlit as st


def cue(frame: int, play: bool = False) -> None:
    """The next scene opens on this frame; −1 is the last."""
    st.session_state["cue"] = {"id": secrets.token_hex(4), "frame": frame, "play": play}


def paused_frame(wanted: bool) -> int:
    """While the frame is wanted, the player holds still and reports it. Otherwise playing stays silent."""
    st.session_state["frame wanted"] = wanted
    frame: int = st.session_state.get("frame", 0) if wanted else 0
    st.session_state["frame"] = frame
    return frame


def requests() -> dict[str, Any]:
    wanted = st.session_state.get("frame wanted", False)
    return {"cue": st.session_state.get("cue"), "knownFrame": st.session_state["frame"] if wanted else None}
