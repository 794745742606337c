import itertools

import pytest

from tests.ui.widgets import widget
from ui.descent.examples import EXAMPLES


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
    return app.session_state["remembered"]["descent run"][1]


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
    assert [mark["name"] for mark in scene["panels"][3]["marks"]] == ["θ₀", "θ₁", "θ₂"]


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
