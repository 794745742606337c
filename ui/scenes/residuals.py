"""The residuals page's panels. Frame 0 is my line; playing carries it onto the best one."""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import engine, theme
from ..engine import Array, Fit, Message, digits_beside, format_number, without_rounding
from ..player import Html, Panel, Scene, Varying, html, numbers
from ..player.marks import Mark, boxes, dots, label, line, segments, squares
from ..settings.residuals import MEANS, SHAPE
from ..translation import tr
from .figures.basics import axis, figure
from .figures.data import DataView
from .figures.equations import fit_equation, r_squared
from .guess import Guess, guess_of, points_id
from .setup import Setup

FRAMES = 25
# Eased, so that the line sets off and arrives gently.
SHARES = (1 - np.cos(np.linspace(0, np.pi, FRAMES))) / 2


def scene(setup: Setup) -> Scene:
    guess, fit = guess_of(setup), setup.regression.fit
    view, dataset = guess.view, guess.view.dataset
    mine = without_rounding(dataset.y - guess.predict(dataset.x), guess.size)
    best = dataset.y - fit.predict(dataset.x) if fit.sse else np.zeros(len(mine))
    residuals = _blend(mine[view.rows], best[view.rows])
    sums = blended_sse(mine, best, SHARES)
    sums[-1] = fit.sse
    equations = _equations(guess, fit)
    is_short = len(fit.coefficients) <= 4
    words = Message("Σr² = <b>{now}</b> · best possible {best}")
    score = html(words, now=numbers(sums, 5), best=format_number(fit.sse, 5))
    is_line = fit.degree == 1 and view.has_curve
    data_panel = _data_panel(guess, fit, residuals, setup[SHAPE], setup[MEANS], points_id(setup))
    return Scene(
        [data_panel, _residual_panel(view, residuals), _sum_panel(residuals, sums)],
        frames=FRAMES,
        seconds=2.5,
        readouts=[equations, score] if is_short else [score],
        details=Html() if is_short else equations,
        play_label=tr("Reveal the best line") if is_line else tr("Reveal the best fit"),
        # New data starts with its best line hidden; a dragged point leaves a revealed one in view.
        story=setup.unedited.fingerprint(),
    )


def _blend(mine: Array, best: Array) -> Array:
    return np.asarray(np.outer(1 - SHARES, mine) + np.outer(SHARES, best))


def _once_revealed(values: Array | float, first: int = 1) -> Varying:
    frames = np.tile(np.asarray(values, dtype=float), (FRAMES, 1))
    frames[:first] = np.nan
    return Varying(frames)


def _equations(guess: Guess, fit: Fit) -> Html:
    dataset = guess.view.dataset
    notation = engine.clearest_notation(fit, dataset.x, dataset.y)
    mine = guess.coefficients(len(fit.coefficients), notation.centre)
    texts = notation.write(_blend(mine, notation.best))
    # The answer gets one more digit, for those who check it against their own working.
    texts[-1] = engine.Notation(fit, dataset.x, dataset.y, notation.digits + 1, notation.centred).equation
    if notation.needs > engine.MOST_DIGITS:
        texts[1:] = [fit_equation(notation)] * (FRAMES - 1)
    score = Varying([""] * (FRAMES - 1) + [f"· {r_squared(fit)}"])
    markup = '<b>{equation} <span style="display:inline-block">{score}</span></b>'
    return html(markup, equation=Varying(texts), score=score)


def _data_panel(guess: Guess, fit: Fit, residuals: Array, shape: str, means: bool, points_id: str) -> Panel:
    view = guess.view
    predicted = Varying(view.y - residuals)
    x = view.x if view.has_curve else view.y
    between = (points_id, "mine", "best") if view.has_curve else ()
    marks = [segments(x, view.y, x, predicted, theme.RESIDUAL, id="residuals", between=between)]
    if shape == "squares":
        marks.insert(0, squares(x, view.y, predicted, theme.RESIDUAL, id="squares", between=between))
    if not view.has_curve:
        marks.append(dots(x, predicted, replace(theme.YOURS, size=7)))
        return Panel(view.title(), view.figure(), marks, weight=2.6)

    mine = _blend(guess.predict(view.grid), fit.predict(view.grid))
    mine[-1], ring = np.nan, replace(theme.YOURS, size=20, symbol="circle-open")
    marks += [
        line(view.grid, mine[0], replace(theme.YOURS, width=1.5, opacity=0.5), through="handles"),
        line(view.grid, Varying(mine), theme.YOURS, name=tr("my line"), id="mine", through="handles"),
        line(view.grid, _once_revealed(fit.predict(view.grid)), theme.BEST, name=tr("best fit"), id="best"),
        *(_mean_marks(view, fit) if means else []),
        dots(view.x, view.y, view.point_style, id=points_id, drag="xy"),
        dots(guess.x, guess.y, ring, id="handles", drag="y", rewinds=True),
    ]
    description = tr(
        "The points, my line with its two handles, and each point's vertical distance to the line."
    )
    return Panel(view.title(), figure([], *view.axes()), marks, description, weight=2.6, click="add")


def _mean_marks(view: DataView, fit: Fit) -> list[Mark]:
    sums = engine.line_sums(view.dataset.x, view.dataset.y)
    x, y = sums.mean_x, sums.mean_y
    (left, right), (bottom, top) = view.x_span, view.y_span
    across = tr("mean(x) = {value}", value=format_number(x, digits_beside(x, right - left, 4)))
    up = tr("mean(y) = {value}", value=format_number(y, digits_beside(y, top - bottom, 4)))
    marks = [
        segments([left, x], [y, bottom], [right, x], [y, top], replace(theme.GUIDE, width=2)),
        dots(x, y, replace(theme.GUIDE, symbol="circle-open", size=16), id="means"),
        label(x, top, across, theme.DATA, offset=(8, -12)),
        label(left, y, up, theme.DATA, offset=(36, 12)),
    ]
    if fit.intercept and fit.degree == 1:
        b = _once_revealed(fit.coefficients[0], FRAMES - 1)
        text = f"b = {format_number(fit.coefficients[0])}"
        marks += [dots(0, b, theme.BEST), label(0, b, text, theme.BEST, offset=(12, -16))]
    return marks


def _residual_panel(view: DataView, residuals: Array) -> Panel:
    # The best fit's residuals must stay large enough to show a pattern, even if mine then run off the edge.
    mine, best = np.abs(residuals[0]).max(), np.abs(residuals[-1]).max()
    height = view.y_span[1] - view.y_span[0]
    reach = max(best, min(height / 2, 3 * best)) if best > 1e-9 * height else max(mine, height / 2)
    # In steps of √2, so that a drag seldom moves the axis.
    reach = 2 ** (np.ceil(2 * np.log2(1.05 * reach)) / 2)
    x = view.x if view.has_curve else view.y
    marks = [
        segments(x, 0, x, Varying(residuals), replace(theme.RESIDUAL, width=1.2)),
        dots(x, Varying(residuals), replace(theme.RESIDUAL, size=view.point_style.size - 1)),
    ]
    still = figure([], view.axes()[0], axis("r = y − ŷ", (-reach, reach)))
    return Panel(tr("Residuals"), still, marks, tr("Each point's residual, above or below zero."), weight=1.4)


def _sum_panel(residuals: Array, sums: Array) -> Panel:
    """Two bars in shares of the taller one, so that a drag never has to redraw an axis."""
    heights = sums / (max(sums.max(), 2 * sums[-1]) or 1)
    marks = [
        boxes(-0.38, 0, 0.38, Varying(heights), theme.RESIDUAL),
        boxes(0.62, 0, 1.38, heights[-1], theme.BEST),
        label(0, Varying(heights), numbers(sums, 5), theme.RESIDUAL, offset=(0, 12)),
        label(1, heights[-1], format_number(sums[-1], 5), theme.BEST, offset=(0, 12)),
    ]
    if residuals.shape[1] <= 40 and sums[0]:
        # One slice of the bar for each square.
        running = Varying(np.cumsum(residuals**2, axis=1) * heights[0] / sums[0])
        marks.append(segments(-0.38, running, 0.38, running, replace(theme.RESIDUAL, width=1)))
    bare: dict[str, Any] = {"fixedrange": True, "showgrid": False}
    names = [tr("now"), tr("best")]
    across = axis("", (-0.55, 1.55), tickvals=[0, 1], ticktext=names, zeroline=False, **bare)
    up = axis("", (0, 1.1), showticklabels=False, **bare)
    still = figure([], across, up, margin={"l": 0, "r": 0, "t": 8, "b": 48})
    description = tr("The sum of the squares, beside the least that any line can reach.")
    return Panel(tr("Sum of squares"), still, marks, description, weight=0.9)


def blended_sse(first: Array, second: Array, shares: Array) -> Array:
    """Σr² on the way from one model's residuals (share 0) to another's (share 1), from one pass."""
    rest = 1 - shares
    blend = rest**2 * (first @ first) + 2 * rest * shares * (first @ second) + shares**2 * (second @ second)
    return np.asarray(np.maximum(blend, 0))
