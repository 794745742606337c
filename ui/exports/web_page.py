"""A scene as one HTML file that plays with no server and no network."""

import base64
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from string import Template

import orjson

from ..player import Dial, Scene, Varying
from ..player.bundle import WEB, bundle, stylesheet
from ..player.payload import encode
from ..player.plotly_files import plotly_folder
from ..scenes import STYLES
from ..translation import language, tr

_UI = Path(__file__).parent.parent
PICTURES_STYLE = Path(__file__).with_name("pictures.css")
_THEME = {
    "primaryColor": "--st-primary-color",
    "backgroundColor": "--st-background-color",
    "textColor": "--st-text-color",
}


def web_page(
    scene: Scene, key: str, name: str, heading: str, notes: Sequence[str], font: Path | None = None
) -> Callable[[], bytes]:
    """What is translated is settled now, as the file is put together later on a thread with no visitor."""
    saved = {"scene": encode(without_server(scene)), "name": name, "labels": picture_labels()}
    code, own_style = language(), STYLES / f"{key}.css"

    def build() -> bytes:
        themes = tomllib.loads(_read(_UI.parent / ".streamlit" / "config.toml"))["theme"]
        page = Template(_read(Path(__file__).with_name("page.html"))).substitute(
            language=code,
            key=key,
            heading=escape(heading),
            notes="".join(f"<p>{escape(note)}</p>" for note in notes),
            font=_font(font) if font else "",
            light=_variables(themes["light"]),
            dark=_variables(themes["dark"]),
            style=stylesheet() + _read(PICTURES_STYLE) + (_read(own_style) if own_style.exists() else ""),
            # With no "<" in it, no text can end the element that holds it.
            saved=orjson.dumps(saved).decode().replace("<", "\\u003c"),
            plotly=_read(plotly_folder() / "plotly.min.js"),
            player=bundle(WEB / "standalone.js"),
        )
        return page.encode()

    return build


def without_server(scene: Scene) -> Scene:
    """The scene less whatever waits for Python's answer: drags, clicks and some dials."""
    dials = [dial for dial in scene.dials if not _needs_server(dial, scene)]
    kept = {dial.name for dial in dials}
    panels = [
        replace(
            panel,
            marks=[replace(mark, drag="") for mark in panel.marks if not mark.preview],
            click="",
            scrub={axis: name for axis, name in panel.scrub.items() if name in kept},
        )
        for panel in scene.panels
    ]
    return replace(scene, panels=panels, dials=dials)


def fixed_dials(scene: Scene) -> list[str]:
    """What the sliders that are left out stood at."""
    fixed = (dial for dial in scene.dials if dial.title and _needs_server(dial, scene))
    return [f"{dial.title}: {dial.labels[dial.start]}" for dial in fixed]


def _needs_server(dial: Dial, scene: Scene) -> bool:
    """True if it only previews, or if nothing in the scene follows it."""
    marks = [mark for panel in scene.panels for mark in panel.marks]
    values = [value for mark in marks for value in (mark.text, *mark.channels.values())]
    values += [part for text in (*scene.readouts, scene.details) for part in text.parts]
    return dial.previews or not any(isinstance(value, Varying) and dial.name in value.by for value in values)


def picture_labels() -> dict[str, str]:
    return {"png": tr("This frame (PNG)"), "svg": tr("This frame (SVG)")}


def _font(file: Path) -> str:
    """The app's own typeface, for which the read-outs' columns were measured."""
    source = f"url(data:font/woff2;base64,{base64.b64encode(file.read_bytes()).decode()})"
    return f'@font-face {{ font-family: "Source Sans"; font-weight: 200 900; src: {source}; }}'


def _variables(theme: dict[str, str]) -> str:
    return " ".join(f"{variable}: {theme[option]};" for option, variable in _THEME.items())


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
