"""The one player: Python computes every frame of a `Scene`, and the browser plays them."""

from .marks import Mark, Varying, arrows, boxes, dots, label, line, segments, squares
from .pacing import slow_start, thin
from .scene import Dial, Event, Figure, Panel, Scene
from .text import Html, html, join, notice, numbers
