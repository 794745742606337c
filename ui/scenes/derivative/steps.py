"""View 2: steps along the tangent, first to predict the curve and then, with a minus sign, to go downhill."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ... import theme
from ...engine import Array, Message, calculus, format_number, functions
from ...player import Dial, Html, Mark, Panel, Scene, Varying, arrows, dots, html, line, numbers, segments
from ...translation import tr
from ..figures.basics import Span, axis, figure, line_trace, span
from .secant_marks import CURVE, straight

DOWNHILL_STEPS = 20
_TRAIL = replace(theme.YOURS, width=2.5, size=8)
_RING = replace(theme.YOURS, size=24, symbol="circle-open")


def step_name(f: functions.Function) -> str:
    return "Δt" if f.variables == ("t",) else "t"


def prediction_scene(f: functions.Function, shown: Span, start: float, step: float, name: str = "") -> Scene:
    width = shown[1] - shown[0]
    first = calculus.first_with_slope(f, start, shown[1])
    sizes, chosen = _offered(calculus.round_steps(width / 2, width / 100)[::-1], step)
    walks = [calculus.follow_tangents(f, first, shown[1], t) for t in sizes.tolist()]
    walk, t = walks[chosen], float(sizes[chosen])
    across = span(shown, walk.x, pad=0.04)
    curve, slope_curve = (calculus.sample_curve(each, *across, point=first) for each in (f, f.derivative()))
    height = curve.high - curve.low
    limits = span([curve.low, curve.high], walk.y.clip(curve.low - height, curve.high + height))
    truth = f(walk.x)
    x, y = Varying(walk.x), Varying(walk.y)
    # The step that has just been taken: from the point before, across by t and up by slope × t.
    x_before, y_before, slopes = (np.append(np.nan, values[:-1]) for values in (walk.x, walk.y, walk.slopes))
    from_x, from_y = Varying(x_before), Varying(y_before)
    marks = [
        segments(x, y, x, Varying(truth), replace(theme.RESIDUAL, width=3), name=tr("drift")),
        segments(from_x, from_y, x, from_y, theme.GUIDE),
        segments(x, from_y, x, y, theme.GUIDE),
        *_trail(walk.x, walk.y, tr("prediction")),
        segments(from_x, from_y, x, y, replace(theme.TANGENT, width=4), name=tr("tangent step")),
        dots(x, y, theme.YOURS, id="walker"),
        _preview([(other.x, other.y) for other in walks]),
    ]
    stairs = line(*_stairs(walk), _TRAIL, upto=Varying(2 * np.arange(len(walk.x)) - 1), name=tr("slope used"))
    slope_marks = [stairs, _preview([_stairs(other) for other in walks])]

    (variable,), derivative = f.variables, f.derivative()
    is_fall = (f.name, variable) == ("s", "t")
    x_title = tr("time t (s)") if is_fall else variable
    y_title = tr("distance s (m)") if is_fall else f"{f.name}({variable})"
    slope_title = tr("velocity (m/s)") if is_fall else f"{derivative.name}({variable})"
    true_curve = line_trace(curve.x, curve.y, CURVE, tr("true curve"))
    still = figure([true_curve], axis(x_title, across), axis(y_title, limits))
    slope_figure = figure(
        [line_trace(slope_curve.x, slope_curve.y, theme.TANGENT, tr("true slope"))],
        axis(x_title, across),
        axis(slope_title, span([slope_curve.low, slope_curve.high])),
    )
    panels = [
        Panel(tr("Following the slope"), still, marks, weight=1.7),
        Panel(tr("The slope is the velocity") if is_fall else tr("The slope"), slope_figure, slope_marks),
    ]
    sums = [
        f"{format_number(before)} + {_factor(slope)} × {format_number(t)} = "
        for before, slope in zip(y_before[1:], slopes[1:], strict=True)
    ]
    drifts = [
        tr("true value {true} · off by {drift}", true=format_number(true), drift=format_number(drift))
        for true, drift in zip(truth, np.abs(truth - walk.y).round(10), strict=True)
    ]
    update = Message("last value + slope × {t}: {sum}<b>{y}</b>")
    readouts = [
        html(update, t=step_name(f), sum=Varying(["", *sums]), y=numbers(walk.y)),
        _or_obstacle(walk, drifts),
    ]
    if first != start:
        late = Message("There is no slope at {start}, so the prediction starts from {first}.")
        readouts.append(html(late, start=name or format_number(start, 8), first=format_number(first, 8)))
    return _scene(f, panels, walk, sizes, chosen, readouts, "predict")


def downhill_scene(f: functions.Function, shown: Span, start: float, step: float) -> Scene:
    rates, chosen = _offered(calculus.telling_rates(f, *shown), step)
    walks = calculus.walk_downhill(f, start, rates, DOWNHILL_STEPS)
    walk, t = walks[chosen], float(rates[chosen])
    across = span(shown, pad=0.04)
    curve = calculus.sample_curve(f, *across, point=start)
    limits = span([curve.low, curve.high], pad=0.12)
    x, y = Varying(walk.x), Varying(walk.y)
    moved = calculus.paper_sum(walk.x, -t * walk.slopes)
    tangent = Varying(straight(walk.x, walk.y, walk.slopes, across))
    marks = [
        line(across, tangent, theme.TANGENT, name=tr("tangent")),
        *_trail(walk.x, walk.y, ""),
        arrows(x, y, Varying(moved), y, theme.YOURS, name=tr("next step")),
        dots(x, y, theme.YOURS, id="walker"),
        dots(start, np.nan_to_num(walk.y[0], nan=curve.low), _RING, id="start", drag="x"),
        _preview([(other.x, other.y) for other in walks]),
    ]
    histories = [(np.arange(len(other.y), dtype=float), other.y) for other in walks]
    history = [*_trail(*histories[chosen], ""), _preview(histories)]
    (variable,) = f.variables
    height = f"{f.name}({variable})"
    history_figure = figure([], axis(tr("step"), (-0.5, DOWNHILL_STEPS + 0.5)), axis(height, limits))
    true_curve = line_trace(curve.x, curve.y, CURVE, tr("true curve"))
    still = figure([true_curve], axis(variable, across), axis(height, limits))
    panels = [
        Panel(tr("Drag the ring to choose the start"), still, marks, weight=1.7, click="start"),
        Panel(tr("The height after each step"), history_figure, history),
    ]
    readouts = [
        html(
            Message("{name} − {t} × slope: {x} − {rate} × {slope} = <b>{moved}</b>"),
            name=variable,
            t=step_name(f),
            x=numbers(walk.x),
            rate=format_number(t),
            slope=Varying([_factor(slope) for slope in walk.slopes]),
            moved=numbers(moved),
        ),
        _or_obstacle(walk, [_advice(walk, index) for index in range(len(walk.x))]),
    ]
    return _scene(f, panels, walk, rates, chosen, readouts, "downhill")


def _offered(sizes: Array, step: float) -> tuple[Array, int]:
    """A step that was chosen for another function may be far out of scale; then a middling one is used."""
    return calculus.with_stop(sizes, step if sizes[0] <= step <= sizes[-1] else sizes[len(sizes) // 2])


def _advice(walk: calculus.Walk, index: int) -> str:
    slope = walk.slopes[index]
    if index and walk.y[index] > walk.y[index - 1] + 1e-9 * np.abs(walk.y[[0, index]]).max():
        return tr("That step was too long: it ended higher than it began.")
    # Small beside the first slope is not enough: eˣ still has slope 40 there, and a hilltop is soon left.
    if np.all(np.abs(walk.slopes[index:]) <= min(0.01, 2e-3 * abs(walk.slopes[0]))):
        return tr("The slope is about 0, so the steps die away.")
    if slope > 0:
        return tr("The slope is positive, so downhill is to the left.")
    return tr("The slope is negative, so downhill is to the right.")


def _or_obstacle(walk: calculus.Walk, texts: list[str]) -> Html:
    reason = walk.obstacle and calculus.why_no_derivative(walk.obstacle)
    return html("{text}", text=Varying([*texts[:-1], tr(reason)] if reason else texts))


def _factor(value: float) -> str:
    return f"({format_number(value)})" if value < 0 else format_number(value)


def _trail(x: Array, y: Array, name: str) -> list[Mark]:
    frames = np.arange(len(x))
    visited = Varying(np.where(frames <= frames[:, None], y, np.nan))
    style = _TRAIL if len(x) < 45 else replace(_TRAIL, size=4)
    return [line(x, y, style, upto=Varying(frames), name=name, id="trail"), dots(x, visited, style)]


def _stairs(walk: calculus.Walk) -> tuple[Array, Array]:
    """Each slope is kept for a whole step, though the true one goes on changing."""
    return np.repeat(walk.x, 2)[1:-1], np.repeat(walk.slopes[:-1], 2)


def _preview(paths: Sequence[tuple[Array, Array]]) -> Mark:
    """Every step size's whole path, shown while the dial turns."""
    padded = np.full((2, len(paths), max(2, *(len(x) for x, _ in paths))), np.nan)
    for row, path in enumerate(paths):
        padded[:, row, : len(path[0])] = path
    return line(Varying(padded[0], ("t",)), Varying(padded[1], ("t",)), _TRAIL, preview=True, id="preview")


def _scene(
    f: functions.Function,
    panels: list[Panel],
    walk: calculus.Walk,
    sizes: Array,
    chosen: int,
    readouts: list[Html],
    story: str,
) -> Scene:
    steps = len(walk.x) - 1
    # No step is quicker than this, so that many small steps are seen to be slow.
    waits = np.maximum(0.9 * 0.9 ** np.arange(steps), 0.15)
    title = tr("Step size {t}", t=step_name(f))
    return Scene(
        panels,
        frames=steps + 1,
        seconds=np.append(0, np.cumsum(waits)),
        dials=[Dial("t", sizes, chosen, title, list(map(format_number, sizes)), previews=True)],
        counter=html(Message("step {now} of {all}"), now=numbers(np.arange(steps + 1)), all=steps),
        readouts=readouts,
        story=f"{story} {f.latex}",
        start_frame=steps if story == "predict" else 0,
    )
