"""The "Take it home" fold at the foot of a page. Nothing else here is imported until it is opened."""

from collections.abc import Mapping

from core import Message, Run
from ui.app import controls
from ui.data.dataset import Dataset
from ui.player import Scene
from ui.translation import tr


def take_home(
    scene: Scene,
    player: str,
    heading: Message,
    dataset: Dataset | None = None,
    runs: Mapping[str, Run] | None = None,
) -> None:
    """`player` is the key that the scene was shown under. `runs`, by name, add numbers and code."""
    if (fold := controls.fold(tr("Take it home"), "home")).open:
        from ui.app.offers import show_offers

        with fold:
            show_offers(scene, player, tr(heading), runs or {}, dataset)
