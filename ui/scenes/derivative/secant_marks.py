"""A tangent and its secants over a grid of x and h, as the first and the last view both draw them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ... import theme
from ...engine import Array, calculus, format_number
from ...player import Mark, Varying, dots, label, line, segments
from ...theme import Style
from ...translation import tr
from ..figures.basics import Span

CURVE = replace(theme.DATA, width=3.5)
HANDLE = replace(theme.TANGENT, size=24, symbol="circle-open")
LEGS = replace(theme.SECANT, width=1.5, dash="solid")


@dataclass(frozen=True)
class Dials:
    """Which of the player's dials stands for h and which for x. One of them is the clock."""

    h: str = "frame"
    x: str = "x"

    def by_x(self, values: object) -> Varying:
        return Varying(np.asarray(values), (self.x,))

    def by_h(self, values: object) -> Varying:
        return Varying(np.asarray(values), (self.h,))

    def by_both(self, values: object) -> Varying:
        return Varying(np.asarray(values), (self.h, self.x))


def stop_labels(stops: Array, chosen: int, name: str) -> list[str]:
    """A dial's labels. The visitor's own point keeps the name that it was typed with, such as 1/3."""
    return [name if name and index == chosen else format_number(stop, 15) for index, stop in enumerate(stops)]


def straight(x: Array, y: Array, slopes: Array, across: Span) -> Array:
    """The heights at both ends of `across` of the lines through (x, y) with these slopes."""
    with np.errstate(all="ignore"):
        return np.asarray(y[..., None] + slopes[..., None] * (np.array(across) - x[..., None]))


def secant_style(secants: calculus.Secants) -> Style:
    return theme.SECANT if secants.side > 0 else replace(theme.SECANT, dash="dot", symbol="diamond")


def point_marks(x: Array, y: Array, dials: Dials) -> list[Mark]:
    """The point itself, with a ring if it can be dragged."""
    point = dials.by_x(x), dials.by_x(y)
    ring = [dots(*point, HANDLE)] if dials.x != "frame" else []
    return [dots(*point, theme.TANGENT, id="point"), *ring]


def tangent_and_secants(
    sides: Mapping[str, calculus.Secants], slopes: Array, across: Span, dials: Dials
) -> list[Mark]:
    """`sides` holds the secants by their names in the legend. Only the last has its run and rise named."""
    *_, last = sides.values()
    ends = dials.by_x(straight(last.x, last.heights, slopes, across))
    marks = [line(across, ends, theme.TANGENT, name=tr("tangent"), id="tangent")]
    for name, secants in sides.items():
        marks += _secant(secants, across, dials, name, words=secants is last)
    return marks


def _secant(secants: calculus.Secants, across: Span, dials: Dials, name: str, words: bool) -> list[Mark]:
    """The secant, its far point, and the run and the rise, which are named while there is room."""
    x, y, h, rises = secants.x, secants.heights, secants.h, secants.rises
    style = secant_style(secants)
    far_x, far_y = dials.by_both(x + h + 0 * rises), dials.by_both(y + rises)
    marks = [
        segments(dials.by_x(x), dials.by_x(y), far_x, dials.by_x(y), LEGS),
        segments(far_x, dials.by_x(y), far_x, far_y, LEGS),
        line(across, dials.by_both(straight(x, y, secants.slopes, across)), style, name=name, id="secant"),
        dots(far_x, far_y, style),
    ]
    if words:
        roomy = np.abs(h[:, 0]) > 0.11 * (across[1] - across[0])
        run, rise = (dials.by_h(np.where(roomy, word, "")) for word in (tr("run h"), tr("rise")))
        marks += [
            label(dials.by_both(x + h / 2 + 0 * rises), dials.by_x(y), run, LEGS, offset=(0, -14)),
            label(far_x, dials.by_both(y + rises / 2), rise, LEGS, offset=(8 * secants.side, 0)),
        ]
    return marks
