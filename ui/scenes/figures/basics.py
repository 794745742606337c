"""Axes, traces and layouts in the app's one look."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import theme
from ...player import Figure
from ...theme import Style

Span = tuple[float, float]
Trace = dict[str, Any]


def span(*values: ArrayLike, pad: float = 0.08) -> Span:
    """A range that holds all the finite values, with some room. It is never empty."""
    finite = np.concatenate([np.asarray(part, dtype=float).ravel() for part in values])
    finite = finite[np.isfinite(finite)]
    low, high = (float(finite.min()), float(finite.max())) if finite.size else (0.0, 0.0)
    size = max(abs(low), abs(high))
    room = pad * (high - low) if high - low > 1e-13 * size else size / 2 or 1.0
    return low - room, high + room


def axis(title: str, limits: Span, log: bool = False, **more: Any) -> dict[str, Any]:
    """An axis that holds still. The title is shown as text; limits are in data units, also on a log axis."""
    scale: dict[str, Any] = {"type": "log" if log else "linear"}
    scale["range"] = np.log10(limits).tolist() if log else list(limits)
    if log and limits[1] > 30 * limits[0]:
        scale["dtick"] = int(np.ceil(np.log10(limits[1] / limits[0]) / 6))
    return {
        "title": {"text": escape(title, quote=False), "standoff": 6},
        **scale,
        "gridcolor": theme.GRID,
        "zerolinecolor": theme.AXIS,
        "exponentformat": "power",
        "minexponent": 4,
        "automargin": True,
        **more,
    }


def figure(traces: Sequence[Trace], x_axis: dict[str, Any], y_axis: dict[str, Any], **more: Any) -> Figure:
    # Wide enough for usual labels: whenever automargin has to widen them, Plotly draws everything twice.
    layout = {"xaxis": x_axis, "yaxis": y_axis, "margin": {"l": 56, "r": 8, "t": 8, "b": 48}}
    return {"data": list(traces), "layout": {**_CLEAR, **layout, **more}}


def figure_3d(
    traces: Sequence[Trace],
    x_axis: dict[str, Any],
    y_axis: dict[str, Any],
    z_axis: dict[str, Any],
    **more: Any,
) -> Figure:
    """The player keeps the camera where the visitor turned it. Extra keywords go to Plotly's scene."""
    axes = {
        name: {key: value for key, value in flat.items() if key != "automargin"}
        | {"title": {"text": flat["title"]["text"]}, "gridcolor": "#9aa3b2", "showspikes": False}
        | {"tickfont": {"size": 10}, "nticks": 5}
        for name, flat in [("xaxis", x_axis), ("yaxis", y_axis), ("zaxis", z_axis)]
    }
    view = {"aspectmode": "cube", "camera": {"eye": {"x": 1.3, "y": -1.6, "z": 1}, "center": {"z": -0.15}}}
    layout = {"scene": {**axes, **view, **more}, "margin": dict.fromkeys("lrtb", 0)}
    return {"data": list(traces), "layout": {**_CLEAR, **layout}}


def line_trace(x: ArrayLike, y: ArrayLike, style: Style, name: str = "", **more: Any) -> Trace:
    look = {"color": style.color, "width": style.width, "dash": style.dash}
    return _scatter(x, y, style, name) | {"mode": "lines", "line": look, "hoverinfo": "skip", **more}


def dots_trace(x: ArrayLike, y: ArrayLike, style: Style, name: str = "", **more: Any) -> Trace:
    look = {"color": style.color, "size": style.size, "symbol": style.symbol}
    return _scatter(x, y, style, name) | {"mode": "markers", "marker": look, "hoverinfo": "x+y", **more}


def surface_trace(x: ArrayLike, y: ArrayLike, z: ArrayLike, **more: Any) -> Trace:
    grid = {"x": np.asarray(x), "y": np.asarray(y), "z": np.asarray(z)}
    look = {"colorscale": theme.SURFACE_SCALE, "showscale": False, "opacity": 0.75, "hoverinfo": "skip"}
    calm = {"contours": {name: {"highlight": False} for name in "xyz"}}
    return {"type": "surface", **grid, **look, **calm, **more}


_CLEAR = {"paper_bgcolor": "rgba(0,0,0,0)", "plot_bgcolor": "rgba(0,0,0,0)", "showlegend": False}


def _scatter(x: ArrayLike, y: ArrayLike, style: Style, name: str) -> Trace:
    """A trace with a name is listed in its panel's legend."""
    points = {"x": np.atleast_1d(x), "y": np.atleast_1d(y)}
    return {"type": "scatter", **points, "opacity": style.opacity, "name": escape(name, quote=False)}
