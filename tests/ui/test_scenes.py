"""An experiment is a value, and its scene depends on nothing else but the data and the language."""

import dataclasses
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from core import InputError
from core.fitting import samples
from ui.data.dataset import Dataset
from ui.experiment import Experiment
from ui.lessons.stops import STOPS
from ui.memory import Memory
from ui.player.payload import encode
from ui.scenes import scene_of
from ui.scenes.residuals import blended_sse
from ui.settings.optimizers import RUNNERS
from ui.stored import from_code, from_json, to_code
from ui.translation import speaking

ROOT = Path(__file__).parents[2]
LESSON = [Experiment(stop.page, stop.settings) for stop in STOPS.values()]


def drawn(experiment, table=None, language="en", memory=None):
    with speaking(language):
        return json.loads(encode(scene_of(experiment, table, language, memory)))


def test_nothing_can_change_an_experiment():
    runners = [{"optimizer": "adam"}]
    experiment = Experiment("optimizers", {RUNNERS.id: runners, "data.source": "b"})
    same = from_code(to_code(experiment))
    for handed_out in (
        runners,
        experiment[RUNNERS],
        experiment.settings[RUNNERS.id],
        Experiment("data")[RUNNERS],
    ):
        handed_out[0]["optimizer"] = "lion"
    with pytest.raises(dataclasses.FrozenInstanceError):
        experiment.page = "data"
    assert {experiment, same} == {
        Experiment("optimizers", {"data.source": "b", RUNNERS.id: [{"optimizer": "adam"}]})
    }
    assert Experiment("data")[RUNNERS][0] == {"optimizer": "sgd"}
    assert experiment.but({"data.source": "a"}) != experiment


@pytest.mark.parametrize("language", ["en", "zh-CN"])
@pytest.mark.parametrize(
    "experiment", [*LESSON, Experiment("data"), Experiment("start"), Experiment("practice")]
)
def test_a_page_shows_the_scene_of_its_experiment(open_page, scenes, experiment, language):
    app = open_page(experiment.page, experiment.settings | {"view.language": language})
    assert scenes(app)[0] == drawn(experiment, language=language)


def test_neither_memory_nor_other_threads_change_a_scene():
    jobs = [(experiment, None, language) for experiment in LESSON for language in ("en", "zh-TW")]
    fresh, memory = [drawn(*job) for job in jobs], Memory()
    assert [drawn(*job, memory) for job in reversed(jobs)] == fresh[::-1]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda job: drawn(*job), jobs)) == fresh


def test_own_data_comes_beside_the_experiment_or_inside_it():
    own, (x, y) = {"data.source": "own"}, samples.anscombe(1)
    rows = "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True))
    inside = Experiment("data", own, data={"csv": f"x,y\n{rows}", "columns": 2, "time_unit": None})
    assert drawn(inside) == drawn(Experiment("data", own), Dataset(x, y)) != drawn(Experiment("data", own))


def test_a_scene_opens_on_the_experiments_frame():
    opened = (scene_of(Experiment("descent", {"descent.steps": 9}, frame)) for frame in (4, 400))
    assert [scene.start_frame for scene in opened] == [4, 9]


def test_one_runner_in_the_race_takes_the_descent_pages_path():
    race = {RUNNERS.id: [{"optimizer": "nesterov"}], "optimizers.fairness": "same"}
    solo, raced = (
        scene_of(Experiment("descent", {"descent.optimizer": "nesterov"})),
        scene_of(Experiment("optimizers", race)),
    )
    (path,), (raced_path,) = (
        [mark for panel in each.panels for mark in panel.marks if mark.id.startswith("path")]
        for each in (solo, raced)
    )
    assert path.channels["x"].values.tolist() == raced_path.channels["x"].values.tolist()
    assert solo.dials[0].limit == raced.dials[0].limit is not None


@pytest.mark.parametrize(
    ("experiment", "language", "words"),
    [
        (Experiment("descent", {"descent.steps": 0}), "en", "descent.steps"),
        (Experiment("descent", {"descent.optimizer": ["sgd"]}), "en", "descent.optimizer"),
        (Experiment("descent", {"descent.speed": 1}), "en", "no setting called"),
        (Experiment("elsewhere"), "en", "elsewhere"),
        (Experiment("descent"), "xx", "zh-TW"),
    ],
)
def test_a_bad_experiment_names_its_fault(experiment, language, words):
    with pytest.raises(InputError, match=words):
        scene_of(experiment, language=language)


def test_lists_nested_without_end_are_damage():
    nested = "[" * 400 + "]" * 400
    with pytest.raises(InputError, match="damaged"):
        from_json(f'{{"version":1,"page":"data","settings":{{"a":{nested}}},"frame":0,"data":null}}'.encode())


def test_a_cold_server_knows_every_setting():
    def declared(modules):
        script = f"import {modules}, ui.settings.kinds as kinds; print(sorted(kinds.REGISTRY))"
        return subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)

    everything = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts) for path in (ROOT / "ui").rglob("[a-z]*.py")
    ]
    assert "derivative.view" in declared("ui") == declared(", ".join(everything))


def test_blended_sse_is_the_sse_of_the_blend():
    first, second = np.random.default_rng(2).normal(size=(2, 30))
    shares = np.linspace(0, 1, 7)
    expected = [np.sum(((1 - share) * first + share * second) ** 2) for share in shares]
    assert blended_sse(first, second, shares) == pytest.approx(expected)
