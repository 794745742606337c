"""An experiment: one value that is the link, the saved file and all that a scene depends on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

import orjson

from . import settings
from .engine import Message
from .settings.kinds import Setting

T = TypeVar("T")

PAGES = {
    "start": Message("Descent Lab"),
    "residuals": Message("Residuals"),
    "derivative": Message("Derivative"),
    "descent": Message("Gradient descent"),
    "optimizers": Message("Optimizers"),
    "data": Message("Your data"),
    "scale": Message("Scale"),
    "practice": Message("Practice"),
}


def page_defaults(page: str) -> dict[str, object]:
    """Every setting that this page depends on, at its default."""
    return settings.defaults("fitting" if page == "data" else page, "data", "edits", "model", "app", "lesson")


@dataclass(frozen=True, init=False, repr=False)
class Experiment:
    """`settings` maps ids to values, and those left out have their defaults. `data` is the visitor's own
    table, if they asked for it to be stored. Both are held as JSON, so nothing can change them afterwards."""

    page: str
    frame: int
    _values: tuple[tuple[str, bytes], ...]
    _table: tuple[Any, bytes] | None

    def __init__(
        self,
        page: str,
        settings: Mapping[str, object] = {},
        frame: int = 0,
        data: Mapping[str, Any] | None = None,
    ) -> None:
        values = {id: _json(value) for id, value in sorted(settings.items())}
        # The points may be many megabytes of text, which is not worth a copy.
        table = None if data is None else (data.get("csv"), _json({**data, "csv": None}))
        vars(self).update(page=page, frame=frame, _values=tuple(values.items()), _table=table, _by_id=values)

    def __repr__(self) -> str:
        return f"Experiment({self.page!r}, {self.settings!r}, {self.frame})"

    def __getitem__(self, setting: Setting[T]) -> T:
        value: T = orjson.loads(vars(self)["_by_id"].get(setting.id) or _json(setting.default))
        return value

    @property
    def settings(self) -> dict[str, Any]:
        return {id: orjson.loads(value) for id, value in self._values}

    @property
    def data(self) -> dict[str, Any] | None:
        return self._table and orjson.loads(self._table[1]) | {"csv": self._table[0]}

    def but(self, changes: Mapping[str, object]) -> "Experiment":
        return Experiment(self.page, self.settings | dict(changes), self.frame, self.data)


def _json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_SORT_KEYS)
