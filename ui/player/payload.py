"""A scene as the one JSON string that the browser plays."""

import base64
from html import escape
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from ..translation import tr
from .marks import Mark, Values, Varying
from .scene import Dial, Figure, Panel, Scene
from .text import Html

# Parts the texts of one slot. A JSON list would spend three bytes on each where this spends one.
_SEPARATOR = "|"


def encode(scene: Scene) -> str:
    tables = _Tables()
    seconds = np.asarray(scene.seconds, dtype=float)
    times = seconds if seconds.ndim else np.linspace(0, seconds, scene.frames)
    payload = {
        "panels": [_panel(panel, tables) for panel in scene.panels],
        "times": times.round(4).tolist(),
        "glide": scene.glide,
        "dials": [_dial(dial) for dial in scene.dials],
        "counter": tables.markup(scene.counter),
        "readouts": "".join(f"<div>{tables.markup(readout)}</div>" for readout in scene.readouts),
        "outcome": tables.markup(scene.outcome),
        "details": tables.markup(scene.details),
        "story": scene.story,
        "startFrame": scene.start_frame,
        "autoplay": scene.autoplay,
        "playLabel": scene.play_label,
        "words": _words(),
        "arrays": tables.arrays,
        "texts": tables.texts,
    }
    return orjson.dumps(payload, default=_plotly_array).decode()


class _Tables:
    """Arrays and texts by number, so that one used in several places is sent once."""

    def __init__(self) -> None:
        self.arrays: list[dict[str, Any]] = []
        self.texts: list[dict[str, Any]] = []
        self._array_numbers: dict[tuple[object, ...], int] = {}
        self._text_numbers: dict[Varying, int] = {}

    def array(self, values: Values, dtype: str) -> int:
        by = values.by if isinstance(values, Varying) else ()
        array = np.asarray(values.values if isinstance(values, Varying) else values, dtype=float)
        largest = float(np.finfo(dtype).max) / 1e8
        data = array.clip(-largest, largest).astype(dtype).tobytes()
        shape = array.shape[: len(by)]
        number = self._array_numbers.setdefault((data, dtype, by, shape), len(self.arrays))
        if number == len(self.arrays):
            self.arrays.append({"by": by, "shape": shape, "dtype": dtype, "bdata": _base64(data)})
        return number

    def text(self, slot: Varying) -> int:
        number = self._text_numbers.setdefault(slot, len(self.texts))
        if number == len(self.texts):
            array = np.asarray(slot.values, dtype=object)
            texts = array.ravel().tolist()
            joined = _SEPARATOR.join(texts)
            packed = joined if joined.count(_SEPARATOR) == len(texts) - 1 else texts
            self.texts.append({"by": slot.by, "shape": array.shape, "values": packed})
        return number

    def markup(self, text: Html) -> str:
        return "".join(
            part if isinstance(part, str) else f"<span data-slot={self.text(part)}></span>"
            for part in text.parts
        )


def _panel(panel: Panel, tables: _Tables) -> dict[str, Any]:
    dtype = "f4" if _single_precision_is_enough(panel.figure) else "f8"
    return {
        "heading": f"<b>{escape(panel.title)}</b>{_legend(panel)}",
        "description": panel.description or panel.title,
        # A string, so that the browser can see at a glance that a figure needs no redrawing.
        "figure": orjson.dumps(panel.figure, default=_plotly_array).decode(),
        "marks": [_mark(mark, tables, dtype) for mark in panel.marks],
        "weight": panel.weight,
        "click": panel.click,
        "scrub": panel.scrub,
    }


def _single_precision_is_enough(figure: Figure) -> bool:
    """False for an axis such as timestamps, whose span is tiny beside its values."""
    layout = figure["layout"].get("scene", figure["layout"])
    ranges = [layout[axis].get("range", (0, 0)) for axis in ("xaxis", "yaxis") if axis in layout]
    return all(1e-20 < max(abs(low), abs(high)) < min(1e20, 1e3 * abs(high - low)) for low, high in ranges)


def _mark(mark: Mark, tables: _Tables, dtype: str) -> dict[str, Any]:
    encoded = {name: value for name, value in vars(mark).items() if value and name != "name"}
    encoded["channels"] = {name: tables.array(values, dtype) for name, values in mark.channels.items()}
    if isinstance(mark.text, Varying):
        encoded["text"] = tables.text(mark.text)
    return encoded


def _legend(panel: Panel) -> str:
    """One legend for named marks and named traces. Trace names are already escaped, as Plotly needs."""
    keys = {}
    for trace in panel.figure["data"]:
        if trace.get("name"):
            is_line = "lines" in trace.get("mode", "")
            look = trace.get("line" if is_line else "marker", {})
            keys[trace["name"]] = (look.get("dash" if is_line else "symbol", "solid"), look.get("color"))
    for mark in panel.marks:
        if mark.name:
            shape = {"dots": mark.style.symbol, "squares": "square", "boxes": "square"}.get(
                mark.kind, mark.style.dash
            )
            keys[escape(mark.name)] = (shape, mark.style.color)
    return "".join(
        f'<span><i class="dl-key dl-{shape}" style="color:{color}"></i>{name}</span>'
        for name, (shape, color) in keys.items()
    )


def _dial(dial: Dial) -> dict[str, Any]:
    return {**vars(dial), "positions": np.asarray(dial.positions, dtype=float).tolist()}


def _plotly_array(value: NDArray[Any] | np.generic) -> object:
    if isinstance(value, np.generic) or value.dtype.kind != "f" or value.size < 8:
        return value.tolist()
    dtype = "f4" if value.dtype == np.float32 else "f8"
    shape = ",".join(map(str, value.shape))
    return {"dtype": dtype, "shape": shape, "bdata": _base64(value.astype(dtype).tobytes())}


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _words() -> dict[str, str]:
    return {
        "play": tr("Play"),
        "pause": tr("Pause"),
        "restart": tr("Restart"),
        "back": tr("Step back"),
        "forward": tr("Step forward"),
        "frame": tr("Frame"),
        "speed": tr("Speed"),
        "unzoom": tr("Reset zoom"),
    }
