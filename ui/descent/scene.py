"""Puts one run's panels, read-outs, rate slider and verdict into a scene."""

from core import Message, Run, Status
from core.common.formatting import format_number
from ui.data import Dataset
from ui.figures.data import DataView
from ui.figures.equations import run_equations
from ui.figures.loss_map import LossMap
from ui.figures.rates import rate_dial
from ui.figures.runs import Steps, loss_texts, room_for_start
from ui.player import Html, Scene, Varying, html, notice, slow_start, thin
from ui.translation import tr

from . import panels
from .arithmetic import step_in_numbers
from .experiment import Experiment, advice_event


def build_scene(experiment: Experiment, dataset: Dataset, loss_map: LossMap, story: str) -> Scene:
    objective, run = experiment.objective, experiment.run
    fit = objective.regression.fit
    # Every parameter adds numbers to every frame, so large models get fewer frames.
    steps = thin(run.updates + 1, 301 if objective.size <= 3 else 151)
    view = DataView(dataset, fit.degree, include_y=room_for_start(dataset))
    shown = [
        panels.data_panel(experiment, steps, view),
        panels.map_panel(experiment, steps, loss_map),
        panels.loss_panel(experiment, steps),
    ]
    if len(loss_map.free) > 2:
        shown.append(panels.coefficients_panel(experiment, steps, loss_map.names))

    equations = html("<b>{text}</b>", text=Varying(run_equations(objective, run, steps)))
    is_short = objective.size <= 3
    working = step_in_numbers(objective, run, steps, dataset, loss_map.names)
    return Scene(
        shown,
        frames=len(steps),
        seconds=slow_start(len(steps)),
        dials=[rate_dial(experiment.rates, run.learning_rate, experiment.limit)],
        counter=html(Message("step {step} of {last}"), step=Varying(steps.astype(str)), last=run.updates),
        readouts=[*([equations] if is_short else []), *_readouts(experiment, steps)],
        outcome=_outcome(run),
        details=working
        if is_short
        else html("<p>{equations}</p>{working}", equations=equations, working=working),
        story=story,
    )


def _readouts(experiment: Experiment, steps: Steps) -> list[Html]:
    objective, run = experiment.objective, experiment.run
    loss = html(
        "L = {formula} = <b>{value}</b>", formula=objective.kind.formula, value=loss_texts(run, steps, 7)
    )
    least = html(Message("least possible {value}"), value=format_number(objective.minimum_loss, 7))
    if objective.kind.squared and objective.loss != "sse":
        return [loss, html("Σr² = {sse}", sse=loss_texts(run, steps, 7, objective.stop_scale()))]
    if objective.loss == "huber":
        return [loss, least, html("δ = {delta}", delta=format_number(objective.delta, 7))]
    return [loss, least]


def _outcome(run: Run) -> Html:
    if run.status is Status.CONVERGED:
        return notice("good", tr(run.verdict.message))
    button = {advice_event(run.advice): tr(run.advice.action)} if run.advice else {}
    return notice("bad" if run.status is Status.DIVERGED else "mixed", tr(run.verdict.message), button)
