"""The menu that adds, changes and removes runners."""

import math
from contextlib import suppress
from functools import partial

import streamlit as st

from core import MAX_RUNNERS, OPTIMIZERS, SCHEDULES, InputError
from ui.app import controls, session
from ui.app.data.choice import current_setup
from ui.scenes.runs.optimizers import race_of
from ui.scenes.runs.race import runner_names
from ui.settings.optimizers import EXPLAINED, FAIRNESS, RUNNERS, Entry, runner_limits
from ui.translation import tr

_EDITED = "optimizers edited runner"


def menu() -> None:
    entries = session.get(RUNNERS)
    names = runner_names([entry["optimizer"] for entry in entries])
    index = min(st.session_state.get(_EDITED, 0), len(entries) - 1)
    is_full = len(entries) == MAX_RUNNERS
    with st.container(horizontal=True, vertical_alignment="bottom", width=480):
        rules, bound = (
            {id: rule.name for id, rule in OPTIMIZERS.items()},
            controls.bound("add-runner", None, _add),
        )
        hint = tr("{most} is the most", most=MAX_RUNNERS) if is_full else tr("Choose one")
        controls.menu(tr("Add a runner"), rules, index=None, placeholder=hint, disabled=is_full, **bound)
        st.button(
            tr("All twelve") if len(OPTIMIZERS) == MAX_RUNNERS else tr("Twelve at once"), on_click=_enter_all
        )
    with st.container(width=480):
        bound = controls.bound("edited-runner", index, partial(st.session_state.__setitem__, _EDITED))
        st.pills(
            tr("Change a runner"), range(len(names)), format_func=names.__getitem__, required=True, **bound
        )
        _fields(index, entries[index])
        label, remove = tr("Remove {name}", name=names[index]), partial(_remove, index)
        st.button(label, icon=":material/delete:", disabled=len(entries) == 1, on_click=remove)


def _fields(index: int, entry: Entry) -> None:
    def number(name: str, label: str, shown: float | None, step: float) -> None:
        value = None if shown is None else float(shown)
        binding = controls.bound(f"runner-{name}", value, partial(_change, index, name))
        low, high = runner_limits(entry["optimizer"])[name]
        st.number_input(label, low, high, None, step, "%g", placeholder=tr("automatic"), **binding)

    left, right = st.columns([2, 3])
    with left:
        rate = _rates_in_use()[index]
        number("learning_rate", tr("Rate"), rate, 10.0 ** (math.floor(math.log10(rate or 0.1)) - 1))
    with right:
        chosen, change = entry.get("schedule", "constant"), partial(_change, index, "schedule")
        schedules = {id: tr(schedule.name) for id, schedule in SCHEDULES.items()}
        controls.menu(tr("Schedule"), schedules, **controls.bound("runner-schedule", chosen, change))
    defaults = OPTIMIZERS[entry["optimizer"]].settings
    for (name, declared), column in zip(defaults.items(), st.columns(max(len(defaults), 2)), strict=False):
        with column:
            number(name, declared.symbol, entry.get(name, declared.default), 0.01)


def _rates_in_use() -> list[float | None]:
    """The menu has to work when the race is refused, since it is one way to put that right."""
    with suppress(InputError):
        return [run.learning_rate for run in race_of(current_setup()).runs]
    return [entry.get("learning_rate") for entry in session.get(RUNNERS)]


def _with(entry: Entry, name: str, value: object) -> Entry:
    return {key: kept for key, kept in (entry | {name: value}).items() if kept is not None}


def _change(index: int, name: str, value: object) -> None:
    entries, fairness = list(session.get(RUNNERS)), session.get(FAIRNESS)
    if name == "learning_rate" and fairness != "own":
        # Typing one rate must not change the others.
        entries = [_with(entry, name, rate) for entry, rate in zip(entries, _rates_in_use(), strict=True)]
        fairness = "own"
    entries[index] = _with(entries[index], name, value)
    session.apply({RUNNERS.id: entries, FAIRNESS.id: fairness})


def _add(optimizer: str | None) -> None:
    if optimizer:
        session.put(RUNNERS, [*session.get(RUNNERS), {"optimizer": optimizer}])
        st.session_state[_EDITED] = len(session.get(RUNNERS)) - 1


def _enter_all() -> None:
    """Each optimizer once, while there is room. Those already running keep their settings and colours."""
    kept: dict[str, Entry] = {}
    for entry in [*session.get(RUNNERS), *({"optimizer": id} for id in OPTIMIZERS)]:
        kept.setdefault(entry["optimizer"], entry)
    session.put(RUNNERS, list(kept.values())[:MAX_RUNNERS])


def _remove(index: int) -> None:
    entries, explained = session.get(RUNNERS), session.get(EXPLAINED)
    if len(entries) == 1:
        return
    session.put(RUNNERS, entries[:index] + entries[index + 1 :])
    if explained is not None and explained >= index:
        session.put(EXPLAINED, None if explained == index else explained - 1)
