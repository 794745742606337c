"""The optimizers page, without a browser."""

import base64
import html
import inspect
import json
import math
import re

import numpy as np
import pytest

from core import LANDSCAPES, OPTIMIZERS, Objective, Plan, Regression, Runner, descend_on
from core.descent.tuning import Tuning
from core.fitting import samples
from tests.ui.widgets import widget
from ui.app.optimizers.controls import EXAMPLES
from ui.data.dataset import Dataset
from ui.scenes.figures.landscape_map import LandscapeMap
from ui.scenes.runs.close_up import arrows_of
from ui.scenes.runs.rule_table import rule_in_numbers
from ui.settings.optimizers import EXPLAINED, RUNNERS, WINDOW

TWELVE = [{"optimizer": id} for id in OPTIMIZERS]


@pytest.fixture
def race(open_page):
    """Opens the page. Keywords are this page's settings."""

    def run(others=None, **own):
        return open_page("optimizers", (others or {}) | {f"optimizers.{k}": v for k, v in own.items()})

    return run


def text_of(markup):
    return html.unescape(re.sub("<[^>]*>", "", markup)).strip()


def number(text):
    powers = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")
    return float(text.replace("×10", "e").translate(powers))


def board(scene):
    """The scoreboard's rows by runner, from first place to last."""
    markup = scene["details"].partition('class="dl-board')[2]
    rows = [re.findall("<td>(.*?)</td>", row) for row in re.findall("<tr>(.*?)</tr>", markup)]
    return {
        text_of(cells[0].partition("<small")[0]): {
            "rate": number(cells[1]),
            "steps": None if cells[-3] == "—" else int(text_of(cells[-3])),
            "loss": number(cells[-2]),
            "status": text_of(cells[-1]),
        }
        for cells in rows
        if cells
    }


def channel(scene, id, name):
    mark = next(mark for panel in scene["panels"] for mark in panel["marks"] if mark.get("id") == id)
    array = scene["arrays"][mark["channels"][name]]
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"])


def data_a():
    return Objective(Regression(*samples.data_a()))


def test_opens_on_three_runners_that_reach_the_best_line(race, scenes):
    (scene,) = scenes(race())
    assert set(board(scene)) == {"SGD", "Momentum", "Adam"}
    assert (len(scene["panels"]), len(scene["times"])) == (3, 301)
    for index, row in enumerate(board(scene).values()):
        assert row["loss"] == pytest.approx(90.2842105263 / 20, rel=1e-5)
        assert row["status"] == "converged"
        ends = [channel(scene, f"walker{index}", axis)[[0, -1]] for axis in "xy"]
        np.testing.assert_allclose(ends, [[0, 0.61], [0, 3.2]], atol=1e-3)


@pytest.mark.parametrize("tolerance", [1.0, 1e-3])
def test_scoreboard_counts_the_steps_of_a_plain_momentum_loop(race, scenes, tolerance):
    x, y = samples.data_a()
    design, point, velocity, excess = np.column_stack([np.ones(20), x]), np.zeros(2), np.zeros(2), []
    for _ in range(301):
        excess.append(np.mean((design @ point - y) ** 2) - 90.2842105263 / 20)
        velocity = 0.9 * velocity - 0.01 * 2 / 20 * design.T @ (design @ point - y)
        point = point + velocity
    outside = np.flatnonzero(np.array(excess) > tolerance)
    assert len(outside) <= outside[-1], "it must dip within the tolerance and leave again"
    rows = board(scenes(race(fairness="same", shared_rate=0.01, tolerance=tolerance))[0])
    assert rows["Momentum"]["steps"] == outside[-1] + 1
    assert {row["rate"] for row in rows.values()} == {0.01}


def test_best_rates_do_at_least_as_well_as_a_shared_one(race, scenes):
    same, best = (board(scenes(race(fairness=fairness))[0]) for fairness in ("same", "best"))
    assert all(best[name]["steps"] <= (same[name]["steps"] or 301) for name in best)
    assert same["Adam"]["steps"] is None


def test_a_diverging_runner_is_marked_and_changes_nothing_else(race, scenes):
    def scene_at(rate):
        runners = [{"optimizer": "sgd", "learning_rate": own} for own in (rate, 0.02)]
        return scenes(race(fairness="own", runners=runners))[0]

    calm, wild = scene_at(0.01), scene_at(0.05)
    assert list(board(wild)) == ["SGD 2", "SGD 1"]
    assert board(wild)["SGD 1"]["status"].startswith("Diverged")
    assert board(wild)["SGD 2"] == board(calm)["SGD 2"]
    assert [panel["figure"] for panel in wild["panels"]] == [panel["figure"] for panel in calm["panels"]]
    np.testing.assert_array_equal(channel(wild, "path1", "x"), channel(calm, "path1", "x"))
    assert np.isfinite(channel(wild, "path0", "x")).sum() < 10, "its path ends where it leaves the map"
    assert np.isfinite(channel(wild, "out0", "x")[[0, -1]]).tolist() == [False, True]


def test_says_when_a_best_rate_is_at_the_edge(race, scenes):
    far_out = race(landscape="plateau", start=[-4, 2.5], steps=5, runners=[{"optimizer": "sgd"}])
    assert "SGD lies at the edge" in scenes(far_out)[0]["outcome"]
    assert scenes(race())[0]["outcome"] == ""


@pytest.mark.parametrize("example", EXAMPLES.by_id)
def test_examples_open_and_are_recognised(race, scenes, example):
    app = race({"model.degree": 3}, runners=TWELVE, steps=7)
    widget(app.selectbox, "optimizers-example").set_value(example).run()
    assert not app.exception
    assert not app.error
    assert widget(app.selectbox, "optimizers-example").value == example
    json.dumps(app.session_state["settings"], allow_nan=False)
    assert CLAIMS[example](board(scenes(app)[0]))


def first(rows):
    return next(iter(rows))


# What each example's caption promises.
CLAIMS = {
    "unfair": lambda rows: [name for name, row in rows.items() if row["steps"] is None] == ["Adam"],
    "three_rates": lambda rows: [row["status"][:4] for row in rows.values()] == ["conv", "Unfi", "Dive"],
    "adam_loses": lambda rows: first(rows) == "SGD" and rows["Adam"]["steps"] > 10 * rows["SGD"]["steps"],
    "narrow": lambda rows: rows["Momentum"]["steps"] and rows["SGD"]["steps"] is None,
    "inside_adam": lambda rows: rows["Adam"]["status"] == "converged",
    "six": lambda rows: len(rows) == 6 and rows[first(rows)]["steps"] and rows["SGD"]["steps"] is None,
    "escape": lambda rows: rows["Adam"]["steps"] < rows["SGD"]["steps"],
    "no_minimum": lambda rows: all(
        row["status"] == "diverged" and row["loss"] < -100 for row in rows.values()
    ),
    "hollows": lambda rows: first(rows) == "Momentum" and rows["SGD"]["status"] == "local minimum",
    "schedule": lambda rows: rows["SGD 2"]["steps"] and rows["SGD 1"]["status"].startswith("Hovering"),
}


@pytest.mark.parametrize("solid", [False, True])
@pytest.mark.parametrize("id", LANDSCAPES)
def test_every_landscape_starts_its_runners_together(race, scenes, id, solid):
    (scene,) = scenes(race(landscape=id, solid=solid, explained=1, steps=40))
    assert ("scene" in json.loads(scene["panels"][0]["figure"])["layout"]) == solid
    for index in range(3):
        start = [channel(scene, f"walker{index}", axis)[0] for axis in "xy"]
        np.testing.assert_allclose(start, LANDSCAPES[id].start, rtol=1e-6)


@pytest.mark.parametrize("id", LANDSCAPES)
def test_a_landscapes_map_keeps_the_order_of_its_heights(id):
    landscape = LANDSCAPES[id]
    drawn = LandscapeMap(landscape, "", landscape.start)
    places = np.random.default_rng(0).uniform(landscape.low, landscape.high, (200, 2))
    assert np.all(np.diff(drawn.losses(places[np.argsort(landscape.value(places))])) >= 0)
    np.testing.assert_allclose(drawn.losses(landscape.minima), 0, atol=1e-9)


@pytest.mark.parametrize(
    "choices",
    [
        {"model.degree": 4},
        {"model.degree": 15, "data.source": "tips"},
        {"model.intercept": False},
        {"model.intercept": False, "optimizers.solid": True},
        {"data.source": "iris_plane", "optimizers.solid": True},
        {"data.source": "life", "optimizers.standardize": False},
        {"data.source": "outlier", "optimizers.loss": "huber"},
        {"optimizers.loss": "absolute", "optimizers.batch": 3},
    ],
)
@pytest.mark.parametrize(("fairness", "explained"), [("same", None), ("best", 2)])
def test_any_model_can_race(race, scenes, choices, fairness, explained):
    (scene,) = scenes(race(choices, fairness=fairness, explained=explained, steps=60))
    assert len(scene["panels"]) == 3
    assert not any(row["status"].startswith("Diverged") for row in board(scene).values())


def test_large_data_races_or_says_what_is_too_much(race, scenes, monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.normal(size=200_000)
    dataset = Dataset(x, 2 * x + 1 + rng.normal(size=len(x)))
    monkeypatch.setattr("ui.scenes.setup.load_sample", lambda id: dataset)
    assert {row["status"] for row in board(scenes(race())[0]).values()} == {"converged"}
    assert "safe rate instead" in scenes(race(loss="huber", steps=40))[0]["outcome"]
    refused = race(loss="huber", steps=5000, runners=TWELVE)
    assert "keep everyone waiting" in refused.error[0].value


def test_tuning_is_skipped_when_it_would_fill_the_memory():
    objective = Objective(Regression(*samples.data_a(), degree=9), standardize=True)
    assert Tuning(objective, [Runner()] * 12, Plan(steps=5000)).obstacle
    assert Tuning(data_a(), [Runner()] * 12, Plan(steps=5000)).obstacle is None


@pytest.mark.parametrize(
    "formula", ["ln(-x) + y^2", "sqrt(1 - x^2 - y^2)", "x", "3", "1/(x y)", "|x| + |y|", "e^(x^2 y^2)"]
)
def test_awkward_formulas_still_race(race, scenes, formula):
    app = race(landscape="typed", formula=formula, explained=0, steps=50)
    assert not app.error
    assert len(board(scenes(app)[0])) == 3


def test_a_start_on_an_immense_slope_still_races(race, scenes):
    app = race(landscape="typed", formula="e^(x^2 y^2)", start=[4, 5], steps=20)
    assert len(board(scenes(app)[0])) == 3


@pytest.mark.parametrize("formula", ["x +", "", "__import__('os')", "sqrt(-1 - x^2)"])
def test_a_bad_formula_gets_a_message_and_stays(race, formula):
    app = race(landscape="typed", formula=formula)
    assert len(app.error) == 1
    assert widget(app.text_input, "optimizers.formula").value == formula


def evaluated(shown):
    """Works out a line of the rule from the digits on the screen."""
    text = re.sub(r"×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda power: f"e{number(power[1]):.0f}", shown)
    text = re.sub(r"√([\d.]+)", r"√(\1)", re.sub(r"\|(.*?)\|", r"abs(\1)", text))
    for old, new in {"−": "-", "×": "*", "²": "**2", "√": "sqrt", "<sup>": "**", "</sup>": ""}.items():
        text = text.replace(old, new)
    return eval(text, {"sqrt": math.sqrt, "sign": np.sign})  # noqa: S307


@pytest.mark.parametrize("schedule", ["constant", "cosine"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_written_rule_gives_the_step_that_was_taken(optimizer, schedule, monkeypatch):
    monkeypatch.setattr("ui.scenes.runs.rule_table.DIGITS", 12)
    run = descend_on(data_a(), Runner(optimizer, schedule=schedule), Plan(12, [1, -1], batch_size=7))
    table = rule_in_numbers(run, np.arange(12), [1, 0], ["b", "a"])
    for frame in range(12):
        markup = "".join(part if isinstance(part, str) else part.values[frame] for part in table.parts)
        cells = re.findall(r'<td colspan="\d">(?:([^=]*) = )?<b>(.*?)</b>', markup)
        sums = [(left, result) for left, result in cells if left and "∂" not in left]
        assert len(sums) >= 4
        for left, result in sums:
            # The parameters themselves are shown to six digits.
            precision = 2e-5 if "←" in left else 0
            assert evaluated(left.split(" ← ")[-1]) == pytest.approx(number(result), rel=1e-8, abs=precision)
        shown = [number(result) for _, result in cells[-4:]]
        step = run.points[frame + 1] - run.points[frame]
        np.testing.assert_allclose(shown[:2], step[::-1], rtol=1e-8)
        np.testing.assert_allclose(shown[2:], run.points[frame + 1, ::-1], rtol=1e-5)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_arrows_point_downhill_and_along_the_step(optimizer):
    landscape = LANDSCAPES["himmelblau"]
    run = descend_on(landscape, Runner(optimizer), Plan(steps=15))
    found = arrows_of(run, np.arange(15), [0, 1])
    points = run.points[:15, None]
    slopes = landscape.value(points + 1e-6 * np.eye(2)) - landscape.value(points - 1e-6 * np.eye(2))

    def unit(vectors):
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    np.testing.assert_allclose(unit(found.downhill), -unit(slopes), atol=1e-6)
    np.testing.assert_allclose(unit(found.step), unit(np.diff(run.points, axis=0)), atol=1e-9)
    if optimizer == "momentum":
        np.testing.assert_allclose(found.downhill + found.velocity, found.step, atol=1e-12)
        np.testing.assert_allclose(unit(found.velocity[1:]), unit(found.step[:-1]), atol=1e-9)


def test_folds_show_the_source_and_the_sweep(race, scenes):
    app = race(explained=2)
    app.session_state["fold-source"] = app.session_state["fold-forgiving"] = True
    app.run()
    assert re.findall(r"^def (\w+)|^@", app.code[0].value, re.MULTILINE) == ["adam", "blend"]
    assert app.code[0].value.partition("\n\n\n")[0] in inspect.getsource(OPTIMIZERS["adam"].rule)
    scene, forgiveness = scenes(app)
    traces = json.loads(forgiveness["panels"][1]["figure"])["data"]
    best = {(trace["x"][0], trace["y"][0]) for trace in traces if isinstance(trace["x"], list)}
    assert best == {(row["rate"], row["steps"]) for row in board(scene).values()}


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        (RUNNERS, []),
        (RUNNERS, [*TWELVE, TWELVE[0]]),
        (RUNNERS, ["sgd"]),
        (RUNNERS, [{"optimizer": ["sgd"]}]),
        (RUNNERS, [{"optimizer": "sgd", "schedule": {}}]),
        (RUNNERS, [{"optimizer": "sgd", "beta_1": 0.5}]),
        (RUNNERS, [{"optimizer": "adam", "beta_1": 1}]),
        (RUNNERS, [{"optimizer": "adam", "learning_rate": 0}]),
        (RUNNERS, [{"optimizer": "adam", "learning_rate": math.nan}]),
        (RUNNERS, [{"optimizer": "adam", "learning_rate": True}]),
        (WINDOW, [1, 1, 0, 1]),
        (WINDOW, [0, 1, 0]),
        (EXPLAINED, 12),
    ],
)
def test_settings_refuse_what_no_control_could_set(setting, value):
    assert setting.accepts(setting.default)
    assert not setting.accepts(value)
