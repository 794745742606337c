"""Losses and rules less tidy than the manual's recipes, declared as a developer would."""

import runpy
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
from scipy.optimize import minimize

from core import LOSSES, OPTIMIZERS, InputError, descend
from core.common.hyperparameters import Hyperparameter
from core.descent.contours import level_curves
from ui.exports.scripts import write_script

# A cost, its derivative and its settings. Adam has an ε too.
UNUSUAL = {
    "tube": (
        lambda xp, y, y_hat, epsilon: xp.maximum(xp.abs(y_hat - y) - epsilon, 0),
        lambda xp, y, y_hat, epsilon: xp.where(xp.abs(y_hat - y) > epsilon, xp.sign(y_hat - y), 0.0),
        {"epsilon": Hyperparameter("ε", 1.0)},
    ),
    "log_cosh": (
        lambda xp, y, y_hat: xp.logaddexp(y_hat - y, y - y_hat) - xp.log(2.0),
        lambda xp, y, y_hat: xp.tanh(y_hat - y),
        {},
    ),
    "expectile": (
        lambda xp, y, y_hat, tau: xp.where(y > y_hat, tau, 1 - tau) * (y_hat - y) ** 2,
        lambda xp, y, y_hat, tau: 2 * xp.where(y > y_hat, tau, 1 - tau) * (y_hat - y),
        {"tau": Hyperparameter("τ", 0.8)},
    ),
    "quartic": (lambda xp, y, y_hat: (y_hat - y) ** 4, lambda xp, y, y_hat: 4 * (y_hat - y) ** 3, {}),
}


@pytest.fixture(autouse=True)
def declare(monkeypatch):
    for id, (value, derivative, settings) in UNUSUAL.items():
        loss = replace(LOSSES["absolute"], value=value, derivative=derivative, settings=settings)
        monkeypatch.setitem(LOSSES, id, loss)


def points(n):
    random = np.random.default_rng(n)
    x = random.uniform(-2, 2, n)
    return x, 3 * x + 5 + random.standard_normal(n)


@pytest.mark.parametrize("loss", UNUSUAL)
@pytest.mark.parametrize("n", [30, 300])
def test_each_has_its_minimum_a_safe_rate_and_contours(loss, n):
    x, y = points(n)
    run = descend(x, y, loss=loss, steps=3000)
    value, settings = LOSSES[loss].value, run.surface.settings
    oracle = minimize(lambda at: value(np, y, at[0] + at[1] * x, **settings).mean(), [5, 3], method="Powell")
    assert oracle.fun - 1e-3 < run.surface.minimum_loss <= oracle.fun + 1e-9
    assert run.excess[-1] < 1e-2 * run.excess[0]
    curves = level_curves(run.surface, [0, 1], np.array([2.0]))
    np.testing.assert_allclose(run.surface.excess(curves), 2, rtol=0.05)


@pytest.mark.parametrize("loss", UNUSUAL)
@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_the_scripts_take_the_same_steps(loss, library, tmp_path):
    if not find_spec(library):
        pytest.skip(f"{library} is not installed")
    run = descend(*points(30), loss=loss, optimizer="adam", learning_rate=0.2, steps=40)
    (tmp_path / "script.py").write_text(write_script(run, library), encoding="utf-8")
    np.testing.assert_allclose(runpy.run_path(str(tmp_path / "script.py"))["path"], run.points, atol=1e-11)


def test_a_name_that_the_loss_and_the_rule_share_is_refused():
    assert descend(*points(30), loss="tube", epsilon=2.0).surface.settings == {"epsilon": 2.0}
    with pytest.raises(InputError, match="both take epsilon"):
        descend(*points(30), loss="tube", optimizer="adam", epsilon=2.0)


def test_a_rule_that_ignores_small_gradients_has_a_safe_rate(monkeypatch):
    def rule(xp, now, last, settings):
        return {"step": -now.rate * xp.where(xp.abs(now.gradient) > 1e-8, xp.sign(now.gradient), 0.0)}

    monkeypatch.setitem(OPTIMIZERS, "deaf", replace(OPTIMIZERS["lion"], rule=rule, terms={}))
    run = descend(*points(30), optimizer="deaf")
    assert run.excess[-1] < 1e-3 * run.excess[0]
