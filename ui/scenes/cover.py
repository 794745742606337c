"""The start page's animation: a line and its place on the loss, side by side."""

from dataclasses import replace

import numpy as np

from .. import theme
from ..data.samples import load_sample
from ..engine import Objective, Plan, Regression, Runner, descend_on
from ..player import Panel, Scene, Varying, html, segments, slow_start
from ..translation import tr
from .figures.data import DataView
from .figures.equations import run_equations
from .figures.loss_map import LossMap
from .setup import Setup


def scene(setup: Setup) -> Scene:
    dataset = load_sample("a")
    objective = Objective(Regression(dataset.x, dataset.y), "half_sse")
    run = descend_on(objective, Runner(learning_rate=2.5e-3), Plan(steps=120, start=[0, -1.2]))
    view, points = DataView(dataset, degree=1), run.points
    steps = np.arange(len(points))
    line = [
        segments(view.x, view.y, view.x, Varying(objective.predict(points, view.x)), theme.RESIDUAL),
        view.model(lambda x: objective.predict(points, x), theme.YOURS, id="model"),
    ]
    loss_map = LossMap(objective, ["b", "a"], points[0])
    path = [
        loss_map.trail(points, replace(theme.YOURS, width=2), upto=Varying(steps)),
        loss_map.walker(points, theme.YOURS),
    ]
    description = tr("The points, the best fit, and the model at this step.")
    return Scene(
        [Panel(view.title(), view.figure(), line, description), replace(loss_map.panel(path), click="")],
        frames=len(points),
        seconds=slow_start(len(points)),
        readouts=[html("<b>{text}</b>", text=Varying(run_equations(objective, run, steps)))],
        autoplay=True,
    )
