"""One look for each role, on every page.

The hues follow Okabe and Ito's colour-blind-safe palette, shifted to read on light and dark backgrounds
alike. Roles that share a panel also differ in dash or marker.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Style:
    color: str
    width: float = 2.5
    dash: Literal["solid", "dash", "dot"] = "solid"
    size: float = 9
    symbol: Literal["circle", "circle-open", "diamond", "square", "x", "cross"] = "circle"
    opacity: float = 1


DATA = Style("#77839a")
YOURS = Style("#e58600", width=3.5, size=13)
BEST = Style("#1c87d6", width=3, dash="dash", size=13, symbol="diamond")
RESIDUAL = Style("#c9609b", width=2, size=8)
TANGENT = Style("#009e73", width=3, size=11)
SECANT = Style("#d9531e", width=3, dash="dash", size=11, symbol="square")
GUIDE = Style("#8b93a3", width=1.5, dash="dot", size=13, symbol="cross")

GRID = "rgba(128,138,157,0.16)"
AXIS = "rgba(128,138,157,0.5)"
LOSS_LINE = "rgba(28,135,214,0.38)"
LOSS_FILL = "rgba(28,135,214,0.045)"
LOSS_SCALE = [[0, "rgba(28,135,214,0.38)"], [1, "rgba(28,135,214,0)"]]
SURFACE_SCALE = [[0, "#2f7fc1"], [1, "#d5e7f5"]]

_SERIES_COLORS = ["#e58600", "#009e73", "#c9609b", "#4aa8e0", "#d9531e", "#8b6fd6"]


def series(index: int) -> Style:
    """The look of one among up to twelve like things, such as runners or coefficients."""
    lap, place = divmod(index, len(_SERIES_COLORS))
    if lap % 2:
        return Style(_SERIES_COLORS[place], dash="dot", size=11, symbol="square")
    return Style(_SERIES_COLORS[place], size=11)
