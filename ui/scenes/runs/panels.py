"""The linked panels of a race, or of one run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ... import theme
from ...engine import Array, Objective, Run, Status
from ...player import Mark, Panel, Varying, dots, line, segments, thin
from ...theme import Style
from ...translation import tr
from ..figures.basics import Span, axis, figure, line_trace, span
from ..figures.data import DataView
from ..figures.loss_map import LossMap
from ..figures.surface_map import SurfaceMap
from .frames import Steps, batch_rings, last_measured, shown_losses
from .race import Race
from .rates import Previews

RATE = ("rate",)
MOST_PATH_POINTS = 1001


@dataclass(frozen=True)
class Lane:
    """One runner as the panels draw it."""

    index: int
    run: Run
    style: Style
    # The run's row at each frame. One that has blown up stays on its last.
    rows: Steps
    # The rows that its lines pass through.
    path: Steps
    previews: Previews | None
    is_solo: bool

    def id(self, mark: str) -> str:
        return mark if self.is_solo else f"{mark}{self.index}"

    @property
    def upto(self) -> Varying:
        return Varying(np.searchsorted(self.path, self.rows))

    @property
    def thread(self) -> Style:
        return replace(self.style, width=2)

    def ghost(self) -> tuple[Style, Varying]:
        """The whole line, faintly, until the race starts: so a new rate or start shows at once."""
        upto = np.zeros(len(self.rows))
        upto[0] = len(self.path) - 1
        return replace(self.thread, opacity=0.45 * self.style.opacity), Varying(upto)

    def cross(self, in_view: NDArray[np.bool_], x: Array, y: Array) -> list[Mark]:
        """Marks the last place in view of a runner that diverges, from the moment that it has left."""
        if self.run.status is not Status.DIVERGED or not in_view.any():
            return []
        last = int(np.flatnonzero(in_view)[-1])
        gone = self.rows >= self.path[min(last + 1, len(self.path) - 1)]
        style = replace(self.style, symbol="x", size=13)
        return [dots(Varying(np.where(gone, x[last], np.nan)), y[last], style, id=f"out{self.index}")]


def lanes(race: Race, steps: Steps, previews: Sequence[Previews | None], explained: int | None) -> list[Lane]:
    """In drawing order. An explained runner comes last, and the others fade."""
    path = steps if race.is_solo else np.union1d(thin(race.plan.steps + 1, MOST_PATH_POINTS), steps)
    made = []
    for index, run in enumerate(race.runs):
        style = theme.YOURS if race.is_solo else theme.series(index)
        style = replace(style, opacity=1 if explained in (None, index) else 0.4)
        rows, own_path = np.minimum(steps, run.updates), np.append(path[path < run.updates], run.updates)
        made.append(Lane(index, run, style, rows, own_path, previews[index], race.is_solo))
    return sorted(made, key=lambda lane: (lane.index == explained, lane.run.status is not Status.DIVERGED))


def map_panel(lanes: Sequence[Lane], surface_map: SurfaceMap, weight: float = 1) -> Panel:
    lines: list[Mark] = []
    heads: list[Mark] = []
    for lane in lanes:
        points, now = lane.run.points[lane.path], lane.run.points[lane.rows]
        in_view = surface_map.contains(points)
        if lane.run.status is Status.DIVERGED and not lane.is_solo:
            points = _until_gone(points, surface_map)
        lines.append(surface_map.trail(points, lane.thread, upto=lane.upto, id=lane.id("path")))
        if len(lanes) == len(surface_map.axes) == 1 and isinstance(surface_map, LossMap):
            lines.append(_tangent(surface_map, now))
        heads.append(surface_map.walker(now, lane.style, id=lane.id("walker")))
        if not (lane.is_solo or surface_map.in_3d):
            faint, whole = lane.ghost()
            lines.append(surface_map.trail(points, faint, upto=whole, jumps=True, id="ghost"))
            heads += lane.cross(in_view, *surface_map.place(points))
        if lane.previews and (lane.is_solo or not surface_map.in_3d):
            ahead = lane.previews.points if lane.is_solo else _until_gone(lane.previews.points, surface_map)
            lines.append(surface_map.trail(ahead, lane.thread, RATE, preview=True, id=lane.id("preview")))
            heads.append(surface_map.walker(lane.previews.points[:, -1], lane.style, RATE, preview=True))
    return surface_map.panel([*lines, *heads], weight)


def _tangent(loss_map: LossMap, points: Array) -> Mark:
    """The slope of the curve that is drawn. A batch's gradient belongs to another curve."""
    place, gap = points[:, loss_map.axes], 1e-6 * loss_map.reach[0]
    slope = (loss_map.heights(place + gap) - loss_map.heights(place - gap)) / (2 * gap)
    height, half = loss_map.losses(place), 0.45 * loss_map.reach[0]
    ends = (place[:, 0] - half, height - half * slope, place[:, 0] + half, height + half * slope)
    x, y, x_end, y_end = map(Varying, ends)
    return segments(x, y, x_end, y_end, theme.TANGENT, name=tr("tangent"), id="tangent")


def _until_gone(paths: Array, surface_map: SurfaceMap) -> Array:
    """Paths that end with the step that leaves the map for good. Ever wider swings would paint it over."""
    returns = np.flip(np.logical_or.accumulate(np.flip(surface_map.contains(paths), -1), axis=-1), -1)
    drawn = np.concatenate([returns[..., :1], returns[..., :-1]], axis=-1)
    return np.where(drawn[..., None], paths, np.nan)


def distance_panel(race: Race, lanes: Sequence[Lane]) -> Panel:
    """Its axes depend on the start and the tolerance only, so no runner can move them."""
    surface, first = race.surface, race.runs[0]
    across = span([0, race.plan.steps], pad=0.03)
    if surface.has_minimum:
        title, floor = tr("Loss above the minimum"), race.tolerance / 1000
        # A power of ten, so that most new starts leave the figure as it is.
        top = 10 ** np.ceil(np.log10(5 * max(first.excess[0], 10 * race.tolerance)))
        up = axis("", (floor / 3, top), log=True)
        bottom, top = 0.0, top / 2
        guides = [line_trace(across, [race.tolerance] * 2, replace(theme.BEST, width=1.5), tr("tolerance"))]
    else:
        title, floor, guides = tr("f, which has no minimum in view"), -np.inf, []
        drop = max(abs(first.losses[0] - surface.minimum_loss), surface.baseline)
        up = axis("f", span(first.losses[0], surface.minimum_loss - drop / 2, surface.minimum_loss + drop))
        bottom, top = surface.minimum_loss - drop / 2, surface.minimum_loss + drop

    def heights(points: Array, losses: Array) -> Array:
        if not surface.has_minimum:
            return losses
        with np.errstate(all="ignore"):
            excess = surface.excess(points, losses)
        # A runner that has fallen below the minimum is off this scale, and must not lie on its floor.
        return np.where(excess < -race.tolerance, np.nan, np.maximum(excess, floor))

    marks = history(lanes, heights, (bottom, top))
    description = tr("How far each runner is from the minimum at each step.")
    return Panel(title, figure(guides, axis(tr("step"), across), up), marks, description)


def history(lanes: Sequence[Lane], heights: Callable[[Array, Array], Array], shown: Span) -> list[Mark]:
    """Each runner's line against the step. `heights` turns points and their losses into what is drawn."""
    lines: list[Mark] = []
    heads: list[Mark] = []
    for lane in lanes:
        known = last_measured(lane.run, lane.path)
        height = heights(lane.run.points[known], lane.run.losses[known])
        now = np.searchsorted(lane.path, lane.rows)
        lines.append(line(known, height, lane.thread, upto=lane.upto, id=lane.id("distance")))
        heads.append(
            dots(Varying(known[now]), Varying(height[now]), replace(lane.style, size=lane.style.size - 2))
        )
        if not lane.is_solo:
            faint, whole = lane.ghost()
            lines.append(line(known, height, faint, upto=whole, jumps=True, id="ghost"))
            heads += lane.cross((shown[0] < height) & (height < shown[1]), known.astype(float), height)
        if previews := lane.previews:
            ahead = Varying(heights(previews.points, previews.losses), RATE)
            lines.append(line(Varying(previews.steps, RATE), ahead, lane.thread, preview=True))
    return [*lines, *heads]


def data_panel(
    race: Race, objective: Objective, lanes: Sequence[Lane], view: DataView, steps: Steps
) -> Panel:
    marks = []
    for lane in lanes:
        run, points = lane.run, lane.run.points[lane.rows]
        if run.status is Status.DIVERGED and not lane.is_solo:
            # Its line would flail across the others for the rest of the race.
            points[shown_losses(run, lane.rows) > 20 * max(run.losses[0], objective.baseline)] = np.nan
        name = tr("now") if lane.is_solo else ""
        marks.append(
            view.model(partial(objective.predict, points), lane.style, name=name, id=lane.id("model"))
        )
        if lane.previews and (view.has_curve or lane.is_solo):
            ends = lane.previews.points[:, -1]
            marks.append(view.model(partial(objective.predict, ends), lane.style, RATE, preview=True))
    if lanes[0].run.batch_size:
        marks.append(batch_rings(lanes[0].run, race.batches(steps), view))
    still = view.figure(partial(objective.predict, objective.minimum), tr("best"))
    if view.has_curve and not objective.kind.squared:
        squared = objective.regression.fit.predict(view.grid)
        still["data"].append(
            line_trace(view.grid, squared, replace(theme.GUIDE, width=2.5), tr("least squares"))
        )
    description = (
        tr("The points, the best fit, and the model at this step.")
        if race.is_solo
        else tr("The points, the best fit, and each runner's model.")
    )
    return Panel(view.title(), still, marks, description)
