"""The menu that adds, changes and removes runners."""

import math
from contextlib import suppress
from functools import partial

import streamlit as st

from core import MAX_RUNNERS, OPTIMIZERS, SCHEDULES, InputError
from ui import controls, settings
from ui.translation import tr

from .race import current_race, runner_names
from .rules import SYMBOLS
from .settings import EXPLAINED, FAIRNESS, LIMITS, RUNNERS, Entry

_EDITED = "optimizers edited runner"


def menu() -> None:
    entries = RUNNERS.get()
    names = runner_names([entry["optimizer"] for entry in entries])
    index = min(st.session_state.get(_EDITED, 0), len(entries) - 1)
    is_full = len(entries) == MAX_RUNNERS
    with st.container(horizontal=True, vertical_alignment="bottom", width=480):
        st.selectbox(
            tr("Add a runner"),
            list(OPTIMIZERS),
            index=None,
            format_func=lambda id: OPTIMIZERS[id].name,
            placeholder=tr("{most} is the most", most=MAX_RUNNERS) if is_full else tr("Choose one"),
            filter_mode=None,
            disabled=is_full,
            **controls.bound("add-runner", None, _add),
        )
        st.button(tr("All twelve"), on_click=_enter_all)
    with st.container(width=480):
        st.pills(
            tr("Change a runner"),
            range(len(names)),
            format_func=names.__getitem__,
            required=True,
            **controls.bound("edited-runner", index, partial(st.session_state.__setitem__, _EDITED)),
        )
        _fields(index, entries[index])
        st.button(
            tr("Remove {name}", name=names[index]),
            icon=":material/delete:",
            disabled=len(entries) == 1,
            on_click=partial(_remove, index),
        )


def _fields(index: int, entry: Entry) -> None:
    def number(name: str, label: str, shown: float | None, step: float) -> None:
        value = None if shown is None else float(shown)
        binding = controls.bound(f"runner-{name}", value, partial(_change, index, name))
        st.number_input(label, *LIMITS[name], None, step, "%g", placeholder=tr("automatic"), **binding)

    left, right = st.columns([2, 3])
    with left:
        rate = _rates_in_use()[index]
        number("learning_rate", tr("Rate"), rate, 10.0 ** (math.floor(math.log10(rate or 0.1)) - 1))
    right.selectbox(
        tr("Schedule"),
        list(SCHEDULES),
        format_func={id: tr(schedule.name) for id, schedule in SCHEDULES.items()}.__getitem__,
        filter_mode=None,
        **controls.bound(
            "runner-schedule", entry.get("schedule", "constant"), partial(_change, index, "schedule")
        ),
    )
    defaults = OPTIMIZERS[entry["optimizer"]].settings
    for (name, default), column in zip(defaults.items(), st.columns(max(len(defaults), 2)), strict=False):
        with column:
            number(name, SYMBOLS[name], entry.get(name, default), 0.01)


def _rates_in_use() -> list[float | None]:
    """The menu has to work when the race is refused, since it is one way to put that right."""
    with suppress(InputError):
        return [runner.learning_rate for runner in current_race().runners]
    return [entry.get("learning_rate") for entry in RUNNERS.get()]


def _with(entry: Entry, name: str, value: object) -> Entry:
    return {key: kept for key, kept in (entry | {name: value}).items() if kept is not None}


def _change(index: int, name: str, value: object) -> None:
    entries, fairness = list(RUNNERS.get()), FAIRNESS.get()
    if name == "learning_rate" and fairness != "own":
        # Typing one rate must not change the others.
        entries = [_with(entry, name, rate) for entry, rate in zip(entries, _rates_in_use(), strict=True)]
        fairness = "own"
    entries[index] = _with(entries[index], name, value)
    settings.apply({RUNNERS.id: entries, FAIRNESS.id: fairness})


def _add(optimizer: str | None) -> None:
    if optimizer:
        RUNNERS.set([*RUNNERS.get(), {"optimizer": optimizer}])
        st.session_state[_EDITED] = len(RUNNERS.get()) - 1


def _enter_all() -> None:
    """Each optimizer once. Those already running keep their settings and their colours."""
    kept: dict[str, Entry] = {}
    for entry in [*RUNNERS.get(), *({"optimizer": id} for id in OPTIMIZERS)]:
        kept.setdefault(entry["optimizer"], entry)
    RUNNERS.set(list(kept.values()))


def _remove(index: int) -> None:
    entries, explained = RUNNERS.get(), EXPLAINED.get()
    if len(entries) == 1:
        return
    RUNNERS.set(entries[:index] + entries[index + 1 :])
    if explained is not None and explained >= index:
        EXPLAINED.set(None if explained == index else explained - 1)
