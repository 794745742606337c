"""The picture beside each problem. It shows what is given and what the student has typed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from .. import theme
from ..data.dataset import Dataset
from ..engine import Array, InputError, Message, Objective, Regression, practice
from ..player import Mark, Panel, Scene, Varying, arrows, dots, html, label, line, numbers, segments
from ..settings.practice import CHALLENGE, TOPIC
from ..translation import tr
from .answer_sheet import AnswerSheet
from .figures.basics import axis, dots_trace, figure, line_trace, span
from .figures.data import DataView
from .figures.loss_map import LossMap
from .setup import Setup

Typed = Sequence[Fraction | None]

PATH = replace(theme.YOURS, width=2)
# Enough of a run that never arrives to show why.
MOST_FRAMES = 60


def view_of(points: Sequence[practice.Point], include_y: Sequence[float] = ()) -> DataView:
    x, y = np.array(points, dtype=float).T
    return DataView(Dataset(x, y), 1, include_y)


def _floats(typed: Typed) -> Array:
    """NaN, which is not drawn, where a box is empty or its number is far off any picture."""
    return np.array([np.nan if value is None or abs(value) > 1e4 else float(value) for value in typed])


def _points_panel(view: DataView, marks: Sequence[Mark]) -> Panel:
    across, up = view.axes()
    still = figure([dots_trace(view.x, view.y, replace(theme.DATA, size=12))], across | {"dtick": 1}, up)
    return Panel(tr("Your points"), still, marks, tr("The points in the table."))


def residuals_picture(problem: practice.Exercise, typed: Typed) -> Panel:
    a, b = float(problem.given["a"]), float(problem.given["b"])
    view = view_of(problem.points, [a * float(x) + b for x, _ in problem.points])
    heights = a * view.x + b
    marks = [
        segments(view.x, view.y, view.x, heights, theme.RESIDUAL, name=tr("residuals")),
        line(view.grid, a * view.grid + b, theme.YOURS, name=tr("the line")),
    ]
    for x, middle, question in zip(view.x, (view.y + heights) / 2, problem.questions, strict=False):
        # On the side where the line leans away from the residual.
        side = 8 if a * question.answer < 0 else -8
        marks.append(label(x, middle, str(question.label), theme.RESIDUAL, offset=(side, 0)))
    return _points_panel(view, marks)


def best_line_picture(problem: practice.Exercise, typed: Typed) -> Panel:
    mean_x, mean_y, a, b = _floats(typed)
    view = view_of(problem.points, [a * float(x) + b for x, _ in problem.points])
    marks = []
    if not np.isnan(a + b):
        marks.append(segments(view.x, view.y, view.x, a * view.x + b, theme.RESIDUAL))
        marks.append(line(view.grid, a * view.grid + b, theme.YOURS, name=tr("your line")))
    if not np.isnan(mean_x + mean_y):
        marks.append(dots(mean_x, mean_y, replace(theme.GUIDE, size=16), name=tr("your means")))
    return _points_panel(view, marks)


def secants_picture(problem: practice.Exercise, typed: Typed) -> Panel:
    x, h = float(problem.given["x"]), float(practice.SECANT_STEPS[0])
    f = np.polynomial.Polynomial([float(problem.given[name]) for name in "cqp"])
    grid = np.linspace(x - 1.5, x + 1.5, 61)
    ends, corner = grid[[0, -1]], np.array([x, x + h])
    secant = f(x) + (f(x + h) - f(x)) / h * (ends - x)
    name = tr("secant, h = {h}", h=practice.written(practice.SECANT_STEPS[0]))
    marks = [
        line([x, x + h, x + h], f(np.array([x, x, x + h])), theme.GUIDE),
        line(ends, secant, theme.SECANT, name=name),
        dots(corner, f(corner), theme.SECANT),
    ]
    if not np.isnan(slope := _floats(typed)[-1]):
        marks.append(line(ends, f(x) + slope * (ends - x), theme.TANGENT, name=tr("your tangent")))
    curve = line_trace(grid, f(grid), replace(theme.DATA, width=3))
    still = figure([curve], axis("x", span(grid, pad=0)), axis("f(x)", span(f(grid))))
    return Panel(tr("Your curve"), still, marks, tr("The curve, and a secant from the given point."))


def partials_picture(problem: practice.Exercise, typed: Typed) -> Panel:
    given = {name: float(value) for name, value in problem.given.items()}
    x, y = given["at x"], given["at y"]
    across, up = np.linspace(x - 3, x + 3, 41), np.linspace(y - 3, y + 3, 41)
    u, v = np.meshgrid(across, up)
    terms = {"x²": u * u, "y²": v * v, "xy": u * v, "x": u, "y": v}
    contour = {
        "type": "contour",
        "x": across,
        "y": up,
        "z": sum(given[name] * term for name, term in terms.items()),
        "ncontours": 24,
        "contours": {"coloring": "none"},
        "line": {"color": theme.LOSS_LINE, "width": 1.5},
        "hoverinfo": "skip",
    }
    marks = [dots(x, y, theme.YOURS)]
    gradient = _floats(typed)
    if (length := np.hypot(*gradient)) > 0:
        tip = (x, y) + 1.8 * gradient / length
        marks.insert(0, arrows(x, y, tip[0], tip[1], theme.TANGENT, name=tr("your gradient's direction")))
    still = figure(
        [contour],
        axis("x", (x - 3, x + 3)) | {"constrain": "domain", "showgrid": False},
        axis("y", (y - 3, y + 3)) | {"constrain": "domain", "showgrid": False, "scaleanchor": "x"},
    )
    return Panel(tr("From above"), still, marks, tr("The function's level lines around the given point."))


def _loss_map(points: Sequence[practice.Point], start: Array) -> LossMap:
    view = view_of(points)
    return LossMap(Objective(Regression(view.x, view.y), "mse"), ["b", "a"], start)


def steps_picture(problem: practice.Exercise, typed: Typed) -> Panel:
    # The engine puts b before a.
    path = _floats([problem.given["a"], problem.given["b"], *typed]).reshape(-1, 2)[:, ::-1]
    loss_map = _loss_map(problem.points, path[0])
    marks = [
        loss_map.trail(path, PATH),
        loss_map.walker(path, replace(theme.YOURS, size=10), by=(), name=tr("the start and your steps")),
    ]
    return replace(loss_map.panel(marks), click="")


def limit_picture(problem: practice.Exercise, typed: Typed) -> Panel:
    return replace(_loss_map(problem.points, np.zeros(2)).panel([]), click="")


PICTURES = {
    "residuals": residuals_picture,
    "best_line": best_line_picture,
    "secants": secants_picture,
    "partials": partials_picture,
    "steps": steps_picture,
    "limit": limit_picture,
}


def scene(setup: Setup) -> Scene:
    """No experiment holds a student's id or answers, so this is the picture before any are typed."""
    return sheet_scene(AnswerSheet(), setup[TOPIC])


def sheet_scene(sheet: AnswerSheet, topic: str) -> Scene:
    if topic != CHALLENGE:
        problem = sheet.problem(topic)
        return Scene(
            [PICTURES[topic](problem, [sheet.number(topic, at) for at in range(len(problem.questions))])]
        )
    challenge, rate, attempt = sheet.challenge(), sheet.number(CHALLENGE), None
    # The answer box explains a rate that cannot be run.
    with suppress(InputError):
        attempt = None if rate is None else challenge.attempt(rate)
    path = np.zeros((1, 2))
    if attempt:
        path = attempt.run.points[: (attempt.steps or MOST_FRAMES) + 1]
    loss_map, steps = LossMap(challenge.objective, ["b", "a"], path[0]), np.arange(len(path))
    marks = [loss_map.trail(path, PATH, upto=Varying(steps)), loss_map.walker(path, theme.YOURS)]
    return Scene(
        [replace(loss_map.panel(marks), click="")],
        frames=len(path),
        seconds=min(0.2 * len(path), 5),
        counter=html(Message("step {step}"), step=numbers(steps)),
        story=f"{challenge.points} {attempt and attempt.run.learning_rate}",
        autoplay=attempt is not None,
    )
