"""Everything a visitor can choose, declared once with a stable id, a default and its allowed values.

Values are plain JSON and live in the visitor's own session, apart from any widget. So they survive a change
of page or language, and a preset is nothing more than a mapping of ids to values.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, Generic, Self, TypeVar

import streamlit as st

from core import InputError

T = TypeVar("T")

REGISTRY: dict[str, "Setting[Any]"] = {}


def _chosen() -> dict[str, Any]:
    chosen: dict[str, Any] = st.session_state.setdefault("settings", {})
    return chosen


class Setting(Generic[T]):
    def __init__(self, id: str, default: T, accepts: Callable[[Any], bool]) -> None:
        self.id = id
        self.default = default
        self.accepts = accepts
        self.causes: tuple[str, ...] = ()
        self.reveals_data: Callable[[], bool] = lambda: False
        REGISTRY[id] = self

    def resets_with(self, *causes: str) -> Self:
        """Return to the default when the visitor changes a setting whose id starts with one of these.

        A rate tuned for one data set, say, would wreck the first run on the next.
        """
        self.causes = causes
        return self

    def in_data_units(self, when: Callable[[], bool] = lambda: True) -> Self:
        """The value would give some of the visitor's data away, so it is stored only with that data."""
        self.reveals_data = when
        return self

    def get(self) -> T:
        value: T = _chosen().get(self.id, self.default)
        return value

    def set(self, value: T) -> None:
        apply({self.id: value})
        reset_dependants([self.id], spared=[self.id])

    def reset(self) -> None:
        _chosen().pop(self.id, None)

    def untuned(self) -> T:
        """The value without whatever suits one data set only."""
        return self.default


def is_number(value: object, low: float = -1e300, high: float = 1e300) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high


def is_integer(value: object, low: int, high: int) -> bool:
    return isinstance(value, int) and is_number(value, low, high)


def is_numbers(value: object, most: int) -> bool:
    return isinstance(value, list) and len(value) <= most and all(map(is_number, value))


class Choice(Setting[str]):
    def __init__(self, id: str, default: str, options: Iterable[str]) -> None:
        self.options = tuple(options)
        super().__init__(id, default, lambda value: value in self.options)


class Flag(Setting[bool]):
    def __init__(self, id: str, default: bool) -> None:
        super().__init__(id, default, lambda value: isinstance(value, bool))


class Integer(Setting[int]):
    def __init__(self, id: str, default: int, low: int, high: int) -> None:
        self.low, self.high = low, high
        super().__init__(id, default, lambda value: is_integer(value, low, high))


class Real(Setting[float]):
    def __init__(self, id: str, default: float, low: float, high: float) -> None:
        self.low, self.high = low, high
        super().__init__(id, default, lambda value: is_number(value, low, high))


class OptionalNumber(Setting[float | None]):
    """A number that is None until the visitor gives one."""

    def __init__(self, id: str, low: float, high: float) -> None:
        self.low, self.high = low, high
        super().__init__(id, None, lambda value: value is None or is_number(value, low, high))


class Text(Setting[str]):
    def __init__(self, id: str, default: str, longest: int) -> None:
        self.longest = longest
        super().__init__(id, default, lambda value: isinstance(value, str) and len(value) <= longest)


def apply(values: Mapping[str, object]) -> None:
    """Take all of these values or, if any is not allowed, none. Nothing else is reset."""
    for id, value in values.items():
        if id not in REGISTRY:
            raise InputError("There is no setting called {name}.", name=id)
        if not REGISTRY[id].accepts(value):
            raise InputError("The value given for {name} is outside what that setting allows.", name=id)
    _chosen().update(values)


def apply_preset(values: Mapping[str, object]) -> None:
    """Like `apply`, but whatever else was tuned for a value that changes is reset, on every page."""
    before = current(id for id in values if id in REGISTRY)
    apply(values)
    reset_dependants([id for id in values if values[id] != before[id]], spared=values)


def reset_dependants(changed: Collection[str], spared: Collection[str] = ()) -> None:
    for setting in list(REGISTRY.values()):
        if setting.id not in spared and any(id.startswith(setting.causes) for id in changed):
            untuned = setting.untuned()
            setting.reset()
            if untuned != setting.default:
                apply({setting.id: untuned})


def snapshot() -> dict[str, object]:
    """A copy of every value that has been set."""
    return dict(_chosen())


def current(ids: Iterable[str]) -> dict[str, object]:
    chosen = _chosen()
    return {id: chosen.get(id, REGISTRY[id].default) for id in ids}


def defaults(*groups: str) -> dict[str, object]:
    """The default of every setting whose id starts with one of these groups, such as "descent"."""
    return {id: setting.default for id, setting in list(REGISTRY.items()) if id.partition(".")[0] in groups}
