"""View 3: a surface, its two slices with their tangents, and the gradient on the map below it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ... import theme
from ...engine import Array, Message, calculus, functions
from ...player import Dial, Html, Panel, Scene, Varying, arrows, dots, html, label, line, numbers, segments
from ...translation import tr
from ..figures.basics import Span, axis, dots_trace, figure, figure_3d, span, surface_trace
from .secant_marks import HANDLE, stop_labels

_BOTH = ("y", "x")
_SLICES = [replace(theme.series(0), width=3), replace(theme.series(5), width=3)]
_DOWNHILL = replace(theme.DATA, width=2.5)


class PartialScene:
    """Grids have a row for each y and a column for each x. Axis 0 is x, and axis 1 is y."""

    def __init__(
        self,
        f: functions.Function,
        shown: Span,
        point: Sequence[float],
        flat: Array | None,
        names: Sequence[str] = ("", ""),
    ) -> None:
        self.f, self.shown, self.flat = f, shown, flat
        stops = calculus.round_grid(*shown, 40)
        self.stops, self.starts = zip(*(calculus.with_stop(stops, value) for value in point), strict=True)
        self.labels = list(map(stop_labels, self.stops, self.starts, names))
        self.grid = np.meshgrid(*self.stops)
        self.z = f(*self.grid)
        self.found = [f.derivative(variable).slopes(*self.grid) for variable in f.variables]
        self.slopes = [
            calculus.without_noise(np.reshape([slope.value for slope in found], self.z.shape))
            for found in self.found
        ]
        self.along = np.linspace(*shown, 61)
        rows, columns = (calculus.sample_slices(f, index, self.along, self.along) for index in (0, 1))
        surface = np.where(np.isnan(columns.T), np.nan, rows)
        typical = calculus.height_range(surface, trim=bool(np.isnan(surface).any()))
        self.low, self.high = calculus.height_range(np.array([*typical, self.z[self.starts[::-1]]]))
        room = 10 * (self.high - self.low)
        self.surface = surface.clip(self.low - room, self.high + room)
        self.limits = span([self.low, self.high])
        self.slices = [
            Varying(calculus.sample_slices(f, index, self.along, self.stops[1 - index]), (_BOTH[index],))
            for index in (0, 1)
        ]
        self.point = [Varying(stops, (dial,)) for stops, dial in zip(self.stops, "xy", strict=True)]
        self.slope_texts = [numbers(slopes, by=_BOTH) for slopes in self.slopes]

    def build(self) -> Scene:
        dials = [self._dial(0), self._dial(1)]
        panels = [self._surface_panel(), self._slice_panel(0), self._slice_panel(1), self._map_panel()]
        return Scene(
            panels,
            frames=len(dials[0].tour),
            seconds=8,
            dials=dials,
            readouts=self._readouts(),
            details=self._reasons(),
            story="partial",
        )

    def _dial(self, index: int) -> Dial:
        """Play moves the point across and back along x, and then along y: one variable at a time."""
        stops, start = self.stops[index], self.starts[index]
        far = len(stops) // 5 if 2 * start > len(stops) else len(stops) - 1 - len(stops) // 5
        turns = [start, far, start, start, start] if index == 0 else [start, start, start, far, start]
        tour = np.interp(np.linspace(0, 4, 81), range(5), turns).round().astype(int).tolist()
        return Dial("xy"[index], stops, start, self.f.variables[index], self.labels[index], tour=tour)

    def _tangent(self, index: int) -> tuple[Varying, Varying]:
        """The ends of one slice's tangent: along its axis, and in height."""
        reach = 0.2 * (self.shown[1] - self.shown[0]) * np.array([-1, 1])
        with np.errstate(all="ignore"):
            heights = self.z[..., None] + self.slopes[index][..., None] * reach
        return Varying(self.stops[index][:, None] + reach, ("xy"[index],)), Varying(heights, _BOTH)

    def _surface_panel(self) -> Panel:
        marks = []
        for index, style in enumerate(_SLICES):
            curve = (self.along, self.slices[index], style)
            tangent = (*self._tangent(index), replace(theme.TANGENT, width=4))
            # Both lie in the slice's upright plane, where the other variable is held.
            for moving, z, look in (curve, tangent):
                stops = self.stops[1 - index][:, None].repeat(np.shape(z.values)[-1], axis=1)
                held = Varying(stops, (_BOTH[index],))
                marks.append(line(held, moving, look, z=z) if index else line(moving, held, look, z=z))
        marks.append(dots(self.point[0], self.point[1], theme.TANGENT, z=Varying(self.z, _BOTH)))
        shading = {"cmin": self.low, "cmax": self.high, "opacity": 0.6}
        trace = surface_trace(self.along, self.along, self.surface, **shading)
        x_axis, y_axis = (axis(variable, self.shown) for variable in self.f.variables)
        still = figure_3d([trace], x_axis, y_axis, axis(self.f.name, self.limits))
        return Panel(tr("The surface, cut both ways"), still, marks, weight=1.1)

    def _slice_panel(self, index: int) -> Panel:
        variable, style = self.f.variables[index], _SLICES[index]
        symbol = f"∂{self.f.name}/∂{variable}"
        slopes = Varying(f"{symbol} = " + np.asarray(self.slope_texts[index].values), _BOTH)
        limits = (self.limits[0], self.high + 0.22 * (self.high - self.low))  # with room for the label
        marks = [
            line(self.along, self.slices[index], style),
            line(*self._tangent(index), theme.TANGENT),
            dots(self.point[index], Varying(self.z, _BOTH), theme.TANGENT),
            label(np.mean(self.shown), limits[1], slopes, style, offset=(0, -14), id=f"slope-{index}"),
        ]
        margin = {"l": 36, "r": 8, "t": 8, "b": 48}
        still = figure([], axis(variable, self.shown), axis("", limits), margin=margin)
        description = tr("One cut through the surface: a curve, with a tangent and a slope.")
        title = tr("Only {x} moves", x=variable)
        return Panel(title, still, marks, description, weight=0.68, scrub={"x": "xy"[index]})

    def _arrow_scale(self) -> Array:
        """A typical arrow is a fifth of the map, and none is over a third; the direction is always true."""
        (start, stop), here = self.shown, self.starts[::-1]
        lengths = np.hypot(*self.slopes)
        steep = lengths[lengths > 0]
        with np.errstate(all="ignore"):
            scale = (stop - start) * np.minimum(0.2 / (np.median(steep) if steep.size else 1), 0.33 / lengths)
            # All shrink alike, until those at the chosen point end inside the map.
            fits = [
                0.9 * min(place[here] - start, stop - place[here]) / abs(scale[here] * slopes[here])
                for place, slopes in zip(self.grid, self.slopes, strict=True)
            ]
        return np.asarray(scale * np.nanmin([1, *fits]))

    def _map_panel(self) -> Panel:
        (start, stop), (x, y), scale = self.shown, self.point, self._arrow_scale()
        step_x, step_y = (scale * slopes for slopes in self.slopes)
        grid_x, grid_y = self.grid
        up = Varying(grid_x + step_x, _BOTH), Varying(grid_y + step_y, _BOTH)
        down = Varying(grid_x - step_x, _BOTH), Varying(grid_y - step_y, _BOTH)
        marks = [
            segments(start, y, stop, y, replace(_SLICES[0], width=1.5)),
            segments(x, start, x, stop, replace(_SLICES[1], width=1.5)),
            arrows(x, y, *down, _DOWNHILL, name=tr("downhill")),
            arrows(x, y, *up, replace(theme.TANGENT, width=4), name=tr("gradient"), id="gradient"),
            dots(x, y, theme.TANGENT, id="point"),
            dots(x, y, HANDLE),
        ]
        levels = {"start": self.low, "end": self.high, "size": (self.high - self.low) / 20}
        contour = {
            "type": "contour",
            "x": self.along,
            "y": self.along,
            "z": self.surface,
            "contours": {**levels, "coloring": "heatmap"},
            "colorscale": theme.LOSS_SCALE,
            "line": {"color": theme.LOSS_LINE, "width": 1},
            "showscale": False,
            "hoverinfo": "skip",
        }
        traces = [contour]
        if self.flat is not None:
            traces.append(dots_trace(self.flat[0], self.flat[1], replace(theme.DATA, symbol="x")))
        x_axis, y_axis = (
            axis(name, self.shown, constrain="domain", showgrid=False, ticks="") for name in self.f.variables
        )
        # Only on equal scales does the gradient cross the level lines at a right angle.
        still = figure(traces, x_axis, y_axis | {"scaleanchor": "x"})
        description = tr("The surface from above, with its level lines and the gradient at the point.")
        return Panel(tr("Drag the point"), still, marks, description, 1.1, scrub={"x": "x", "y": "y"})

    def _readouts(self) -> list[Html]:
        name, (x, y), (along_x, along_y) = self.f.name, self.f.variables, self.slope_texts
        at_x, at_y = Varying(self.labels[0], ("x",)), Varying(self.labels[1], ("y",))
        height = numbers(self.z, 5, _BOTH)
        gradient = Message("gradient = (∂{f}/∂{x}, ∂{f}/∂{y}) = <b>({along_x}, {along_y})</b>")
        return [
            html("{name}({x}, {y}) = <b>{z}</b>", name=name, x=at_x, y=at_y, z=height),
            html(gradient, f=name, x=x, y=y, along_x=along_x, along_y=along_y),
        ]

    def _reasons(self) -> Html:
        reasons = (
            calculus.why_no_derivative(x) or calculus.why_no_derivative(y)
            for x, y in zip(*self.found, strict=True)
        )
        texts = np.array([tr(reason) if reason else "" for reason in reasons], dtype=object)
        return html("<b>{reason}</b>", reason=Varying(texts.reshape(self.z.shape), _BOTH))
