"""What a page hands to the player. Nothing here knows about any lesson."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import ArrayLike

from .marks import Mark
from .text import Html

# Plotly's own {"data": [...], "layout": {...}} form. Building it through go.Figure would validate every
# property on every rerun, so the tests do that instead.
Figure = dict[str, Any]


@dataclass(frozen=True)
class Panel:
    title: str
    figure: Figure
    marks: Sequence[Mark] = ()
    # What the panel shows, for someone who cannot see it.
    description: str = ""
    # Its share of the row's width.
    weight: float = 1
    # A click on empty space sends a "click" event that carries this name.
    click: str = ""
    # The dials that follow the pointer along each axis, as in {"x": "point"}.
    scrub: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Dial:
    """One more axis of precomputed frames, so that turning it needs no server.

    Letting go of it sends a "dial" event.
    """

    name: str
    # The value at each stop. A panel that scrubs this dial picks the stop nearest to the pointer.
    positions: ArrayLike
    start: int = 0
    # A dial with a title gets a slider, which shows the current stop's label.
    title: str = ""
    labels: Sequence[str] = ()
    # The first stop of a stretch that is marked as dangerous, and the words beside it.
    limit: tuple[int, str] | None = None
    # While it is away from `start`, panels draw their preview marks. The page answers with a new scene.
    previews: bool = False
    # Its stop at each frame, if Play turns it. Turning it by hand returns the clock to the first frame.
    tour: Sequence[int] = ()


@dataclass(frozen=True)
class Scene:
    panels: Sequence[Panel]
    frames: int = 1
    # When each frame is reached at normal speed, or the seconds that evenly spaced frames take in all.
    seconds: ArrayLike = 5.0
    # Glide from each frame to the next while playing. Turn it off where the states between are untrue.
    glide: bool = True
    dials: Sequence[Dial] = ()
    # Beside the scrubber, such as "step 12 of 300".
    counter: Html = field(default_factory=Html)
    # The numbers that matter most, in one line under the panels.
    readouts: Sequence[Html] = ()
    # How the run ends, right under the transport. See `notice`.
    outcome: Html = field(default_factory=Html)
    # Longer working, under the transport.
    details: Html = field(default_factory=Html)
    play_label: str = ""
    # A new scene with the same story keeps the clock's place; another story starts again.
    story: str = ""
    start_frame: int = 0
    autoplay: bool = False


@dataclass(frozen=True)
class Event:
    """A "click" on a panel, a "drag" or "remove" of a mark's dot, a "dial" let go, or a "button" pressed."""

    type: str
    name: str
    index: int = 0
    x: float = 0
    y: float = 0
    # True for the first event of a drag, so that a whole drag can be undone as one.
    first: bool = False
