"""The linked panels of one run."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.common.arrays import Array
from ui import theme
from ui.figures.basics import axis, figure, line_trace, span
from ui.figures.data import DataView
from ui.figures.loss_map import LossMap
from ui.figures.runs import Steps, batch_rings, last_measured, shown_losses
from ui.player import Mark, Panel, Varying, dots, line, segments
from ui.translation import tr

from .experiment import Experiment

RATE = ("rate",)
PATH = replace(theme.YOURS, width=2)


def data_panel(experiment: Experiment, steps: Steps, view: DataView) -> Panel:
    objective, run, previews = experiment.objective, experiment.run, experiment.previews
    points = run.points[steps]
    still = view.figure(lambda x: objective.predict(objective.minimum, x), tr("best"))
    if view.has_curve and not objective.kind.squared:
        squared = objective.regression.fit.predict(view.grid)
        still["data"].append(
            line_trace(view.grid, squared, replace(theme.GUIDE, width=2.5), tr("least squares"))
        )
    marks = [view.model(lambda x: objective.predict(points, x), theme.YOURS, name=tr("now"), id="model")]
    if run.batch_size:
        marks.append(batch_rings(run, steps, view))
    if previews:
        ends = previews.points[:, -1]
        marks.append(view.model(lambda x: objective.predict(ends, x), theme.YOURS, RATE, preview=True))
    return Panel(view.title(), still, marks, tr("The points, the best fit, and the model at this step."))


def map_panel(experiment: Experiment, steps: Steps, loss_map: LossMap) -> Panel:
    run, previews = experiment.run, experiment.previews
    points = run.points[steps]
    marks = [loss_map.trail(points, PATH, upto=_growing(steps), id="path")]
    if len(loss_map.axes) == 1:
        marks.append(_tangent(loss_map, points))
    marks.append(loss_map.walker(points, theme.YOURS, id="walker"))
    if previews:
        marks.append(loss_map.trail(previews.points, PATH, RATE, preview=True, id="preview"))
        marks.append(loss_map.walker(previews.points[:, -1], theme.YOURS, RATE, preview=True))
    return loss_map.panel(marks)


def _tangent(loss_map: LossMap, points: Array) -> Mark:
    """The slope of the curve that is drawn. A batch's gradient belongs to another curve."""
    place, gap = points[:, loss_map.axes], 1e-6 * loss_map.reach[0]
    slope = (loss_map.heights(place + gap) - loss_map.heights(place - gap)) / (2 * gap)
    height, half = loss_map.losses(place), 0.45 * loss_map.reach[0]
    ends = (place[:, 0] - half, height - half * slope, place[:, 0] + half, height + half * slope)
    x, y, x_end, y_end = map(Varying, ends)
    return segments(x, y, x_end, y_end, theme.TANGENT, name=tr("tangent"), id="tangent")


def loss_panel(experiment: Experiment, steps: Steps) -> Panel:
    objective, run, previews = experiment.objective, experiment.run, experiment.previews
    losses, least = shown_losses(run, steps), objective.minimum_loss
    highest = min(float(np.nanmax(losses)), 1e12 * max(losses[0], objective.baseline))
    lowest = max(least, objective.tolerance / 10)
    if highest > 100 * lowest > 0:
        loss_axis = axis(objective.kind.formula, (lowest / 2, 2 * highest), log=True)
    else:
        # From 0, unless an outlier's share of the loss would flatten the curve.
        bottom = least if 0.9 * highest < least < (1 - 1e-9) * highest else 0
        loss_axis = axis(objective.kind.formula, span([bottom, highest], pad=0.05))
    floor = lowest / 1.5 if loss_axis["type"] == "log" else 0
    across = span(steps, pad=0.03)
    best = line_trace(across, [max(least, floor)] * 2, replace(theme.BEST, width=2), tr("minimum"))
    losses = np.maximum(losses, floor)
    measured = last_measured(run, steps)
    marks = [
        line(measured, losses, PATH, upto=_growing(steps)),
        dots(Varying(measured), Varying(losses), theme.YOURS),
    ]
    if previews:
        heights = np.maximum(previews.losses, floor)
        marks.append(line(Varying(previews.steps, RATE), Varying(heights, RATE), PATH, preview=True))
    still = figure([best], axis(tr("step"), across), loss_axis)
    return Panel(tr("Loss"), still, marks, tr("The loss after each step."), weight=0.85)


def coefficients_panel(experiment: Experiment, steps: Steps, names: Sequence[str]) -> Panel:
    points, best = experiment.run.points[steps], experiment.objective.minimum
    across, upto = span(steps, pad=0.03), _growing(steps)
    goals = [
        line_trace(across, [value, value], replace(theme.series(index), width=1, dash="dash"))
        for index, value in enumerate(best)
    ]
    marks = [
        line(steps, points[:, index], theme.series(index), upto=upto, name=name)
        for index, name in enumerate(names)
    ]
    still = figure(goals, axis(tr("step"), across), axis("", span(points[0], best, pad=0.25)))
    return Panel(tr("Coefficients"), still, marks, tr("Each coefficient on its way to its best value."), 0.85)


def _growing(steps: Steps) -> Varying:
    return Varying(np.arange(len(steps)))
