"""The loss as a landscape over the parameters: a parabola, a contour map, or a surface in 3D."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core import Objective, contours
from ui import theme
from ui.player import Event, Figure, Mark, Panel, Varying, dots, line
from ui.theme import Style
from ui.translation import tr

from .basics import Span, Trace, axis, dots_trace, figure, figure_3d, line_trace, surface_trace
from .data import Array

# Past this ratio of curvatures, equal scales on the two axes would shrink the path to a speck.
MOST_STRETCH = 2000


class LossMap:
    """Drawn in the coordinates that descent moves in, so that standardising visibly rounds the valley.

    The window depends on neither the rate nor a start inside it, so it holds still while they are tried.
    """

    def __init__(
        self,
        objective: Objective,
        names: Sequence[str],
        start: Array,
        pair: Sequence[int] = (),
        solid: bool = False,
    ) -> None:
        self.objective, self.names, self.start = objective, names, start
        self.free = np.flatnonzero(objective.free).tolist()
        is_pair = len(set(pair) & set(self.free)) == 2
        self.axes = list(pair) if is_pair and len(self.free) > 2 else self.free[:2][::-1]
        self.solid = solid and len(self.axes) == 2
        self.centre = objective.minimum[self.axes]
        self.equal_scales, self.reach = self._window()
        self.spans: list[Span] = list(zip(self.centre - self.reach, self.centre + self.reach, strict=True))
        corners = (
            self.centre + self.reach * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])[:, : len(self.axes)]
        )
        self.top = float(self.heights(corners).max()) or 1.0

    def heights(self, places: Array) -> Array:
        """The loss above the minimum at these places on the map."""
        return contours.heights(self.objective, contours.on_slice(self.objective, self.axes, places))

    def losses(self, places: Array) -> Array:
        return self.objective.minimum_loss + self.heights(places)

    def panel(self, marks: Sequence[Mark], weight: float = 1) -> Panel:
        """A click on it is a "start" event."""
        if len(self.axes) == 1:
            title, still = tr("Loss over {name}", name=self.names[self.axes[0]]), self._curve()
        else:
            title = tr("Loss surface") if len(self.free) == 2 else tr("A slice, the rest at their best")
            still = self._surface() if self.solid else self._contours()
        if contours.is_sampled(self.objective):
            title = tr("{title} (from a sample)", title=title)
        description = tr("The loss over the parameters, and the path that descent takes towards its minimum.")
        return Panel(title, still, marks, description, weight, click="" if self.solid else "start")

    def trail(
        self,
        points: Array,
        style: Style,
        by: tuple[str, ...] = (),
        upto: ArrayLike | Varying | None = None,
        **more: Any,
    ) -> Mark:
        """The path through these points, which have one more leading axis for each dial in `by`."""
        x, y, *z = (Varying(values, by) for values in self._place(points))
        return line(x, y, style, z[0] if z else None, upto, **more)

    def walker(self, points: Array, style: Style, by: tuple[str, ...] = ("frame",), **more: Any) -> Mark:
        x, y, *z = (Varying(values, by) for values in self._place(points))
        return dots(x, y, style, z[0] if z else None, **more)

    def start_at(self, click: Event) -> list[float]:
        """The start that a click asks for, in the user's units."""
        point = self.start.copy()
        digits = 2 - np.floor(np.log10(self.reach)).astype(int)
        for index, value, places in zip(self.axes, (click.x, click.y), digits, strict=False):
            point[index] = round(value, int(places))
        start: list[float] = self.objective.to_user(point).tolist()
        return start

    def _place(self, points: Array) -> list[Array]:
        places = points[..., self.axes]
        columns = list(np.moveaxis(places, -1, 0))
        if len(self.axes) == 2 and not self.solid:
            return columns
        with np.errstate(all="ignore"):
            return [*columns, self.losses(places)]

    def _window(self) -> tuple[bool, Array]:
        objective = self.objective
        root = objective.coordinates.root[:, self.axes]
        usual = objective.from_user(objective.start)[self.axes] - self.centre
        # How far each parameter alone must move to shift the predictions as much as the usual start does.
        spread = objective.regression.y_summary[1] * objective.n**0.5
        shift = max(float(np.linalg.norm(root @ usual)), spread) or objective.n**0.5
        alone = shift / np.linalg.norm(root, axis=0)
        equal = len(self.axes) == 2 and bool(np.linalg.cond(root) ** 2 < MOST_STRETCH)
        reach = (
            np.full(2, max(np.linalg.norm(usual), alone.min())) if equal else np.maximum(np.abs(usual), alone)
        )
        reach = np.maximum(1.2 * reach, 1e-12 * np.abs(self.centre))
        needed = np.abs(self.start[self.axes] - self.centre)
        return equal, reach * max(1.0, 1.02 * float((needed / reach).max()))

    def _axes(self) -> list[dict[str, Any]]:
        return [axis(self.names[index], limits) for index, limits in zip(self.axes, self.spans, strict=True)]

    def _loss_axis(self, below: float) -> dict[str, Any]:
        least = self.objective.minimum_loss
        return axis(self.objective.kind.formula, (least - below * self.top, least + self.top))

    def _curve(self) -> Figure:
        grid = np.linspace(*self.spans[0], 81)
        traces = [
            line_trace(grid, self.losses(grid[:, None]), replace(theme.DATA, width=3)),
            dots_trace(self.centre, self.objective.minimum_loss, theme.BEST, tr("minimum")),
        ]
        return figure(traces, self._axes()[0], self._loss_axis(below=0.1))

    def _contours(self) -> Figure:
        steps = (np.arange(12, 0, -1) / 12) ** 1.6
        levels = self.top * steps ** (2 if self.objective.kind.squared else 1.2)
        outline = Style(theme.LOSS_LINE, width=1)
        traces: list[Trace] = [
            line_trace(*curve.T, outline, fill="toself", fillcolor=theme.LOSS_FILL)
            for curve in contours.level_curves(self.objective, self.axes, levels)
        ]
        traces.append(dots_trace(*self.centre, theme.BEST, tr("minimum")))
        across, up = (flat | {"showgrid": False} for flat in self._axes())
        return figure(traces, across, up | {"scaleanchor": "x"} if self.equal_scales else up)

    def _surface(self) -> Figure:
        across, up = (np.linspace(*limits, 41) for limits in self.spans)
        losses = self.losses(np.stack(np.meshgrid(across, up), axis=-1))
        rings = {"z": {"show": True, "color": "#ffffff", "highlight": False}}
        lowest = dots_trace(*self.centre, replace(theme.BEST, size=6), tr("minimum"))
        traces = [
            surface_trace(across, up, losses, contours=rings),
            lowest | {"type": "scatter3d", "z": [self.objective.minimum_loss], "hoverinfo": "skip"},
        ]
        first, second = self._axes()
        return figure_3d(traces, first, second, self._loss_axis(below=0.02))
