"""One visitor's session: the settings that they have chosen, and results kept between reruns.

Settings live here apart from any widget, so they survive a change of page or language. Nothing here is
shared between visitors.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from ui import translation
from ui.app.internals import has_visitor
from ui.experiment import Experiment, page_defaults
from ui.memory import Memory
from ui.settings.app import LANGUAGE
from ui.settings.data import READING
from ui.settings.kinds import REGISTRY, Setting, check

T = TypeVar("T")


def _chosen() -> dict[str, Any]:
    chosen: dict[str, Any] = st.session_state.setdefault("settings", {})
    return chosen


def get(setting: Setting[T]) -> T:
    value: T = _chosen().get(setting.id, setting.default)
    return value


def put(setting: Setting[T], value: T) -> None:
    apply({setting.id: value})
    reset_dependants([setting.id], spared=[setting.id])


def setter(setting: Setting[T]) -> Callable[[T], None]:
    return partial(put, setting)


def reset(setting: Setting[Any]) -> None:
    _chosen().pop(setting.id, None)


def apply(values: Mapping[str, object]) -> None:
    """Take all of these values or, if any is not allowed, none. Nothing else is reset."""
    check(values)
    _chosen().update(values)


def apply_preset(values: Mapping[str, object]) -> None:
    """Like `apply`, but whatever else was tuned for a value that changes is reset, on every page."""
    before = current(id for id in values if id in REGISTRY)
    apply(values)
    reset_dependants([id for id in values if values[id] != before[id]], spared=values)


def reset_dependants(changed: Collection[str], spared: Collection[str] = ()) -> None:
    for setting in REGISTRY.values():
        if setting.id not in spared and any(id.startswith(setting.causes) for id in changed):
            untuned = setting.untuned(get(setting))
            reset(setting)
            if untuned != setting.default:
                apply({setting.id: untuned})


def snapshot() -> dict[str, object]:
    """A copy of every value that has been set."""
    return dict(_chosen())


def current(ids: Iterable[str]) -> dict[str, object]:
    chosen = _chosen()
    return {id: chosen.get(id, REGISTRY[id].default) for id in ids}


def experiment(page: str) -> Experiment:
    """The choices that this page depends on. How a file is read belongs to the file, and is left out."""
    ids = page_defaults(page).keys() - {READING.id}
    return Experiment(page, {id: value for id, value in _chosen().items() if id in ids})


def memory() -> Memory:
    kept: Memory = st.session_state.setdefault("remembered", Memory())
    return kept


def remember(slot: str, key: object, compute: Callable[[], T]) -> T:
    return memory().remember(slot, key, compute)


def forget(slot: str) -> None:
    memory().pop(slot, None)


def _language() -> str:
    return get(LANGUAGE) or translation.language_of(st.context.locale or "") if has_visitor() else "en"


translation.ask_language = _language
