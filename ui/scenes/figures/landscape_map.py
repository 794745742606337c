"""A function f(x, y) as a contour map, or a surface in 3D."""

from typing import Any

import numpy as np

from ... import theme
from ...engine import Array, Landscape, format_number
from ...player import Figure
from ...translation import tr
from .basics import Trace, axis, dots_trace, figure
from .surface_map import SurfaceMap

LEVELS = 13
# Grid lines from −1 to 1 across the window, and a few beyond it to fill a panel of any shape.
_BEYOND = 1 + np.cumsum(0.04 * 1.3 ** np.arange(10))
_LINES = np.concatenate([-_BEYOND[::-1], np.linspace(-1, 1, 71), _BEYOND])


class LandscapeMap(SurfaceMap):
    """Heights are drawn evenly near the bottom and on a log scale far above it, or steep walls would hide the
    valley."""

    def __init__(self, landscape: Landscape, title: str, start: Array, in_3d: bool = False) -> None:
        self.landscape = self.surface = landscape
        self.title, self.start, self.in_3d = title, start, in_3d
        self.names, self.axes = landscape.variables, [0, 1]
        self.centre = (landscape.low + landscape.high) / 2
        reach = (landscape.high - landscape.low) / 2
        self.reach = reach * max(1.0, 1.05 * float((np.abs(start - self.centre) / reach).max()))
        self.grid = self.centre + self.reach * np.stack(np.meshgrid(_LINES, _LINES), axis=-1)
        above = landscape.excess(self.grid[self.contains(self.grid)])
        above = above[np.isfinite(above)]
        # A pole would otherwise take all the levels.
        lowest, highest = np.quantile(above, [0.005, 0.995]).tolist() if above.size else (0.0, 0.0)
        self.highest = highest if highest > 0 else 1.0
        self.knee = max(float(np.quantile(np.abs(above), 0.05)) if above.size else 0.0, 1e-6 * self.highest)
        self.top = float(self._compressed(self.highest))
        # Below 0 where the ground falls lower than the minimum at the window's edge.
        self.bottom = float(self._compressed(min(lowest, 0.0)))

    def losses(self, places: Array) -> Array:
        return self._compressed(self.landscape.excess(places))

    def _compressed(self, above: Array | float) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(np.arcsinh(above / self.knee))

    def _still(self) -> tuple[str, Figure]:
        if self.in_3d:
            return self.title, self._surface(self.landscape.minima, self._height_axis(), count=61)
        return self.title, self._contours()

    def _height_axis(self) -> dict[str, Any]:
        least = self.landscape.minimum_loss
        round_heights = self.knee * np.sinh(np.linspace(self.bottom, self.top, 5))
        labels = [
            round(least + above, 1 - int(np.floor(np.log10(abs(above) or self.knee))))
            for above in round_heights
        ]
        ticks = {
            "tickvals": self._compressed(np.array(labels) - least).tolist(),
            "ticktext": [format_number(label, 8) for label in labels],
        }
        return axis("f", (self.bottom - 0.03 * self.top, 1.05 * self.top), **ticks)

    def _contours(self) -> Figure:
        # Plotly paints higher levels over lower ones, so it is given depths: the tint builds up downhill.
        depths = (self.top - self.losses(self.grid)) / (self.top - self.bottom)
        traces: list[Trace] = [
            {
                "type": "contour",
                "x": self.grid[0, :, 0],
                "y": self.grid[:, 0, 1],
                "z": np.clip(depths, -1, 2).astype(np.float32),
                "contours": {"start": 0.5 / LEVELS, "end": 1 - 0.4 / LEVELS, "size": 1 / LEVELS},
                "colorscale": [[0, "rgba(0,0,0,0)"], [0.05, theme.LOSS_FILL], [1, theme.LOSS_FILL]],
                "line": {"color": theme.LOSS_LINE, "width": 1},
                "showscale": False,
                "hoverinfo": "skip",
            }
        ]
        if self.landscape.has_minimum:
            minima = self.landscape.minima
            traces.append(dots_trace(minima[:, 0], minima[:, 1], theme.BEST, tr("minimum")))
        across, up = (flat | {"showgrid": False} for flat in self._axes())
        is_squarish = 0.25 < self.reach[0] / self.reach[1] < 4
        return figure(traces, across, up | {"scaleanchor": "x"} if is_squarish else up)
