"""Tells the visitor when a rate has changed that they did not set."""

from collections.abc import Collection

import streamlit as st

from core import Message
from core.common.formatting import format_number


def changed_rates(
    page: str, choices: dict[str, object], rates: dict[str, float], safe: Collection[str]
) -> Message | None:
    """What became of the rates that the page showed last. It is said until the `choices` change again.

    `rates` are by runner, or under "" for a single one. `safe` names those that the app chose.
    """
    now = (choices, rates)
    seen, message = st.session_state.get(f"{page} rates", (now, None))
    if seen != now:
        before = {name: seen[1].get(name, rates[name]) for name in safe}
        message = _describe({name: (old, rates[name]) for name, old in before.items() if old != rates[name]})
    st.session_state[f"{page} rates"] = (now, message)
    said: Message | None = message
    return said


def forget_rates(page: str) -> None:
    """An example brings its own rates, which are no change to tell of."""
    st.session_state.pop(f"{page} rates", None)


def _describe(changes: dict[str, tuple[float, float]]) -> Message | None:
    if "" in changes:
        old, new = map(format_number, changes[""])
        return Message("The rate went from {old} to {new}, a safe one for these settings.", old=old, new=new)
    each = [f"{name} {format_number(old)} → {format_number(new)}" for name, (old, new) in changes.items()]
    return Message("New safe rates for these settings: {changes}.", changes=", ".join(each)) if each else None
