import itertools
import re

import pytest

from core import Run
from tests.ui.widgets import widget
from ui.app.descent.controls import EXAMPLES


@pytest.fixture
def example(open_page, scenes):
    def run(id):
        app = open_page("descent")
        widget(app.selectbox, "descent-example").set_value(id).run()
        assert not app.exception
        assert widget(app.selectbox, "descent-example").value == id
        return app, scenes(app)[0]

    return run


def last_run(app):
    return app.session_state["remembered"]["descent runs"][1][0]


@pytest.mark.parametrize("id", EXAMPLES.by_id)
def test_every_example_plays_and_says_what_to_watch(example, id):
    app, scene = example(id)
    assert len(scene["times"]) > 1
    assert str(EXAMPLES.by_id[id].watch) in [text.value for text in app.markdown]


@pytest.mark.parametrize(
    ("id", "updates", "b", "a"),
    [
        ("first_step", 1, 0.16, 1.12368421053),
        ("by_hand", 99, 3.180057164732, 0.610000024923),
        ("stop_rule", 98, 3.179007542, 0.61),
        ("held", 34, 3.2, 0.457241390813),
        ("tensorflow_sgd", 1000, 3.19986185, 0.45857143),
        ("tensorflow_adam", 1000, 3.2, 0.4585714),
    ],
)
def test_examples_end_on_the_reference_numbers(example, id, updates, b, a):
    run = last_run(example(id)[0])
    assert run.updates == updates
    assert run.path[-1] == pytest.approx([b, a], abs=1e-7)


def test_the_first_step_is_worked_out(example, text_at):
    _, scene = example("first_step")
    working = text_at(scene, "details", 0)
    assert "ŷ − y 3 −0.526 2.95" in working
    assert "(ŷ − y)·x −30 4.71 −23.3" in working
    assert "b ← 0 − 0.0025 × (−64) = 0.16" in working
    assert "a ← 0 − 0.0025 × (−449.474) = 1.1236842" in working
    assert "Σr² = 569.2632" in text_at(scene, "readouts", 0)


def test_divergence_is_named_with_its_limit_and_a_fix(example, text_at):
    _, scene = example("missing_two")
    assert "Σr² = 14457.78" in text_at(scene, "readouts", 2)
    outcome = text_at(scene, "outcome")
    assert outcome.startswith("Diverged")
    assert "0.00136" in outcome
    assert 'data-event="safe_rate"' in scene["outcome"]
    dial = scene["dials"][0]
    first_unstable = dial["limit"][0]
    assert dial["positions"][first_unstable - 1] < 0.00135714 < dial["positions"][first_unstable]


def test_a_slow_run_is_unfinished_until_standardised(example, scenes, text_at):
    app, scene = example("valley")
    assert text_at(scene, "outcome").startswith("Unfinished")
    assert 'data-event="standardize"' in scene["outcome"]
    widget(app.toggle, "descent.standardize").set_value(True).run()
    assert text_at(scenes(app)[0], "outcome").startswith("Converged")


def test_switching_the_convention_offers_the_equivalent_rate(example):
    app, _ = example("by_hand")
    path = last_run(app).path
    widget(app.selectbox, "descent.loss").set_value("mse").run()
    next(button for button in app.button if "rate 0.025" in button.label).click().run()
    assert last_run(app).path == pytest.approx(path, abs=1e-9)


def test_one_free_parameter_gives_a_parabola_with_its_tangent(example, text_at):
    _, scene = example("one_parameter")
    assert "tangent" in [mark.get("id") for mark in scene["panels"][1]["marks"]]
    assert "33283.35" in text_at(scene, "readouts", 0)


def test_three_parameters_give_a_labelled_slice_and_every_trace(example):
    _, scene = example("quadratic")
    assert "slice" in scene["panels"][1]["heading"]
    assert re.findall("θ.", scene["panels"][3]["heading"]) == ["θ₀", "θ₁", "θ₂"]


@pytest.mark.parametrize("id", ["batches", "batches_library"])
def test_mini_batches_are_ringed_and_have_an_epoch_table(example, id):
    app, scene = example(id)
    assert "batch" in [mark.get("id") for mark in scene["panels"][0]["marks"]]
    app.session_state["fold-epochs"] = True
    app.run()
    assert any(element.proto.body.count("<tr>") == 6 for element in app.get("html"))
    assert last_run(app).path[-1] == pytest.approx([6.7 if id == "batches" else 4.2, 2], abs=0.01)


@pytest.mark.parametrize(
    ("id", "source"), list(itertools.product(["held", "one_parameter"], ["tips", "iris", "life"]))
)
def test_real_data_converges_untuned_even_after_an_example(example, id, source):
    app, _ = example(id)
    widget(app.selectbox, "data.source").set_value(source).run()
    assert last_run(app).status == "converged"
    assert last_run(app).surface.standardize


def test_too_much_work_is_refused_and_the_controls_stay(open_page):
    settings = {
        "data.source": "generator",
        "data.count": 10**6,
        "descent.loss": "huber",
        "descent.steps": 5000,
    }
    app = open_page("descent", settings)
    assert "Take fewer steps" in app.error[0].value
    assert widget(app.selectbox, "descent.loss").value == "huber"


def test_many_large_batches_are_too_much_work(open_page):
    settings = {"data.source": "generator", "data.count": 10**6, "descent.batch": 999_999}
    assert "Take fewer steps" in open_page("descent", settings).error[0].value


def test_each_frames_batch_is_looked_up_once(open_page, monkeypatch):
    asked, look_up = [], Run.batch_rows
    monkeypatch.setattr(Run, "batch_rows", lambda run, step: asked.append(step) or look_up(run, step))
    open_page("descent", {"descent.batch": 6, "descent.steps": 20}).run()
    assert asked == list(range(21))


@pytest.mark.parametrize(("page", "part"), [("descent", "readouts"), ("optimizers", "details")])
def test_a_loss_from_an_earlier_step_names_that_step(open_page, scenes, text_at, page, part):
    run = {f"{page}.loss": "huber", f"{page}.batch": 32, f"{page}.steps": 200}
    race = {"optimizers.fairness": "own", "optimizers.runners": [{"optimizer": "sgd"}]}
    scene = scenes(open_page(page, {"data.source": "generator", "data.count": 200_000} | run | race))[0]
    shown = [re.search(r"(\S+) at step (\d+)", text_at(scene, part, frame)).groups() for frame in range(4)]
    assert [step for _, step in shown] == ["0", "0", "2", "2"]
    assert shown[0] == shown[1] != shown[2]


def test_the_equivalent_rate_is_shown_only_right_after_the_switch(example):
    def is_shown():
        return any("takes the same steps" in text.value for text in app.markdown)

    app, _ = example("missing_two")
    widget(app.selectbox, "descent.loss").set_value("half_sse").run()
    assert is_shown()
    for id in ("first_step", "by_hand"):
        widget(app.selectbox, "descent-example").set_value(id).run()
        assert not is_shown()
        assert str(EXAMPLES.by_id[id].watch) in [text.value for text in app.markdown]


@pytest.mark.parametrize(("loss", "watched"), [("mse", "Σr²"), ("absolute", "Σ|r|"), ("huber", "Σhuber(r)")])
def test_the_stop_rule_names_what_it_watches(open_page, loss, watched):
    app = open_page("descent", {"descent.loss": loss}, state={"more": True})
    assert widget(app.number_input, "descent.stop").label == f"Stop when {watched} changes by"


def test_the_automatic_delta_is_shown(open_page, scenes, text_at):
    app = open_page("descent", {"descent.loss": "huber"}, state={"more": True})
    delta = f"{last_run(app).surface.settings['delta']:g}"
    assert text_at(scenes(app)[0], "readouts").endswith(f"δ = {delta}")
    assert widget(app.number_input, "descent.delta").placeholder.startswith(f"{delta},")


def test_a_start_that_is_refused_can_be_put_right(open_page):
    app = open_page("descent", {"descent.start": [1e200, 2.0]}, state={"more": True})
    assert app.error
    widget(app.number_input, "descent.start0").set_value(1.0).run()
    assert not app.error
    assert last_run(app).path[0].tolist() == [1, 2]
