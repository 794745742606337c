"""The gradient descent page's controls, and what its player's events do."""

from contextlib import suppress
from typing import Any

import numpy as np
import streamlit as st

from core import LOSSES, OPTIMIZERS, SCHEDULES, Advice, InputError, Objective, Run
from core.common.formatting import format_number
from ui import settings
from ui.app import controls, session
from ui.app.data.choice import current_setup
from ui.app.examples import Examples
from ui.app.rate_changes import changed_rates
from ui.app.training import TrainingControls
from ui.lessons.descents import DESCENTS
from ui.player import Event
from ui.scenes.figures.equations import parameter_names
from ui.scenes.figures.surface_map import SurfaceMap
from ui.scenes.runs.descent import advice_event
from ui.settings.descent import HELD, OPTIMIZER, RATE, SCHEDULE, STOP, TRAINING
from ui.settings.kinds import Setting
from ui.translation import tr, tr_markdown

SHARED = TrainingControls(TRAINING)
EXAMPLES = Examples("descent", DESCENTS, views=[TRAINING.in_3d])
# The setting behind each keyword of `descend` that advice may change.
_ADVISED: dict[str, Setting[Any]] = {
    "learning_rate": RATE,
    "optimizer": OPTIMIZER,
    "schedule": SCHEDULE,
    "stop_change": STOP,
    "steps": TRAINING.steps,
    "batch_size": TRAINING.batch,
    "standardize": TRAINING.standardize,
}


def main_controls() -> None:
    EXAMPLES.control()
    before = session.get(TRAINING.loss)
    SHARED.loss_control(lambda: _switch_loss(before))
    controls.select(OPTIMIZER, tr("Optimizer"), {id: rule.name for id, rule in OPTIMIZERS.items()}, width=140)
    SHARED.standardize_control()
    controls.toggle(TRAINING.in_3d, "3D")


def _switch_loss(before: str) -> None:
    if LOSSES[before].squared and LOSSES[session.get(TRAINING.loss)].squared:
        st.session_state["descent switch"] = (before, _run_settings())


def _run_settings() -> dict[str, object]:
    return session.current(
        settings.defaults("descent", "data", "model", "edits").keys() - {TRAINING.in_3d.id}
    )


def _loss_just_left() -> str | None:
    """The loss before a change of convention, until anything else is changed."""
    before, right_after = st.session_state.get("descent switch", (None, None))
    if right_after == _run_settings():
        return str(before)
    st.session_state.pop("descent switch", None)
    return None


def explanation(objective: Objective, run: Run) -> None:
    """One line above the figures: what a change did to the rate, or what to watch."""
    before, rate = _loss_just_left(), session.get(RATE)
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
                st.button(label, on_click=controls.guarded(lambda: session.put(RATE, same)), type="tertiary")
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
    SHARED.more_controls()
    left, middle, right = st.columns(3)
    with left:
        controls.optional_number(RATE, tr("Exact rate"), placeholder=tr("a safe one"), step=0.001)
    with middle:
        controls.select(SCHEDULE, tr("Schedule"), {id: tr(plan.name) for id, plan in SCHEDULES.items()})
    with right:
        loss = LOSSES[session.get(TRAINING.loss)]
        watched = "Σr²" if loss.squared else loss.formula.removesuffix("/n")
        label = tr("Stop when {sum} changes by", sum=watched)
        controls.optional_number(STOP, label, placeholder=tr("never"), step=0.001)
    SHARED.model_controls()
    # The page itself says why there is no fit.
    with suppress(InputError):
        names = parameter_names(current_setup().regression.fit)
        SHARED.start_controls(names, [0.0] * len(names))


def parameter_controls(objective: Objective, loss_map: SurfaceMap) -> None:
    names = parameter_names(objective.regression.fit)
    if len(names) > 1:
        options = {-1: tr("none"), **dict(enumerate(names))}
        held = next(iter(objective.held), -1)
        binding = controls.bound(HELD.id, held, lambda index: session.put(HELD, None if index < 0 else index))
        controls.menu(tr("Hold a parameter at its start"), options, **binding)
    if len(free := np.flatnonzero(objective.free).tolist()) > 2:
        SHARED.pair_control({index: names[index] for index in free}, loss_map.axes)


def handle(event: Event, run: Run, loss_map: SurfaceMap) -> None:
    if event.name == "start":
        SHARED.choose_start(event, loss_map)
    elif event.name == "rate":
        session.put(RATE, event.x)
    elif run.advice and event.name == advice_event(run.advice):
        take_advice(run.advice)


def take_advice(advice: Advice) -> None:
    changes = {_ADVISED[name].id: value for name, value in advice.changes.items()}
    # The engine's batch size for all the points is None, and the setting's is 0.
    session.apply({id: value or 0 if id == TRAINING.batch.id else value for id, value in changes.items()})
