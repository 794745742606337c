"""The linked panels of a race."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from core import Objective, Run, Status
from core.common.arrays import Array
from ui import theme
from ui.figures.basics import axis, figure, line_trace, span
from ui.figures.data import DataView
from ui.figures.runs import Steps, batch_rings, last_measured, shown_losses
from ui.figures.surface_map import SurfaceMap
from ui.player import Mark, Panel, Varying, dots, line, thin
from ui.previews import Previews
from ui.theme import Style
from ui.translation import tr

from .race import Race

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

    @property
    def upto(self) -> Varying:
        return Varying(np.searchsorted(self.path, self.rows))

    @property
    def thread(self) -> Style:
        return replace(self.style, width=self.style.width * 0.8)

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
    path = np.union1d(thin(race.plan.steps + 1, MOST_PATH_POINTS), steps)
    made = [
        Lane(
            index,
            run,
            replace(theme.series(index), opacity=1 if explained in (None, index) else 0.4),
            np.minimum(steps, run.updates),
            np.append(path[path < run.updates], run.updates),
            previews[index],
        )
        for index, run in enumerate(race.runs)
    ]
    return sorted(made, key=lambda lane: (lane.index == explained, lane.run.status is not Status.DIVERGED))


def map_panel(lanes: Sequence[Lane], surface_map: SurfaceMap, weight: float) -> Panel:
    lines: list[Mark] = []
    heads: list[Mark] = []
    for lane in lanes:
        points = lane.run.points[lane.path]
        in_view = surface_map.contains(points)
        if lane.run.status is Status.DIVERGED:
            points = _until_gone(points, surface_map)
        lines.append(surface_map.trail(points, lane.thread, upto=lane.upto, id=f"path{lane.index}"))
        heads.append(surface_map.walker(lane.run.points[lane.rows], lane.style, id=f"walker{lane.index}"))
        if surface_map.solid:
            continue
        faint, whole = lane.ghost()
        lines.append(surface_map.trail(points, faint, upto=whole, jumps=True, id="ghost"))
        heads += lane.cross(in_view, *surface_map.place(points))
        if lane.previews:
            ahead = _until_gone(lane.previews.points, surface_map)
            lines.append(surface_map.trail(ahead, lane.thread, RATE, preview=True))
            heads.append(surface_map.walker(lane.previews.points[:, -1], lane.style, RATE, preview=True))
    return surface_map.panel([*lines, *heads], weight)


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

    lines: list[Mark] = []
    heads: list[Mark] = []
    for lane in lanes:
        known = last_measured(lane.run, lane.path)
        height = heights(lane.run.points[known], lane.run.losses[known])
        faint, whole = lane.ghost()
        lines.append(line(lane.path, height, lane.thread, upto=lane.upto, id=f"distance{lane.index}"))
        lines.append(line(lane.path, height, faint, upto=whole, jumps=True, id="ghost"))
        now = height[np.searchsorted(lane.path, lane.rows)]
        heads.append(dots(Varying(lane.rows), Varying(now), replace(lane.style, size=9)))
        heads += lane.cross((bottom < height) & (height < top), lane.path.astype(float), height)
        if previews := lane.previews:
            ahead = Varying(heights(previews.points, previews.losses), RATE)
            lines.append(line(Varying(previews.steps, RATE), ahead, lane.thread, preview=True))
    still = figure(guides, axis(tr("step"), across), up)
    return Panel(title, still, [*lines, *heads], tr("How far each runner is from the minimum at each step."))


def data_panel(objective: Objective, lanes: Sequence[Lane], view: DataView, steps: Steps) -> Panel:
    marks = []
    for lane in lanes:
        points = lane.run.points[lane.rows]
        if lane.run.status is Status.DIVERGED:
            # Its line would flail across the others for the rest of the race.
            points[shown_losses(lane.run, lane.rows) > 20 * max(lane.run.losses[0], objective.baseline)] = (
                np.nan
            )
        marks.append(view.model(partial(objective.predict, points), lane.style, id=f"model{lane.index}"))
        if lane.previews and view.has_curve:
            ends = lane.previews.points[:, -1]
            marks.append(view.model(partial(objective.predict, ends), lane.style, RATE, preview=True))
    if lanes[0].run.batch_size:
        marks.append(batch_rings(lanes[0].run, steps, view))
    still = view.figure(partial(objective.predict, objective.minimum), tr("best"))
    return Panel(view.title(), still, marks, tr("The points, the best fit, and each runner's model."))
