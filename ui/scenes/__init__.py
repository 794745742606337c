"""From an experiment to its scene. Nothing here imports Streamlit or reads a session."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

from .. import settings
from ..data.dataset import Dataset
from ..engine import choose
from ..experiment import Experiment
from ..memory import Memory
from ..player import Scene
from ..translation import speaking
from .setup import Setup

STYLES = Path(__file__).with_name("styles")
# Each has a function `scene(setup)`. They are imported on use, as some bring in SymPy.
_MODULES = {
    "start": ".cover",
    "residuals": ".residuals",
    "derivative": ".derivative.views",
    "descent": ".runs.descent",
    "optimizers": ".runs.optimizers",
    "data": ".fit",
    "practice": ".practice",
}


def scene_of(
    experiment: Experiment, table: Dataset | None = None, language: str = "en", memory: Memory | None = None
) -> Scene:
    """The same arguments always give the same scene. `table` is the data for the source "own"."""
    settings.check(experiment.settings)
    module = import_module(choose(_MODULES, experiment.page), __name__)
    with speaking(language):
        scene: Scene = module.scene(Setup(experiment, table, memory))
    return replace(scene, start_frame=min(experiment.frame, scene.frames - 1)) if experiment.frame else scene
