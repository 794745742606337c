"""View 1: the secant closes in on the tangent, the curve straightens, and the slopes trace out f′."""

from dataclasses import replace

import numpy as np

from ... import theme
from ...engine import Message, calculus, format_number, functions
from ...player import Dial, Html, Panel, Scene, dots, html, join, label, line, numbers, segments
from ...translation import tr
from ..figures.basics import Span, axis, figure, line_trace, span
from .secant_marks import CURVE, LEGS, Dials, point_marks, secant_style, stop_labels, tangent_and_secants

SIGNS = {"left": [-1], "right": [1], "both": [-1, 1]}
_WEIGHTS = {"curve": 1.9, "zoom": 1, "slopes": 1.4}
# The zoomed panel's x, in units of h.
_WINDOW = np.linspace(-1.25, 1.25, 21)


class SecantScene:
    """With `sweep_step`, Play moves x and h is a dial that starts there; without, Play shrinks h."""

    def __init__(
        self,
        f: functions.Function,
        shown: Span,
        point: float,
        side: str,
        sweep_step: float | None,
        name: str = "",
    ) -> None:
        self.f, self.sweeps = f, sweep_step is not None
        (self.variable,) = f.variables
        self.dials = Dials(h="h", x="frame") if self.sweeps else Dials()
        self.scrub = {} if self.sweeps else {"x": "x"}
        self.x, self.x_start = calculus.with_stop(calculus.round_grid(*shown, 60), point)
        self.x_texts = stop_labels(self.x, self.x_start, name)
        self.h = calculus.shrinking_steps((shown[1] - shown[0]) / 4)
        self.h_start = int(np.abs(np.log(self.h / (sweep_step or 1))).argmin())
        self.across = span(shown, pad=0.04)
        self.curve = calculus.sample_curve(f, *self.across, point=point)
        self.slope_curve = calculus.sample_curve(f.derivative(), *self.across, point=point)
        self.found = f.derivative().slopes(self.x)
        self.slopes = calculus.without_noise(np.array([slope.value for slope in self.found]))
        self.sides = [calculus.Secants(f, self.x, sign * self.h) for sign in SIGNS[side]]
        self.y = self.sides[0].heights
        self.y_span = span([self.curve.low, self.curve.high], pad=0.12)
        self.vertical = np.array([slope.shape is functions.Shape.VERTICAL for slope in self.found])

    def build(self) -> Scene:
        x_texts, h_texts = self.x_texts, [format_number(value, 8) for value in self.h]
        if self.sweeps:
            dial = Dial("h", self.h, self.h_start, "h", h_texts)
            counter = html("{name} = <b>{x}</b>", name=self.variable, x=self.dials.by_x(x_texts))
        else:
            dial = Dial("x", self.x, self.x_start, self.variable, x_texts)
            counter = html("h = <b>{h}</b>", h=self.dials.by_h(h_texts))
        return Scene(
            [self._curve_panel(), self._zoom_panel(), self._slope_panel()],
            frames=len(self.x if self.sweeps else self.h),
            seconds=8,
            # Gliding over a break would draw secants that do not exist.
            glide=not np.isnan(self.slope_curve.y).any() and not np.isnan(self.slopes).any(),
            dials=[dial],
            counter=counter,
            readouts=[self._secant_readout(), self._tangent_readout()],
            details=self._table(),
            play_label=tr("Sweep {x}", x=self.variable) if self.sweeps else tr("Shrink h"),
            story=f"secant {self.sweeps and x_texts[self.x_start]} {self.f.latex}",
            start_frame=self.x_start if self.sweeps else 0,
        )

    def _curve_panel(self) -> Panel:
        dials, (bottom, top) = self.dials, self.y_span
        here, upright = dials.by_x(self.x), dials.by_x(np.where(self.vertical, self.x, np.nan))
        names = [tr("secant")] if len(self.sides) == 1 else [tr("from the left"), tr("from the right")]
        marks = [
            segments(here, bottom, here, top, replace(theme.GUIDE, opacity=0.6)),
            segments(upright, bottom, upright, top, theme.TANGENT),
            *tangent_and_secants(dict(zip(names, self.sides, strict=True)), self.slopes, self.across, dials),
            *point_marks(self.x, self.y, dials),
        ]
        trace = line_trace(self.curve.x, self.curve.y, CURVE)
        y_title = f"{self.f.name}({self.variable})"
        still = figure([trace], axis(self.variable, self.across), axis(y_title, self.y_span))
        title = tr("The curve") if self.sweeps else tr("Drag the point along the curve")
        description = tr(
            "The curve, a secant through two of its points with its rise and run, and the tangent."
        )
        return Panel(title, still, marks, description, _WEIGHTS["curve"], scrub=self.scrub)

    def _zoom_panel(self) -> Panel:
        """The axes count in h and in reach × h, so they hold still while the view closes in."""
        dials, h, edge = self.dials, self.h[:, None, None], _WINDOW[-1]
        with np.errstate(all="ignore"):
            near = (calculus.sample_windows(self.f, self.x[:, None] + h * _WINDOW) - self.y[:, None]) / h
        width, height = np.ptp(self.across), np.ptp(self.y_span)
        steep = np.abs(self.slopes[np.isfinite(self.slopes)])
        reach = edge * height / width * _WEIGHTS["curve"] / _WEIGHTS["zoom"]
        reach = max(reach, 1.2 * float(np.percentile(steep, 70)) if steep.size else 0)
        reach = float(np.fmax(reach, 1.2 * abs(self.slopes[self.x_start])))
        centre, upright = dials.by_x(0 * self.y), dials.by_x(np.where(self.vertical, 0, np.nan))
        tangent = dials.by_x(np.outer(self.slopes / reach, [-edge, edge]))
        marks = [
            line(_WINDOW, dials.by_both(near / reach), replace(CURVE, width=7, opacity=0.7), id="zoomed"),
            line([-edge, edge], tangent, theme.TANGENT, id="zoomed-tangent"),
            segments(upright, -1, upright, 1, theme.TANGENT),
        ]
        for secants in self.sides:
            sign, style = secants.side, secant_style(secants)
            slopes = secants.slopes / reach
            rise = dials.by_both(sign * slopes)
            marks += [
                segments(0, centre, sign, centre, LEGS),
                segments(sign, centre, sign, rise, LEGS),
                line([-edge, edge], dials.by_both(slopes[..., None] * [-edge, edge]), style),
                dots(sign, rise, style),
                label(sign / 2, centre, "h", LEGS, offset=(0, -12)),
            ]
        times = dials.by_h([f"×{format_number(width / (2 * edge * step), 2)}" for step in self.h])
        marks += [dots(0, centre, theme.TANGENT), label(-edge, 1, times, theme.DATA, offset=(6, -12))]
        names = [f"{self.variable} − h", self.variable, f"{self.variable} + h"]
        still = figure(
            [],
            axis(" ", (-edge, edge), tickvals=[-1, 0, 1], ticktext=names, zeroline=False, fixedrange=True),
            axis("", (-1, 1), showticklabels=False, showgrid=False, zeroline=False, fixedrange=True),
            margin={"l": 8, "r": 8, "t": 8, "b": 48},
            plot_bgcolor=theme.LOSS_FILL,
        )
        description = tr("The curve near the point, magnified more as h shrinks.")
        return Panel(tr("Zoomed in on the point"), still, marks, description, _WEIGHTS["zoom"])

    def _slope_panel(self) -> Panel:
        dials, curve = self.dials, self.slope_curve
        marks = []
        for secants in self.sides:
            style, name = secant_style(secants), tr("secant") if secants is self.sides[-1] else ""
            marks += [
                dots(self.x, dials.by_h(secants.slopes), replace(style, size=3.5, opacity=0.8)),
                dots(dials.by_x(self.x), dials.by_both(secants.slopes), style, name=name),
            ]
        name = f"{self.f.derivative().name}({self.variable})"
        reached = dials.by_x(np.searchsorted(curve.x, self.x, side="right") - 1)
        marks += [
            line(curve.x, curve.y, theme.TANGENT, upto=reached, name=name, id="traced"),
            dots(dials.by_x(self.x), dials.by_x(self.slopes), theme.TANGENT),
        ]
        ahead = [] if self.sweeps else [line_trace(curve.x, curve.y, replace(theme.TANGENT, opacity=0.25))]
        limits = span([curve.low, curve.high, 0], pad=0.2)
        still = figure(ahead, axis(self.variable, self.across), axis(tr("slope"), limits))
        description = tr("The tangent's slope and the secant's slope at each point.")
        title = tr("The slope at each {x}", x=self.variable)
        return Panel(title, still, marks, description, _WEIGHTS["slopes"], scrub=self.scrub)

    def _secant_readout(self) -> Html:
        by = (self.dials.h, self.dials.x)
        slopes = [numbers(secants.slopes, 5, by) for secants in self.sides]
        if len(slopes) == 2:
            words = Message("secant slope: <b>{left}</b> from the left, <b>{right}</b> from the right")
            return html(words, left=slopes[0], right=slopes[1])
        (secants,) = self.sides
        return html(
            Message("secant slope = rise ÷ run = {rise} ÷ {run} = <b>{slope}</b>"),
            rise=numbers(secants.rises, 5, by),
            run=numbers(secants.h[:, 0], by=by[:1]),
            slope=slopes[0],
        )

    def _tangent_readout(self) -> Html:
        reasons = [calculus.why_no_derivative(slope) for slope in self.found]
        name = self.f.derivative().name
        words = [
            tr(reason) if reason else tr("tangent slope {name}({x}) = ", name=name, x=x)
            for reason, x in zip(reasons, self.x_texts, strict=True)
        ]
        values = ["" if np.isnan(slope) else format_number(slope, 5) for slope in self.slopes]
        return html("{words}<b>{value}</b>", words=self.dials.by_x(words), value=self.dials.by_x(values))

    def _table(self) -> Html:
        """The secant's slope and its error at the current x, for h ten times smaller in each column."""
        steps = self.h[-1] * np.array([1000, 100, 10, 1, 0.1])
        rows = [join(["h", *map(format_number, steps)], "th")]
        by_x = (self.dials.x,)
        for drawn in self.sides:
            secants = calculus.Secants(self.f, self.x, drawn.side * steps)
            title = tr("slope from the right") if drawn.side > 0 else tr("slope from the left")
            slopes = [numbers(row, 7, by_x) for row in secants.slopes]
            errors = [numbers(row, 3, by_x) for row in secants.errors(self.slopes)]
            rows += [join([title, *slopes], "td"), join([tr("error"), *errors], "td")]
        settles = tr(
            "The secant cuts the curve at two points, h apart. As h shrinks it settles on the tangent, "
            "and the tangent's slope is the derivative."
        )
        fails = tr(
            "The secant cuts the curve at two points, h apart. A derivative needs its slope to settle on one "
            "number from both sides as h shrinks."
        )
        lesson = self.dials.by_x([fails if np.isnan(slope) else settles for slope in self.slopes])
        markup = "<p class=dl-detail>{words}</p><table>{rows}</table>"
        return html(markup, words=lesson, rows=join(rows, "tr"))
