"""The gradient descent page's controls, and what its player's events do."""

from contextlib import suppress

import streamlit as st

from core import LOSSES, OPTIMIZERS, SCHEDULES, InputError, Run
from core.common.formatting import format_number
from ui import controls, settings
from ui.data import current_regression
from ui.figures.equations import parameter_names
from ui.figures.loss_map import LossMap
from ui.player import Event
from ui.rate_changes import changed_rates
from ui.translation import tr, tr_markdown

from .examples import EXAMPLES
from .experiment import Experiment, advice_event, take_advice
from .settings import HELD, OPTIMIZER, RATE, SCHEDULE, SOLID, STOP, TRAINING


def main_controls() -> None:
    EXAMPLES.control()
    before = TRAINING.loss.get()
    TRAINING.loss_control(lambda: _switch_loss(before))
    controls.select(OPTIMIZER, tr("Optimizer"), {id: rule.name for id, rule in OPTIMIZERS.items()}, width=140)
    TRAINING.standardize_control()
    controls.toggle(SOLID, "3D")


def _switch_loss(before: str) -> None:
    if LOSSES[before].squared and LOSSES[TRAINING.loss.get()].squared:
        st.session_state["descent switch"] = (before, _run_settings())


def _run_settings() -> dict[str, object]:
    return settings.current(settings.defaults("descent", "data", "model", "edits").keys() - {SOLID.id})


def _loss_just_left() -> str | None:
    """The loss before a change of convention, until anything else is changed."""
    before, right_after = st.session_state.get("descent switch", (None, None))
    if right_after == _run_settings():
        return str(before)
    st.session_state.pop("descent switch", None)
    return None


def explanation(experiment: Experiment) -> None:
    """One line above the figures: what a change did to the rate, or what to watch."""
    objective, run = experiment.objective, experiment.run
    before, rate = _loss_just_left(), RATE.get()
    changed = changed_rates("descent", _run_settings(), {"": run.learning_rate}, [""] if rate is None else [])
    with st.container(horizontal=True, vertical_alignment="center", key="explanation"):
        if before and not run.runner.adaptive and not run.batch_size:
            on_before = objective.equivalent_rate(run.learning_rate, before)
            st.markdown(
                tr_markdown(
                    "Rate {rate} on {loss} takes the same steps as rate {other_rate} on {other_loss}.",
                    rate=format_number(run.learning_rate),
                    loss=objective.kind.formula,
                    other_rate=format_number(on_before),
                    other_loss=LOSSES[before].formula,
                ),
                width="content",
            )
            if rate is not None:
                same = float(f"{rate * rate / on_before:.12g}")
                label = tr("Keep the old steps: rate {rate}", rate=format_number(same))
                st.button(label, on_click=controls.guarded(lambda: RATE.set(same)), type="tertiary")
        elif changed:
            st.markdown(tr_markdown(changed))
        elif example := EXAMPLES.current():
            st.markdown(tr_markdown(EXAMPLES.by_id[example].watch))
        else:
            st.markdown(
                tr("Each step moves the parameters against the gradient. Click the loss to choose the start.")
            )


def more_controls() -> None:
    """These need no run, so they stay usable when a run is refused."""
    TRAINING.more_controls()
    left, middle, right = st.columns(3)
    with left:
        controls.optional_number(RATE, tr("Exact rate"), placeholder=tr("a safe one"), step=0.001)
    with middle:
        controls.select(SCHEDULE, tr("Schedule"), {id: tr(plan.name) for id, plan in SCHEDULES.items()})
    with right:
        loss = LOSSES[TRAINING.loss.get()]
        watched = "Σr²" if loss.squared else loss.formula.removesuffix("/n")
        label = tr("Stop when {sum} changes by", sum=watched)
        controls.optional_number(STOP, label, placeholder=tr("never"), step=0.001)
    TRAINING.model_controls()
    # The page itself says why there is no fit.
    with suppress(InputError):
        names = parameter_names(current_regression().fit)
        TRAINING.start_controls(names, [0.0] * len(names))


def parameter_controls(experiment: Experiment, loss_map: LossMap) -> None:
    names = parameter_names(experiment.objective.regression.fit)
    if len(names) > 1:
        options = {-1: tr("none"), **dict(enumerate(names))}
        held = next(iter(experiment.objective.held), -1)
        binding = controls.bound(HELD.id, held, lambda index: HELD.set(None if index < 0 else index))
        st.selectbox(
            tr("Hold a parameter at its start"), list(options), format_func=options.__getitem__, **binding
        )
    if len(loss_map.free) > 2:
        TRAINING.pair_control({index: names[index] for index in loss_map.free}, loss_map.axes)


def handle(event: Event, run: Run, loss_map: LossMap) -> None:
    if event.name == "start":
        TRAINING.start.set(loss_map.start_at(event))
    elif event.name == "rate":
        RATE.set(event.x)
    elif run.advice and event.name == advice_event(run.advice):
        take_advice(run.advice)
