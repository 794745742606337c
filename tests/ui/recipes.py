"""Run by test_manual.py, in a copy of the source to which the manual's recipes have been added."""

import runpy
from importlib.util import find_spec

import numpy as np
import pytest
from scipy.optimize import linprog

from core import Objective, Plan, Regression, Runner, descend, descend_on, tape_gradient, tensorflow_problem
from core.fitting import samples
from tests.ui.widgets import widget
from ui.experiment import Experiment
from ui.exports.scripts import obstacle, write_script
from ui.stored import to_code

X, Y = samples.generate(200, [3, 0.5], noise=2.0, seed=1)
BOTH = {"loss": "quantile", "tau": 0.75, "optimizer": "mean_abs", "keep": 0.5}


@pytest.mark.parametrize("tau", [0.1, 0.75, 0.9])
@pytest.mark.parametrize("every", [1, 7])
def test_the_quantile_loss_fits_its_own_quantile(tau, every):
    x, y = X[::every], Y[::every]
    objective = Objective(Regression(x, y), "quantile", standardize=True, tau=tau)
    plan = Plan(4000, tolerance=1e-3 * objective.minimum_loss)
    run = descend_on(objective, Runner("adam", schedule="cosine"), plan)
    dual = linprog(-y, A_eq=np.vander(x, 2).T, b_eq=[0, 0], bounds=(tau - 1, tau))
    assert run.surface.minimum_loss == pytest.approx(-dual.fun / len(y), rel=1e-8)
    assert run.status == "converged"
    assert np.mean(y < run.path[-1, 0] + run.path[-1, 1] * x) == pytest.approx(tau, abs=2.1 / len(y))


def test_a_run_at_another_quantile_has_not_converged():
    wrong = descend(X, Y, loss="quantile", tau=0.1, steps=0).surface.best
    assert descend(X, Y, loss="quantile", start=wrong, learning_rate=1e-9).status == "unfinished"


def test_the_new_rule_takes_its_own_steps():
    theta, size = np.zeros(2), 1.0
    for _ in range(20):
        gradient = (np.where(theta[0] + theta[1] * X > Y, 0.25, -0.75) * [X**0, X]).mean(axis=1)
        size = 0.5 * size + 0.5 * abs(gradient)
        theta = theta - 0.1 * gradient / (size + 1e-7)
    for backend in ["numpy", "tensorflow"][: 1 if tensorflow_problem() else 2]:
        run = descend(X, Y, learning_rate=0.1, steps=20, backend=backend, **BOTH)
        np.testing.assert_allclose(run.path[-1], theta, rtol=1e-11)
    if not tensorflow_problem():
        np.testing.assert_allclose(tape_gradient(run.surface, theta), run.surface.gradient(theta), rtol=1e-11)


@pytest.mark.parametrize(
    ("library", "package"), [("numpy", "numpy"), ("keras", "tensorflow"), ("torch", "torch")]
)
def test_the_scripts_take_the_same_steps(library, package, tmp_path):
    if not find_spec(package):
        pytest.skip(f"{package} is not installed")
    run = descend(X[::5], Y[::5], steps=30, batch_size=16, degree=2, held={2: 0.0}, **BOTH)
    assert obstacle(library, run) is None
    (tmp_path / "script.py").write_text(write_script(run, library), encoding="utf-8")
    np.testing.assert_allclose(runpy.run_path(str(tmp_path / "script.py"))["path"], run.points, atol=1e-10)


@pytest.mark.parametrize("in_3d", [False, True])
def test_a_link_opens_both_on_the_descent_page(open_page, scenes, text_at, in_3d):
    chosen = {"loss": "quantile", "tau": 0.75, "optimizer": "mean_abs", "solid": in_3d}
    link = to_code(Experiment("descent", {f"descent.{name}": value for name, value in chosen.items()}))
    folds = dict.fromkeys(["more", "fold-derivation", "fold-result", "fold-home"], True)
    app = open_page("descent", query={"x": link}, state=folds)
    assert not app.error
    assert "τ = 0.75" in text_at(scenes(app)[0], "readouts")
    assert "step(ŷ − y) − τ" in text_at(scenes(app)[0], "details")
    assert widget(app.number_input, "descent.tau").value == 0.75
    assert any("1 − τ times" in text.value for text in app.markdown)
    assert "def mean_abs(" in app.code[0].value


def test_both_race_among_thirteen_optimizers(open_page, scenes, text_at):
    runners = [{"optimizer": "mean_abs", "keep": 0.5}]
    chosen = {"optimizers.loss": "quantile", "optimizers.runners": runners, "optimizers.explained": 0}
    app = open_page(
        "optimizers", chosen, state={"runners": True, "fold-source": True, "fold-forgiving": True}
    )
    assert "mean size s ← κ·s + (1 − κ)·|g|" in text_at(scenes(app)[0], "details")
    assert widget(app.number_input, "runner-keep").value == 0.5
    assert app.code[0].value.startswith("def mean_abs(")
    next(button for button in app.button if button.label == "Twelve at once").click().run()
    assert not app.exception
    assert scenes(app)[0]["details"].count('class="dl-status') == 12


def test_the_new_page_opens_from_a_link(open_page, scenes):
    link = to_code(Experiment("example", {"example.residuals": False}))
    plain, linked = open_page("example"), open_page("example", query={"x": link})
    assert [len(scenes(app)[0]["panels"][0]["marks"]) for app in (plain, linked)] == [1, 0]
