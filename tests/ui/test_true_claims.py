"""What the descent page and the race say and offer about a run, and what they do to a visitor's rates."""

import re
from fractions import Fraction

import numpy as np
import pytest

from core import Objective, Regression, descend
from core.diagnosis.advice import MOST_STEPS_ADVISED
from core.fitting import samples
from tests.ui.test_descent_page import last_run
from tests.ui.test_optimizers_page import board, channel, number
from tests.ui.test_sharing import shared_query, with_upload
from tests.ui.widgets import widget
from ui.app.descent.controls import take_advice
from ui.settings.training import MOST_STEPS
from ui.stored import from_code

OWN_RATES = [
    {"optimizer": "sgd", "learning_rate": 0.02, "schedule": "cosine"},
    {"optimizer": "momentum", "learning_rate": 0.03, "momentum": 0.5},
]
WITHOUT_RATES = [{"optimizer": "sgd", "schedule": "cosine"}, {"optimizer": "momentum", "momentum": 0.5}]


def said(app):
    return " ".join(text.value for text in app.markdown)


@pytest.mark.parametrize(
    "chosen",
    [
        {"rate": 0.0001},
        {"rate": 0.0269},
        {"rate": 0.04},
        {"steps": 1},
        {"batch": 5},
        {"batch": 5, "steps": 3000, "optimizer": "adam"},
        {"stop": 0.01},
        {"optimizer": "adamw"},
        {"rate": 0.003, "data.source": "a_shifted"},
    ],
)
def test_the_button_under_a_run_leads_to_the_run_that_was_tried(open_page, scenes, monkeypatch, chosen):
    settings = {id if "." in id else f"descent.{id}": value for id, value in chosen.items()}
    app = open_page("descent", settings)
    advice = last_run(app).advice
    assert re.findall("<button.*?>(.*?)<", scenes(app)[0]["outcome"]) == [str(advice.action)]
    monkeypatch.setattr("ui.app.session._chosen", lambda: settings)
    take_advice(advice)
    monkeypatch.undo()
    assert last_run(open_page("descent", settings)).status == "converged"
    assert MOST_STEPS_ADVISED <= MOST_STEPS


@pytest.mark.parametrize(
    ("kind", "name", "values"),
    [
        ("toggle", "descent.standardize", [True, False]),
        ("selectbox", "descent.optimizer", ["adam", "sgd"]),
        ("selectbox", "descent.loss", ["huber", "mse"]),
    ],
)
def test_a_typed_rate_stays(open_page, kind, name, values):
    app = open_page("descent", {"descent.rate": 0.01})
    for value in values:
        widget(getattr(app, kind), name).set_value(value).run()
        assert last_run(app).learning_rate == 0.01
        assert "rate went" not in said(app)


def test_any_other_change_of_rate_is_said_until_the_next_change(open_page):
    app = open_page("descent", state={"more": True})
    widget(app.toggle, "descent.standardize").set_value(True).run()
    assert "The rate went from 0.013 to 0.05" in said(app)
    assert "The rate went from 0.013 to 0.05" in said(app.run())
    app.session_state["settings"]["descent.rate"] = 0.3
    assert "rate went" not in said(app.run())
    widget(app.selectbox, "data.source").set_value("b").run()
    assert "The rate went from 0.3 to 0.013" in said(app)


def test_runners_keep_their_settings_but_not_their_rates_on_a_new_landscape(open_page, scenes):
    app = open_page("optimizers", {"optimizers.fairness": "own", "optimizers.runners": OWN_RATES})
    widget(app.selectbox, "optimizers.landscape").set_value("rosenbrock").run()
    assert app.session_state["settings"]["optimizers.runners"] == WITHOUT_RATES
    assert not any("iverged" in row["status"] for row in board(scenes(app)[0]).values())
    assert re.search(r"SGD 0.02 → \S+, Momentum 0.03 →", said(app))


@pytest.mark.parametrize(("landscape", "shared"), [("data", WITHOUT_RATES), ("bowl", OWN_RATES)])
def test_own_rates_stay_out_of_a_link_that_leaves_their_data_out(open_page, landscape, shared):
    race = {"optimizers.fairness": "own", "optimizers.runners": OWN_RATES, "optimizers.landscape": landscape}
    query = shared_query(with_upload(open_page, "optimizers", race))
    assert from_code(query["x"]).settings["optimizers.runners"] == shared


@pytest.mark.parametrize("tolerance", [None, 0.01, 0.5])
def test_a_row_has_a_step_exactly_when_it_has_converged(open_page, scenes, tolerance):
    runners = [{"optimizer": "sgd", "learning_rate": rate} for rate in (0.002, 0.01, 0.02, 0.0272)]
    race = {"optimizers.fairness": "own", "optimizers.runners": runners, "optimizers.tolerance": tolerance}
    rows = board(scenes(open_page("optimizers", race))[0]).values()
    assert [row["status"] == "converged" for row in rows] == [row["steps"] is not None for row in rows]
    assert len({row["steps"] is None for row in rows}) == 2


def test_a_runner_that_falls_below_the_minimum_leaves_the_loss_panel(open_page, scenes):
    race = {"landscape": "typed", "formula": "x^2+y^2-0.1x^3", "fairness": "own"}
    race["runners"] = [{"optimizer": "adam", "learning_rate": 50}]
    (scene,) = scenes(open_page("optimizers", {f"optimizers.{id}": value for id, value in race.items()}))
    assert np.isnan(channel(scene, "distance0", "y")[-100:]).all()
    assert board(scene)["Adam"]["steps"] is None


@pytest.mark.parametrize("loss", ["mse", "huber"])
def test_the_tangent_touches_the_drawn_loss_even_with_batches(open_page, scenes, loss):
    app = open_page("descent", {"model.intercept": False, "descent.batch": 4, "descent.loss": loss})
    run, (scene,) = last_run(app), scenes(app)
    tangent = next(mark for mark in scene["panels"][1]["marks"] if mark.get("id") == "tangent")
    x, y, x_end, y_end = (channel(scene, "tangent", name) for name in tangent["channels"])
    whole = Objective(Regression(*samples.data_a(), intercept=False), loss, run.surface.settings.get("delta"))
    slopes = whole.gradient(run.points)[:, 0]
    assert (np.sign(slopes) != np.sign(run.gradients[:, 0])).sum() > 30
    np.testing.assert_allclose((y_end - y) / (x_end - x), slopes, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("loss", ["huber", "absolute"])
def test_one_mistyped_y_leaves_the_automatic_settings_sound(open_page, loss):
    points = [[x, 999999 if x == 4 else 2 * x + 1] for x in range(1, 21)]
    chosen = {"data.source": "points", "data.points": points, "descent.standardize": True}
    run = last_run(open_page("descent", chosen | {"descent.loss": loss}))
    assert run.path[-1] == pytest.approx([1, 2], abs=0.3)
    assert run.status == ("converged" if loss == "huber" else "hovering")
    assert descend(*np.transpose(points), standardize=True).path[-1, 1] < -1000


def test_a_typed_landscape_keeps_its_own_letters(open_page, scenes):
    race = {"optimizers.landscape": "typed", "optimizers.formula": "L(w,b) = w^2 + 3b^2"}
    app = open_page("optimizers", race, state={"more": True})
    assert "L(w, b) =" in said(app)
    assert scenes(app)[0]["panels"][0]["heading"].count("L(w, b)") == 1
    assert {"w from", "b to", "Start w"} <= {box.label for box in app.number_input}


@pytest.mark.parametrize("degree", [1, 4, 5, 6, 8])
def test_the_result_table_gives_the_fit_back_or_says_that_it_cannot(open_page, degree):
    app = open_page("descent", {"data.source": "life", "model.degree": degree}, state={"fold-result": True})
    fit = last_run(app).surface.regression.fit
    table = next(each.proto.body for each in app.get("html") if "at the minimum" in each.proto.body)
    printed = [Fraction(repr(number(cell))) for cell in re.findall("<td>([^<]*)</td></tr>", table)]
    at_2007 = float(sum(value * 2007**power for power, value in enumerate(printed)))
    warned = any("cancel too much" in caption.value for caption in app.caption)
    assert warned == (degree > 5)
    assert warned or at_2007 == pytest.approx(fit.predict(2007), abs=0.01)
