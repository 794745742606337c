"""A map of anything that descent walks on, and the paths across it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import theme
from ...engine import Array, Surface
from ...player import Event, Figure, Mark, Panel, Varying, dots, line
from ...theme import Style
from ...translation import tr
from .basics import Span, axis, dots_trace, figure_3d, surface_trace


class SurfaceMap(ABC):
    """A place has one coordinate for each parameter in `axes`. The map runs `reach` around `centre`."""

    surface: Surface
    names: Sequence[str]
    start: Array
    axes: list[int]
    in_3d: bool
    centre: Array
    reach: Array

    @abstractmethod
    def losses(self, places: Array) -> Array:
        """The heights at which these places are drawn."""

    @abstractmethod
    def _still(self) -> tuple[str, Figure]:
        """The title and the figure."""

    @property
    def spans(self) -> list[Span]:
        return list(zip(self.centre - self.reach, self.centre + self.reach, strict=True))

    def contains(self, points: Array) -> Any:
        return (np.abs(points[..., self.axes] - self.centre) <= self.reach).all(axis=-1)

    def panel(self, marks: Sequence[Mark], weight: float = 1) -> Panel:
        """A click on it is a "start" event."""
        description = tr("The loss over the parameters, and the path that descent takes towards its minimum.")
        return Panel(*self._still(), marks, description, weight, click="" if self.in_3d else "start")

    def trail(
        self,
        points: Array,
        style: Style,
        by: tuple[str, ...] = (),
        upto: ArrayLike | Varying | None = None,
        **more: Any,
    ) -> Mark:
        """The path through these points, which have one more leading axis for each dial in `by`."""
        x, y, *z = (Varying(values, by) for values in self.place(points))
        return line(x, y, style, z[0] if z else None, upto, **more)

    def walker(self, points: Array, style: Style, by: tuple[str, ...] = ("frame",), **more: Any) -> Mark:
        x, y, *z = (Varying(values, by) for values in self.place(points))
        return dots(x, y, style, z[0] if z else None, **more)

    def start_at(self, click: Event) -> list[float]:
        """The start that a click asks for, in the user's units."""
        point = self.start.copy()
        digits = 2 - np.floor(np.log10(self.reach)).astype(int)
        for index, value, places in zip(self.axes, (click.x, click.y), digits, strict=False):
            point[index] = round(value, int(places))
        start: list[float] = self.surface.to_user(point).tolist()
        return start

    def place(self, points: Array) -> list[Array]:
        """Where points are drawn: an array for each axis of the figure."""
        places = points[..., self.axes]
        columns = list(np.moveaxis(places, -1, 0))
        if len(self.axes) == 2 and not self.in_3d:
            return columns
        with np.errstate(all="ignore"):
            heights = self.losses(places)
        # Plotly smears a line to a far point across a 3D scene.
        is_near = (np.abs(places - self.centre) <= 3 * self.reach).all(axis=-1)
        return [*columns, np.where(is_near, heights, np.nan) if self.in_3d else heights]

    def _axes(self) -> list[dict[str, Any]]:
        return [axis(self.names[index], limits) for index, limits in zip(self.axes, self.spans, strict=True)]

    def _surface(self, minima: Array, height_axis: dict[str, Any], count: int = 41) -> Figure:
        across, up = (np.linspace(*limits, count) for limits in self.spans)
        losses = self.losses(np.stack(np.meshgrid(across, up), axis=-1))
        rings = {"z": {"show": True, "color": "#ffffff", "highlight": False}}
        traces = [surface_trace(across, up, losses, contours=rings)]
        if len(minima):
            lowest = dots_trace(minima[:, 0], minima[:, 1], replace(theme.BEST, size=6), tr("minimum"))
            traces.append(lowest | {"type": "scatter3d", "z": self.losses(minima), "hoverinfo": "skip"})
        first, second = self._axes()
        return figure_3d(traces, first, second, height_axis)
