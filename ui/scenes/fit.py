"""The data page's panels: a curve, a plane or predicted against actual, beside residuals or losses."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from .. import theme
from ..engine import Array, InputError, Message, clearest_notation, format_number
from ..player import Html, Panel, Scene, html
from ..theme import Style
from ..translation import tr
from .figures.basics import Trace, axis, dots_trace, figure, figure_3d, line_trace, span, surface_trace
from .figures.data import DataView, column_axis
from .figures.equations import fit_equation, r_squared
from .fit_model import Prediction, ShownFit, fit_of, prediction_of, shown_test_loss
from .setup import Setup

MOST_POINTS = 1500
MOST_SEGMENTS = 400
_PREDICTED = replace(theme.YOURS, symbol="diamond", size=14)


def scene(setup: Setup) -> Scene:
    model, prediction = fit_of(setup), None
    # The box itself says why its text cannot be used.
    with suppress(InputError):
        prediction = prediction_of(setup)
    dataset, fit = model.dataset, model.fit
    include_x, include_y = ([prediction.x[0]], [prediction.y]) if prediction else ([], [])
    view = DataView(dataset, fit.degree, include_y, MOST_POINTS, include_x=include_x)
    columns = len(dataset.x_names)
    main = (_curve if columns == 1 else _plane if columns == 2 else _against_actual)(model, view, prediction)
    side = _loss_by_degree(model) if len(model.trials) > 1 else _residuals(model, view)
    equation = html("<b>{text}</b>", text=fit_equation(clearest_notation(fit, dataset.x, dataset.y)))
    summary, details = html("{equation} · {r_squared}", equation=equation, r_squared=r_squared(fit)), Html()
    if len(fit.coefficients) > 4:
        summary = html(
            Message("<b>{count} coefficients</b> · {r_squared}"),
            count=len(fit.coefficients),
            r_squared=r_squared(fit),
        )
        details = equation
    return Scene([main, side], readouts=[summary], details=details)


def _groups(model: ShownFit, view: DataView, style: Style) -> list[tuple[np.ndarray, Style, str]]:
    """Which of the drawn points are which, each with its look and its name in the legend."""
    is_test = model.is_test[view.rows]
    if not model.trials:
        return [(~is_test, style, "")]
    test_style = replace(style, color=theme.TANGENT.color, symbol="circle-open", size=style.size + 1)
    return [(~is_test, style, tr("training")), (is_test, test_style, tr("test"))]


def _points(model: ShownFit, view: DataView, x: Array, y: Array, style: Style) -> list[Trace]:
    return [dots_trace(x[rows], y[rows], look, name) for rows, look, name in _groups(model, view, style)]


def _sticks(start: Array, end: Array) -> Array:
    """One coordinate of many separate segments, as a single broken line."""
    return np.column_stack([start, end, np.full(len(start), np.nan)]).ravel()


def _curve(model: ShownFit, view: DataView, prediction: Prediction | None) -> Panel:
    fitted = model.dataset.x[~model.is_test] if model.trials else model.dataset.x
    low, high = fitted.min(), fitted.max()
    steps = 2 if model.fit.degree == 1 else 200
    seen = np.linspace(low, high, steps)
    beyond = np.concatenate(
        [np.linspace(view.x_span[0], low, steps), [low], np.linspace(high, view.x_span[1], steps)]
    )
    # Far out, a high degree reaches heights that a browser cannot draw.
    limits = span(view.y_span, pad=100)
    beyond_y = model.fit.predict(beyond).clip(*limits)
    beyond_y[steps] = np.nan
    traces = [
        *_points(model, view, view.x, view.y, view.point_style),
        line_trace(seen, model.fit.predict(seen).clip(*limits), theme.BEST, tr("best fit")),
        line_trace(
            beyond,
            beyond_y,
            replace(theme.BEST, dash="dot", width=1.5),
            tr("extrapolated") if prediction and prediction.outside else "",
        ),
    ]
    if len(view.y) <= MOST_SEGMENTS / 4:
        sticks = _sticks(view.x, view.x), _sticks(view.y, model.fit.predict(view.x).clip(*limits))
        traces.insert(0, line_trace(*sticks, replace(theme.RESIDUAL, width=1.2)))
    if prediction:
        traces.append(dots_trace(prediction.x, prediction.y, _PREDICTED, tr("prediction")))
    return Panel(
        view.title(), figure(traces, *view.axes()), description=tr("The points and the best fit."), weight=1.7
    )


def _plane(model: ShownFit, view: DataView, prediction: Prediction | None) -> Panel:
    dataset = model.dataset
    asked = [[value] for value in prediction.x] if prediction else [[], []]
    spans = [span(x.min(), x.max(), also, pad=0.03) for x, also in zip(dataset.x.T, asked, strict=True)]
    corners = np.stack(np.meshgrid(*spans), axis=-1)
    heights = model.fit.predict(corners)
    flat = [[0, theme.BEST.color], [1, theme.BEST.color]]
    x, y = view.x[:MOST_SEGMENTS], view.y[:MOST_SEGMENTS]
    thread = replace(theme.RESIDUAL, width=3 if len(y) <= 60 else 1.5)
    sticks = line_trace(_sticks(x[:, 0], x[:, 0]), _sticks(x[:, 1], x[:, 1]), thread, tr("residual"))
    traces = [
        surface_trace(spans[0], spans[1], heights, colorscale=flat, opacity=0.4),
        _in_3d(sticks, _sticks(y, model.fit.predict(x))),
    ]
    for rows, look, name in _groups(model, view, replace(theme.DATA, size=view.point_style.size / 2)):
        traces.append(_in_3d(dots_trace(view.x[rows, 0], view.x[rows, 1], look, name), view.y[rows]))
    if prediction:
        mark = dots_trace(prediction.x[0], prediction.x[1], replace(_PREDICTED, size=7), tr("prediction"))
        traces.append(_in_3d(mark, np.array([prediction.y])))
    across, back = (column_axis(dataset.x_names[at], spans[at], dataset.x_times.get(at)) for at in (0, 1))
    up = column_axis(
        dataset.y_name, span(dataset.y.min(), dataset.y.max(), heights, pad=0.03), dataset.y_time
    )
    title = view.title() if len(view.y) < len(dataset.y) else tr("The best plane")
    description = tr("The points in space, the best plane, and each point's vertical distance to it.")
    shape = {"aspectmode": "manual", "aspectratio": {"x": 1.05, "y": 1.05, "z": 0.95}}
    return Panel(title, figure_3d(traces, across, back, up, **shape), description=description, weight=1.7)


def _in_3d(trace: Trace, z: Array) -> Trace:
    return trace | {"type": "scatter3d", "z": z, "hoverinfo": "skip"}


def _against_actual(model: ShownFit, view: DataView, prediction: Prediction | None) -> Panel:
    traces = [
        line_trace(view.x_span, view.x_span, theme.BEST, tr("a perfect prediction")),
        *_points(model, view, view.y, model.fit.predict(view.x), view.point_style),
    ]
    description = tr("Each point's predicted value against its actual value.")
    return Panel(view.title(), figure(traces, *view.axes()), description=description, weight=1.7)


def _residuals(model: ShownFit, view: DataView) -> Panel:
    predicted = model.fit.predict(view.x)
    residuals = view.y - predicted
    reach = max(np.abs(residuals).max(), 1e-9 * (view.y_span[1] - view.y_span[0]))
    across = view.x if view.has_curve else predicted
    dataset = model.dataset
    name, time = (
        (dataset.x_names[0], dataset.x_times.get(0)) if view.has_curve else (tr("predicted"), dataset.y_time)
    )
    style = replace(theme.RESIDUAL, size=view.point_style.size - 1)
    still = figure(
        _points(model, view, across, residuals, style),
        column_axis(name, span(across), time, narrow=True),
        axis("r = y − ŷ", span(-reach, reach)),
    )
    return Panel(tr("Residuals"), still, description=tr("Each point's residual, above or below zero."))


def _loss_by_degree(model: ShownFit) -> Panel:
    degrees = np.arange(1.0, len(model.trials) + 1)
    training, test = np.array([(trial.training_loss, trial.test_loss) for trial in model.trials]).T
    # The axis frames the degrees worth comparing; a curve through every point has no training loss at all.
    least = max(test.min(), 1e-12 * training[0]) or 1.0
    low = max(min(training.min(), least), least / 300) / 1.3
    high = max(min(test.max(), 1000 * least), training[0], test[0], least) * 1.5
    test_style = replace(theme.TANGENT, size=8, symbol="circle-open", width=2)
    traces = [line_trace([model.fit.degree] * 2, [low, high], theme.GUIDE)]
    for losses, style, name in (
        (training, replace(theme.DATA, size=7), tr("training")),
        (test, test_style, tr("test")),
    ):
        shown = losses.clip(low / 1e3, high * 1e3)
        traces += [line_trace(degrees, shown, style), dots_trace(degrees, shown, style, name)]
    still = figure(
        traces,
        axis(tr("degree"), (0.5, len(degrees) + 0.5), tick0=1, dtick=1 + len(degrees) // 9, fixedrange=True),
        axis(tr("mean squared residual"), (low, high), log=True, fixedrange=True),
    )
    description = tr(
        "Training and test loss at each degree. The test loss is least, {loss}, at degree {degree}.",
        loss=format_number(shown_test_loss(model.trials[test.argmin()])),
        degree=test.argmin() + 1,
    )
    return Panel(tr("Loss by degree"), still, description=description, click="degree")
