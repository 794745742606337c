"""The visitor's experiment on this page with their data, and its scene."""

from core import Message
from ui.app import session
from ui.app.navigation import current_page
from ui.data.dataset import Dataset
from ui.data.samples import SAMPLES
from ui.player import Scene
from ui.scenes import scene_of
from ui.scenes.setup import Setup
from ui.settings.data import EDITS, SOURCE
from ui.translation import language

from . import own

# Every source but the visitor's own tables.
NAMES = {id: sample.name for id, sample in SAMPLES.items()}
NAMES |= {"generator": Message("Generated"), "points": Message("Given points")}


def current_setup() -> Setup:
    experiment = session.experiment(current_page())
    attempt = own.in_use() if experiment[SOURCE] == "own" else None
    return Setup(experiment, attempt.dataset if attempt else None, session.memory())


def current_scene(setup: Setup | None = None) -> Scene:
    setup = setup or current_setup()
    return scene_of(setup.experiment, setup.table, language(), setup.memory)


def source() -> str:
    return current_setup().source


def unedited_data() -> Dataset:
    return current_setup().unedited


def current_data() -> Dataset:
    setup = current_setup()
    dataset = setup.dataset
    if setup.source == "own" and (attempt := own.in_use()):
        own.note_edits(attempt, setup[EDITS])
    return dataset
