"""One runner's gradient, velocity and step as arrows, magnified afresh at every frame."""

from dataclasses import dataclass, replace

import numpy as np

from ... import theme
from ...engine import Array, Objective, Run
from ...player import Mark, Panel, Varying, arrows, dots, label, segments
from ...theme import Style
from ...translation import tr
from ..figures.basics import axis, figure
from ..figures.surface_map import SurfaceMap
from .frames import Steps
from .panels import Lane
from .terrain import Terrain

RIM = 1.15
# What an adaptive rule has in place of a velocity: the first of these terms that it names.
_MEAN_GRADIENTS = ("direction", "m_hat", "m")


@dataclass(frozen=True)
class Arrows:
    """A row for each frame, and no longer than 1."""

    downhill: Array
    velocity: Array | None
    step: Array


def arrows_of(run: Run, rows: Steps, axes: list[int]) -> Arrows:
    """Without adaptation all three share a scale, and the step is the sum of the other two.

    An adaptive step has nothing to do with the gradient's size, so it gets a scale of its own.
    """
    gradient, step = run.gradients[rows][:, axes], run.terms["step"][rows][:, axes]
    if not run.runner.adaptive:
        push = -run.rates[rows, None] * gradient
        downhill, carried, step = _magnified(push, step - push, step)
        return Arrows(downhill, carried if "velocity" in run.terms else None, step)
    means = [-run.terms[name][rows][:, axes] for name in _MEAN_GRADIENTS if name in run.terms][:1]
    downhill, *mean = _magnified(-gradient, *means)
    return Arrows(downhill, mean[0] if mean else None, 0.8 * _magnified(step)[0])


def _magnified(*vectors: Array) -> list[Array]:
    longest = np.max([np.hypot.reduce(np.abs(vector), axis=1) for vector in vectors], axis=0)[:, None]
    return [vector / longest for vector in vectors]


def close_up_panel(lane: Lane, name: str, surface_map: SurfaceMap, terrain: Terrain) -> Panel:
    run, axes = lane.run, surface_map.axes
    with np.errstate(all="ignore"):
        found = arrows_of(run, lane.rows, axes)
        towards = _towards_minimum(run.points[lane.rows], axes, terrain)
    adds_up = not run.runner.adaptive

    def arrow(tips: Array, level: float, style: Style, name: str, id: str) -> Mark:
        """Along a single parameter, the arrows lie one above another."""
        y, y_end = (level, level) if len(axes) == 1 else (0, Varying(tips[:, 1]))
        return arrows(0, y, Varying(tips[:, 0]), y_end, style, name=name, id=id, jumps=True)

    marks = _guides(found, adds_up) if len(axes) == 2 else []
    marks.append(
        arrow(found.step, 0, replace(lane.style, width=8, dash="solid", opacity=0.6), tr("this step"), "step")
    )
    words = tr("−rate × gradient") if adds_up else tr("−gradient")
    marks.append(arrow(found.downhill, -0.3, replace(theme.DATA, width=3), words, "gradient"))
    if found.velocity is not None:
        style = replace(lane.style, width=2.5, dash="dash")
        words = tr("velocity kept") if adds_up else tr("−mean gradient")
        marks.append(arrow(found.velocity, 0.3, style, words, "velocity"))
    marks.append(dots(0, 0, replace(lane.style, size=14)))
    if towards is not None:
        up = Varying(towards[:, 1]) if len(axes) == 2 else 0
        marks.append(dots(Varying(towards[:, 0]), up, theme.BEST, jumps=True, name=tr("way to the minimum")))

    for index, (x, y) in zip(axes, [(1.4, -0.12), (0.12, 1.17)], strict=False):
        marks.insert(0, label(x, y, surface_map.names[index], theme.DATA))
    bare = axis("", (-1.27, 1.27), showticklabels=False, showgrid=False)
    still = figure(
        [], bare | {"range": [-1.5, 1.5]}, bare | {"scaleanchor": "x"}, margin=dict.fromkeys("lrtb", 4)
    )
    description = tr("The gradient, the velocity and the step as arrows, magnified to fill the panel.")
    return Panel(tr("{name}, magnified", name=name), still, marks, description)


def _guides(found: Arrows, adds_up: bool) -> list[Mark]:
    """The contour through the point, and the parallelogram that adds the arrows up."""
    with np.errstate(all="ignore"):
        x, y = RIM * _magnified(found.downhill)[0].T
    level = Style(theme.LOSS_LINE, width=1.5)
    marks = [segments(Varying(-y), Varying(x), Varying(y), Varying(-x), level, jumps=True)]
    if adds_up and found.velocity is not None:
        tips = np.stack([found.downhill, found.velocity], axis=-1)
        ends = (tips[:, 0], tips[:, 1], found.step[:, 0], found.step[:, 1])
        x_start, y_start, x_end, y_end = map(Varying, ends)
        marks.append(segments(x_start, y_start, x_end, y_end, theme.GUIDE, jumps=True))
    return marks


def _towards_minimum(points: Array, axes: list[int], terrain: Terrain) -> Array | None:
    """Where the way to the nearest minimum crosses the rim."""
    minima = terrain.minimum[None] if isinstance(terrain, Objective) else terrain.minima
    if not len(minima):
        return None
    ways = (minima - points[:, None])[..., axes]
    nearest = np.linalg.norm(ways, axis=-1).argmin(axis=1)
    return RIM * _magnified(ways[np.arange(len(ways)), nearest])[0]
