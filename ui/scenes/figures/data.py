"""The data with a model drawn on it: a curve over one column, or predicted against actual over several."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import theme
from ...data.dataset import Dataset, short_name
from ...engine import Array, TimeAxis
from ...player import Figure, Mark, Varying, dots, line
from ...theme import Style
from ...translation import tr
from .basics import Span, Trace, axis, dots_trace, figure, line_trace, span

Predict = Callable[[Array], Array]

MOST_POINTS = 1000
MOST_MOVING_POINTS = 60


def column_axis(name: str, limits: Span, time: TimeAxis | None, narrow: bool = False) -> dict[str, Any]:
    """Dates are written on an axis of plain numbers, so that lines and marks need not know about them."""
    title = short_name(name, 28 if narrow else 38)
    if time is None:
        return axis(title, limits)
    places, labels = time.ticks(*limits, most=3 if narrow else 5)
    labels = [label.replace(" ", "<br>") for label in labels]
    title = title if narrow else tr(time.describe(title))
    return axis(title, limits, tickvals=places, ticktext=labels, zeroline=False)


def sample_rows(n: int, most: int) -> NDArray[np.intp]:
    return np.arange(n) if n <= most else np.sort(np.random.default_rng(0).choice(n, most, replace=False))


class DataView:
    """`rows` are the rows drawn. Unless given, they are all of them, or a fixed sample of a large table.

    The axes frame `framing` if it is given, so that they hold still while points are dragged.
    """

    def __init__(
        self,
        dataset: Dataset,
        degree: int,
        include_y: Sequence[float] = (),
        most: int = 0,
        framing: Dataset | None = None,
        include_x: Sequence[float] = (),
        rows: NDArray[np.intp] | None = None,
    ) -> None:
        self.dataset = dataset
        self.has_curve = dataset.x.ndim == 1
        n = len(dataset.y)
        most = most or (MOST_POINTS if self.has_curve else MOST_MOVING_POINTS)
        self.rows = sample_rows(n, most) if rows is None else rows
        self.x, self.y = dataset.x[self.rows], dataset.y[self.rows]
        framing = framing or dataset
        self.y_span = span([framing.y.min(), framing.y.max()], include_y, pad=0.15)
        self.x_span = span([framing.x.min(), framing.x.max()], include_x) if self.has_curve else self.y_span
        self.grid = np.linspace(*self.x_span, 2 if degree == 1 else min(24 + 8 * degree, 96))
        self.point_style = replace(theme.DATA, size=9 if n <= 60 else 6 if n <= 500 else 4)

    def title(self) -> str:
        n = len(self.dataset.y)
        if len(self.rows) < n:
            return tr("A sample of {shown} of the {n} points", shown=f"{len(self.rows):,}", n=f"{n:,}")
        return tr("Data") if self.has_curve else tr("Predicted against actual")

    def axes(self) -> tuple[dict[str, Any], dict[str, Any]]:
        dataset = self.dataset
        if self.has_curve:
            x_axis = column_axis(dataset.x_names[0], self.x_span, dataset.x_times.get(0))
            return x_axis, column_axis(dataset.y_name, self.y_span, dataset.y_time)
        actual = column_axis(dataset.y_name, self.x_span, dataset.y_time)
        return actual, column_axis(tr("predicted"), self.y_span, dataset.y_time)

    def figure(self, best: Predict | None = None, name: str = "") -> Figure:
        """The still figure: the points and, if given, the best fit."""
        traces: list[Trace] = []
        if self.has_curve:
            traces.append(dots_trace(self.x, self.y, self.point_style))
            if best:
                traces.append(line_trace(self.grid, best(self.grid), theme.BEST, name))
        else:
            traces.append(line_trace(self.x_span, self.x_span, theme.GUIDE))
            if best:
                traces.append(dots_trace(self.y, best(self.x), replace(theme.BEST, size=7), name))
        return figure(traces, *self.axes())

    def model(self, predict: Predict, style: Style, by: tuple[str, ...] = ("frame",), **more: Any) -> Mark:
        """A moving model. `predict` gives one row of predictions for each frame."""
        if self.has_curve:
            return line(self.grid, Varying(predict(self.grid), by), style, **more)
        return dots(self.y, Varying(predict(self.x), by), replace(style, size=7), **more)
