"""The kinds of setting. Each has a stable id, a default and its allowed values, which are plain JSON."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Generic, Self, TypeVar

from ..engine import Hyperparameter, InputError

T = TypeVar("T")

REGISTRY: dict[str, "Setting[Any]"] = {}


class Setting(Generic[T]):
    def __init__(self, id: str, default: T, accepts: Callable[[Any], bool]) -> None:
        self.id = id
        self.default = default
        self.accepts = accepts
        self.causes: tuple[str, ...] = ()
        self.reveals_data: Callable[[Any], bool] = lambda experiment: False
        REGISTRY[id] = self

    def resets_with(self, *causes: str) -> Self:
        """Return to the default when the visitor changes a setting whose id starts with one of these.

        A rate tuned for one data set, say, would wreck the first run on the next.
        """
        self.causes = causes
        return self

    def in_data_units(self, when: Callable[[Any], bool] = lambda experiment: True) -> Self:
        """The value would give some of the visitor's data away, so it is stored only with that data."""
        self.reveals_data = when
        return self

    def untuned(self, value: T) -> T:
        """The value without whatever suits one data set only."""
        return self.default


def is_number(value: object, low: float = -1e300, high: float = 1e300) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high


def is_integer(value: object, low: int, high: int) -> bool:
    return isinstance(value, int) and is_number(value, low, high)


def is_integers(value: object, most: int, high: int) -> bool:
    return isinstance(value, list) and len(value) <= most and all(is_integer(each, 0, high) for each in value)


def is_numbers(value: object, most: int) -> bool:
    return isinstance(value, list) and len(value) <= most and all(map(is_number, value))


class Choice(Setting[str]):
    def __init__(self, id: str, default: str, options: Collection[str]) -> None:
        self.options = options
        super().__init__(id, default, lambda value: isinstance(value, str) and value in options)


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
        super().__init__(id, default, lambda value: isinstance(value, str) and len(value) <= longest)


def check(values: Mapping[str, object]) -> None:
    for id, value in values.items():
        if id not in REGISTRY:
            raise InputError("There is no setting called {name}.", name=id)
        if not REGISTRY[id].accepts(value):
            raise InputError("The value given for {name} is outside what that setting allows.", name=id)


def defaults(*groups: str) -> dict[str, object]:
    """The default of every setting whose id starts with one of these groups, such as "descent"."""
    return {id: setting.default for id, setting in list(REGISTRY.items()) if id.partition(".")[0] in groups}


def limits_of(setting: Hyperparameter) -> tuple[float, float]:
    """The least and the greatest value that a box for it takes."""
    farthest = 1e100 if setting.in_units_of_y else 1e300
    return (1e-300 if setting.positive else 0.0), min(round(setting.below - 1e-6, 12), farthest)
