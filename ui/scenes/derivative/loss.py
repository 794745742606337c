"""View 4: the same secant and tangent, on the loss as a function of one coefficient."""

from dataclasses import replace
from functools import partial

import numpy as np

from ... import theme
from ...engine import LOSSES, Array, Message, calculus, format_number, plainest_notation
from ...player import Dial, Html, Panel, Scene, Varying, arrows, html, label, numbers, segments
from ...translation import tr
from ..figures.basics import axis, figure, line_trace, span
from ..figures.data import MOST_MOVING_POINTS, DataView
from .secant_marks import CURVE, Dials, point_marks, tangent_and_secants

_DIALS = Dials()


class LossScene:
    """`values` are the dial's stops as shown, and `changes` the same stops less the best value."""

    def __init__(self, cut: calculus.LossSlice, view: DataView, name: str, loss: str) -> None:
        self.cut, self.view, self.loss = cut, view, loss
        # Where only a coefficient's sixth digit would move, as with timestamps, the change is shown instead.
        self.in_full = abs(cut.best) < 1e4 * cut.reach
        self.name, self.best = (name, cut.best) if self.in_full else (f"Δ{name}", 0.0)
        self.across = (self.best - cut.reach, self.best + cut.reach)
        self.values, _ = calculus.with_stop(calculus.round_grid(*self.across, 60), self.best)
        self.changes = self.values - self.best
        self.slopes = calculus.without_noise(cut.slope_by_formula(self.changes))

    def place_of(self, value: float) -> float:
        return (value - self.best) / self.cut.reach

    def build(self, place: float, taped: Array | None) -> Scene:
        h = calculus.shrinking_steps(self.cut.reach / 2, decades=4)
        secants = calculus.Secants(lambda values: self.cut.loss(values - self.best), self.values, h)
        start = int(np.abs(self.changes - place * self.cut.reach).argmin())
        labels = [format_number(value, 7) for value in self.values]
        return Scene(
            [self._loss_panel(secants), self._data_panel(h)],
            frames=len(h),
            seconds=8,
            dials=[Dial("x", self.values, start, self.name, labels)],
            counter=html("h = <b>{h}</b>", h=numbers(h)),
            readouts=self._readouts(secants, taped),
            play_label=tr("Shrink h"),
            story="loss",
        )

    def _loss_panel(self, secants: calculus.Secants) -> Panel:
        across = span(self.across, pad=0.03)
        x = np.linspace(*across, 101)
        losses = self.cut.loss(x - self.best)
        bottom, top = limits = span(losses, pad=0.18)
        floor = bottom + 0.05 * (top - bottom)
        # Against the slope, and as long as the slope is steep: this is the step of gradient descent.
        stepped = self.values - 0.45 * self.cut.reach * self.slopes / np.abs(self.slopes).max()
        here, words = _DIALS.by_x(self.values), _DIALS.by_x([self._advice(slope) for slope in self.slopes])
        marks = [
            segments(here, floor, here, _DIALS.by_x(secants.heights), theme.GUIDE),
            *tangent_and_secants({tr("secant"): secants}, self.slopes, across, _DIALS),
            arrows(here, floor, _DIALS.by_x(stepped), floor, theme.YOURS, name=tr("step against the slope")),
            *point_marks(self.values, secants.heights, _DIALS),
            label(self.best, top, words, theme.YOURS, offset=(0, -14), id="advice"),
        ]
        title = tr("loss {formula}", formula=LOSSES[self.loss].formula)
        still = figure([line_trace(x, losses, CURVE)], axis(self.name, across), axis(title, limits))
        description = tr("The loss as a function of one coefficient, with a secant and the tangent.")
        return Panel(tr("Drag the point along the loss"), still, marks, description, 1.4, scrub={"x": "x"})

    def _advice(self, slope: float) -> str:
        if slope == 0:
            return tr("Slope 0: the least loss, and the best fit")
        if slope < 0:
            return tr("Negative slope: raise {name} to lower the loss", name=self.name)
        return tr("Positive slope: reduce {name} to lower the loss", name=self.name)

    def _data_panel(self, h: Array) -> Panel:
        view, cut = self.view, self.cut
        predict = partial(cut.predict, self.changes)
        marks = []
        if view.has_curve and len(view.y) <= MOST_MOVING_POINTS:
            predicted = _DIALS.by_x(predict(view.x))
            marks.append(segments(view.x, view.y, view.x, predicted, theme.RESIDUAL, id="residuals"))
        if view.has_curve and len(view.grid) == 2:
            nudged = partial(cut.predict, self.changes + h[:, None])
            style = replace(theme.SECANT, width=2)
            marks.append(view.model(nudged, style, ("frame", "x"), name=f"{self.name} + h"))
        marks.append(view.model(predict, theme.YOURS, ("x",), name=self.name, id="model"))
        if self.in_full and cut.regression.size <= 4:
            left, top = view.x_span[0], view.y_span[1]
            marks.append(label(left, top, self._equations(), theme.YOURS, offset=(8, -14)))
        description = tr("The data, and the model that this value of the coefficient gives.")
        return Panel(view.title(), view.figure(), marks, description)

    def _equations(self) -> Varying:
        data = self.cut.regression
        notation = plainest_notation(data.fit, data.x, data.y)
        changes = np.outer(self.changes, np.eye(data.size)[self.cut.index])
        return _DIALS.by_x(notation.write(notation.best + notation.from_powers(changes)))

    def _readouts(self, secants: calculus.Secants, taped: Array | None) -> list[Html]:
        by_formula = numbers(self.slopes, 8, ("x",))
        readouts = [
            html(Message("secant slope <b>{slope}</b>"), slope=numbers(secants.slopes, 6, ("frame", "x"))),
            html(Message("tangent slope by the formula <b>{slope}</b>"), slope=by_formula),
        ]
        if taped is not None:
            by_tape = numbers(calculus.without_noise(taped), 8, ("x",))
            readouts.append(html(Message("by TensorFlow's GradientTape <b>{slope}</b>"), slope=by_tape))
        return readouts
