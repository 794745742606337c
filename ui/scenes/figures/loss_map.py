"""A regression's loss as a landscape over the parameters: a parabola, a contour map, or a surface in 3D."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ... import theme
from ...engine import Array, Objective, contours
from ...player import Figure
from ...theme import Style
from ...translation import tr
from .basics import Trace, axis, dots_trace, figure, line_trace
from .surface_map import SurfaceMap

# Past this ratio of curvatures, equal scales on the two axes would shrink the path to a speck.
MOST_STRETCH = 2000


class LossMap(SurfaceMap):
    """Drawn in the coordinates that descent moves in, so that standardising visibly rounds the valley.

    The window depends on neither the rate nor a start inside it, so it holds still while they are tried.
    `close` frames just the way from the usual start to the minimum, which parts several paths.
    """

    def __init__(
        self,
        objective: Objective,
        names: Sequence[str],
        start: Array,
        pair: Sequence[int] = (),
        in_3d: bool = False,
        close: bool = False,
    ) -> None:
        self.objective = self.surface = objective
        self.names, self.start = names, start
        self.free = np.flatnonzero(objective.free).tolist()
        is_pair = len(set(pair) & set(self.free)) == 2
        self.axes = list(pair) if is_pair and len(self.free) > 2 else self.free[:2][::-1]
        self.in_3d = in_3d and len(self.axes) == 2
        self.lowest = objective.minimum[self.axes]
        self.equal_scales, self.centre, self.reach = self._window(close)
        corners = (
            self.centre + self.reach * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])[:, : len(self.axes)]
        )
        self.top = float(self.heights(corners).max()) or 1.0

    def heights(self, places: Array) -> Array:
        """The loss above the minimum at these places on the map."""
        return contours.heights(self.objective, contours.on_slice(self.objective, self.axes, places))

    def losses(self, places: Array) -> Array:
        return self.objective.minimum_loss + self.heights(places)

    def _still(self) -> tuple[str, Figure]:
        if len(self.axes) == 1:
            title, still = tr("Loss over {name}", name=self.names[self.axes[0]]), self._curve()
        else:
            title = tr("Loss surface") if len(self.free) == 2 else tr("A slice, the rest at their best")
            height = self._loss_axis(below=0.02)
            still = self._surface(self.lowest[None], height) if self.in_3d else self._contours()
        if contours.is_sampled(self.objective):
            title = tr("{title} (from a sample)", title=title)
        return title, still

    def _window(self, close: bool) -> tuple[bool, Array, Array]:
        objective = self.objective
        triangle = objective.bowl.triangle[:, self.axes]
        usual = objective.from_user(objective.start)[self.axes] - self.lowest
        # How far each parameter alone must move to shift the predictions as much as the usual start does.
        # An outlier that the loss forgives must not set the scale.
        spread = min(objective.regression.y_summary[1], 2 * objective.spread) * objective.n**0.5
        shift = max(float(np.linalg.norm(triangle @ usual)), spread) or objective.n**0.5
        alone = shift / np.linalg.norm(triangle, axis=0)
        equal = len(self.axes) == 2 and bool(np.linalg.cond(triangle) ** 2 < MOST_STRETCH)
        reach = (
            np.full(2, max(np.linalg.norm(usual), alone.min())) if equal else np.maximum(np.abs(usual), alone)
        )
        reach = np.maximum((0.78 if close else 1.2) * reach, 1e-12 * np.abs(self.lowest))
        centre = self.lowest + (0.3 * usual if close else 0)
        needed = np.abs(self.start[self.axes] - centre)
        return equal, centre, reach * max(1.0, 1.02 * float((needed / reach).max()))

    def _loss_axis(self, below: float) -> dict[str, Any]:
        least = self.objective.minimum_loss
        return axis(self.objective.kind.formula, (least - below * self.top, least + self.top))

    def _curve(self) -> Figure:
        grid = np.linspace(*self.spans[0], 81)
        traces = [
            line_trace(grid, self.losses(grid[:, None]), replace(theme.DATA, width=3)),
            dots_trace(self.lowest, self.objective.minimum_loss, theme.BEST, tr("minimum")),
        ]
        return figure(traces, self._axes()[0], self._loss_axis(below=0.1))

    def _contours(self) -> Figure:
        steps = (np.arange(10, 0, -1) / 10) ** 1.6
        levels = self.top * steps ** (2 if self.objective.kind.squared else 1.2)
        outline = Style(theme.LOSS_LINE, width=1)
        traces: list[Trace] = [
            line_trace(curve[:, 0], curve[:, 1], outline, fill="toself", fillcolor=theme.LOSS_FILL)
            for curve in contours.level_curves(self.objective, self.axes, levels)
        ]
        traces.append(dots_trace(self.lowest[0], self.lowest[1], theme.BEST, tr("minimum")))
        across, up = (flat | {"showgrid": False} for flat in self._axes())
        return figure(traces, across, up | {"scaleanchor": "x"} if self.equal_scales else up)
