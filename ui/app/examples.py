"""The menu of a page's examples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ui import settings
from ui.app import controls, player, session
from ui.app.rate_changes import forget_rates
from ui.lessons.examples import Example
from ui.settings.kinds import Setting
from ui.translation import tr


@dataclass(frozen=True)
class Examples:
    page: str
    by_id: Mapping[str, Example]
    # Ways of looking at a run. Changing one does not leave the example.
    views: Sequence[Setting[Any]] = ()

    def settings(self, id: str) -> dict[str, object]:
        """Everything that the example sets. One that uses no data leaves the points and the model alone."""
        values = self.by_id[id].values
        defaults = settings.defaults(self.page, *(("model", "edits") if "data.source" in values else ()))
        for view in self.views:
            del defaults[view.id]
        return defaults | values

    def current(self) -> str:
        """The id of the example that the present settings amount to, or ""."""
        views = {view.id for view in self.views}
        for id, example in self.by_id.items():
            # Most examples differ in a value of their own, which is far quicker to see.
            own = {name: value for name, value in example.values.items() if name not in views}
            if session.current(own) != own:
                continue
            wanted = {name: value for name, value in self.settings(id).items() if name not in views}
            if session.current(wanted) == wanted:
                return id
        return ""

    def control(self, width: int = 240) -> None:
        names = {id: tr(example.name) for id, example in self.by_id.items()}
        binding = controls.bound(f"{self.page}-example", self.current() or None, self._open)
        controls.menu(tr("Example"), names, index=None, placeholder=tr("Choose one"), width=width, **binding)

    def _open(self, id: str | None) -> None:
        session.apply_preset(self.settings(id) if id else settings.defaults(self.page))
        forget_rates(self.page)
        player.cue(0)
