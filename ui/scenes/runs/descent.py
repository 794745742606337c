"""The descent page's scene: a race with one runner, seen from every side."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ... import theme
from ...engine import Advice, Message, Objective, Run, Runner, Status, format_number
from ...player import Html, Panel, Scene, Varying, html, line, notice, thin
from ...settings.data import SOURCE
from ...settings.descent import HELD, OPTIMIZER, RATE, SCHEDULE, STOP, TRAINING
from ...translation import tr
from ..figures.basics import axis, figure, line_trace, span
from ..figures.data import DataView
from ..figures.equations import run_equations
from ..setup import Setup
from . import panels
from .frames import Steps, loss_texts, room_for_start, shown_losses
from .race import Race
from .step_table import step_in_numbers
from .terrain import objective_of


def descent_of(setup: Setup) -> tuple[Race, Objective]:
    index, start, size = setup[HELD], setup[TRAINING.start], setup.regression.size
    held = {}
    if index is not None and index < size > 1:
        held = {index: start[index] if start and len(start) == size else 0.0}
    objective = objective_of(setup, TRAINING, held)
    runner = Runner(setup[OPTIMIZER], setup[RATE], setup[SCHEDULE])
    return Race(setup, TRAINING, objective, [runner], stop_change=setup[STOP]), objective


def scene(setup: Setup) -> Scene:
    race, objective = descent_of(setup)
    (run,), dataset, is_short = race.runs, setup.dataset, objective.size <= 3
    # Every parameter adds numbers to every frame, so large models get fewer frames.
    steps = thin(run.updates + 1, 301 if is_short else 151)
    dial, previews = race.rate_slider(previewed=True)
    lanes = panels.lanes(race, steps, previews, None)
    view = DataView(dataset, objective.regression.degree, include_y=room_for_start(dataset))
    shown = [
        panels.data_panel(race, objective, lanes, view, steps),
        panels.map_panel(lanes, race.map),
        _loss_panel(objective, lanes[0]),
    ]
    if objective.free.sum() > 2:
        shown.append(_coefficients_panel(objective, lanes[0], race.map.names))
    equations = html("<b>{text}</b>", text=Varying(run_equations(objective, run, steps)))
    working = step_in_numbers(objective, run, steps, race.batches(steps), dataset, race.map.names)
    return race.scene(
        shown,
        steps,
        dials=[dial],
        readouts=[equations] * is_short + _readouts(objective, run, steps),
        outcome=_outcome(run),
        details=working if is_short else html("<p>{above}</p>{working}", above=equations, working=working),
        story=setup[SOURCE],
    )


def _loss_panel(objective: Objective, lane: panels.Lane) -> Panel:
    losses, least = shown_losses(lane.run, lane.rows), objective.minimum_loss
    highest = min(float(np.nanmax(losses)), 1e12 * max(losses[0], objective.baseline))
    lowest = max(least, objective.tolerance / 10)
    if highest > 100 * lowest > 0:
        loss_axis = axis(objective.kind.formula, (lowest / 2, 2 * highest), log=True)
    else:
        # From 0, unless an outlier's share of the loss would flatten the curve.
        bottom = least if 0.9 * highest < least < (1 - 1e-9) * highest else 0
        loss_axis = axis(objective.kind.formula, span([bottom, highest], pad=0.05))
    floor = lowest / 1.5 if loss_axis["type"] == "log" else 0
    across = span(lane.rows, pad=0.03)
    best = line_trace(across, [max(least, floor)] * 2, replace(theme.BEST, width=2), tr("minimum"))
    marks = panels.history([lane], lambda points, losses: np.maximum(losses, floor), (floor, highest))
    still = figure([best], axis(tr("step"), across), loss_axis)
    return Panel(tr("Loss"), still, marks, tr("The loss after each step."), weight=0.85)


def _coefficients_panel(objective: Objective, lane: panels.Lane, names: Sequence[str]) -> Panel:
    steps, points, best = lane.rows, lane.run.points[lane.rows], objective.minimum
    across, upto = span(steps, pad=0.03), lane.upto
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


def _readouts(objective: Objective, run: Run, steps: Steps) -> list[Html]:
    kind = objective.kind
    loss = html("L = {formula} = <b>{value}</b>", formula=kind.formula, value=loss_texts(run, steps, 7))
    if kind.squared and objective.stop_scale() != 1:
        return [loss, html("Σr² = {sse}", sse=loss_texts(run, steps, 7, objective.stop_scale()))]
    settings = [
        html("{symbol} = {value}", symbol=kind.settings[name].symbol, value=format_number(value, 7))
        for name, value in objective.settings.items()
    ]
    return [
        loss,
        html(Message("least possible {value}"), value=format_number(objective.minimum_loss, 7)),
        *settings,
    ]


def _outcome(run: Run) -> Html:
    if run.status is Status.CONVERGED:
        return notice("good", tr(run.verdict.message))
    button = {advice_event(run.advice): tr(run.advice.action)} if run.advice else {}
    return notice("bad" if run.status is Status.DIVERGED else "mixed", tr(run.verdict.message), button)


def advice_event(advice: Advice) -> str:
    """The name of the button that takes this advice. It holds the value, or a second press would take the
    next advice unseen."""
    name, value = next(iter(advice.changes.items()))
    if isinstance(value, bool | None):
        return "safe_rate" if name == "learning_rate" else name
    return f"{name} {value}"
