"""The moving marks that the player draws over a still Plotly figure, in that figure's own coordinates.

A coordinate is a number, an array, or a `Varying`. NaN hides a point and breaks a line. With `z`, lines and
dots go into a 3D figure. A mark with a `name` is listed in its panel's legend.
"""

from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import ArrayLike

from ..theme import Style


@dataclass(frozen=True, eq=False)
class Varying:
    """Values with one leading axis for each dial in `by`. The clock is the dial called "frame"."""

    values: ArrayLike
    by: tuple[str, ...] = ("frame",)


Values = ArrayLike | Varying


@dataclass(frozen=True)
class Mark:
    kind: Literal["line", "dots", "segments", "arrows", "boxes", "squares", "label"]
    style: Style
    channels: dict[str, Values]
    name: str = ""
    text: str | Varying = ""
    # How far a label sits from its point, in pixels to the right and up.
    offset: tuple[float, float] = (0, 0)
    # Changes from frame to frame without gliding, as the members of a batch do.
    jumps: bool = False
    # Shown only while a previewing dial is being turned, in place of the other marks.
    preview: bool = False
    # Names the mark in events and in `through` and `between`.
    id: str = ""
    # Dots that the pointer can move along these axes.
    drag: Literal["", "x", "y", "xy"] = ""
    # Dragging these dots returns the clock to the first frame.
    rewinds: bool = False
    # While the two dots of that mark are dragged, this line is the straight line through them.
    through: str = ""
    # During a drag, these segments or squares reach from that dots mark to the first visible of those lines.
    between: tuple[str, ...] = ()


def line(
    x: Values, y: Values, style: Style, z: Values | None = None, upto: Values | None = None, **more: Any
) -> Mark:
    """A polyline. `upto` is the index of the last point drawn, so that a path sent once can grow."""
    return Mark("line", style, _given(x=x, y=y, z=z, upto=upto), **more)


def dots(x: Values, y: Values, style: Style, z: Values | None = None, **more: Any) -> Mark:
    return Mark("dots", style, _given(x=x, y=y, z=z), **more)


def segments(x: Values, y: Values, x_end: Values, y_end: Values, style: Style, **more: Any) -> Mark:
    return Mark("segments", style, _given(x=x, y=y, x_end=x_end, y_end=y_end), **more)


def arrows(x: Values, y: Values, x_end: Values, y_end: Values, style: Style, **more: Any) -> Mark:
    return Mark("arrows", style, _given(x=x, y=y, x_end=x_end, y_end=y_end), **more)


def boxes(x: Values, y: Values, x_end: Values, y_end: Values, style: Style, **more: Any) -> Mark:
    """Shaded rectangles, each given by two opposite corners."""
    return Mark("boxes", style, _given(x=x, y=y, x_end=x_end, y_end=y_end), **more)


def squares(x: Values, y: Values, y_end: Values, style: Style, **more: Any) -> Mark:
    """Squares on vertical segments. They are square on the screen, whatever the axes' units."""
    return Mark("squares", style, _given(x=x, y=y, y_end=y_end), **more)


def label(x: Values, y: Values, text: str | Varying, style: Style, **more: Any) -> Mark:
    return Mark("label", style, _given(x=x, y=y), text=text, **more)


def _given(**channels: Values | None) -> dict[str, Values]:
    return {name: values for name, values in channels.items() if values is not None}
