"""The one player: Python computes every frame of a `Scene`, and the browser plays them."""

from .component import Event, show
from .cues import cue, paused_frame
from .marks import Mark, Varying, arrows, boxes, dots, label, line, segments, squares
from .pacing import slow_start, thin
from .scene import Dial, Figure, Panel, Scene
from .text import Html, html, join, notice, numbers

__all__ = [
    "Dial",
    "Event",
    "Figure",
    "Html",
    "Mark",
    "Panel",
    "Scene",
    "Varying",
    "arrows",
    "boxes",
    "cue",
    "dots",
    "html",
    "join",
    "label",
    "line",
    "notice",
    "numbers",
    "paused_frame",
    "segments",
    "show",
    "slow_start",
    "squares",
    "thin",
]
