from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import OPTIMIZERS, Objective, Plan, Regression, Runner, descend, race
from core.fast.backends import get_backend
from core.optimizers import Moment

OTHER_SETTINGS = {
    "momentum": 0.5,
    "beta_1": 0.7,
    "beta_2": 0.9,
    "rho": 0.6,
    "epsilon": 0.01,
    "weight_decay": 0.3,
}


@pytest.mark.parametrize("defaults", [True, False])
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_rules_follow_keras(data_a, name, defaults, tf):
    import keras

    x, y = data_a
    settings = {} if defaults else {key: OTHER_SETTINGS[key] for key in OPTIMIZERS[name].settings}
    kind, options = {
        "momentum": ("SGD", {"momentum": 0.9}),
        "nesterov": ("SGD", {"momentum": 0.9, "nesterov": True}),
        "amsgrad": ("Adam", {"amsgrad": True}),
    }.get(name, (OPTIMIZERS[name].name, {}))
    rate = {"adadelta": 10.0}.get(name, 0.1 if OPTIMIZERS[name].adaptive else 0.01)
    optimizer = getattr(keras.optimizers, kind)(rate, **options | settings)
    weights = keras.Variable(np.array([1.0, -0.33]), dtype="float64")
    path = [weights.numpy()]
    for _ in range(20):
        with tf.GradientTape() as tape:
            loss = tf.reduce_mean((weights[0] + weights[1] * x - y) ** 2)
        optimizer.apply(tape.gradient(loss, [weights]), [weights])
        path.append(weights.numpy())
    if name == "adadelta" and not defaults:
        path = path[:4]  # these settings are unstable, so rounding soon parts two right paths
    run = descend(x, y, optimizer=name, learning_rate=rate, steps=len(path) - 1, start=path[0], **settings)
    assert_allclose(run.path, path, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_one_update_agrees_between_backends(name, tf):
    random, optimizer, tensorflow = np.random.default_rng(0), OPTIMIZERS[name], get_backend("tensorflow")
    now = Moment(random.normal(size=5), random.normal(size=5), 0.1, 7.0)
    last, settings = {key: random.uniform(size=5) for key in optimizer.state}, Runner(name).settings
    *placed, placed_settings = tensorflow.place((now, last, vars(settings)))
    there = optimizer.rule(tensorflow.xp, *placed, SimpleNamespace(**placed_settings))
    for key, value in optimizer.rule(np, now, last, settings).items():
        assert_allclose(there[key], value, rtol=1e-12)


@pytest.mark.parametrize(("loss", "batch"), [("mse", None), ("huber", None), ("absolute", 7)])
def test_all_twelve_race_alike_on_both_backends(data_a, loss, batch, tf):
    objective, runners = Objective(Regression(*data_a), loss), [Runner(name) for name in OPTIMIZERS]
    here, there = (
        race(objective, runners, Plan(20, (1, 1), batch, backend=b)) for b in ("numpy", "tensorflow")
    )
    assert_allclose([run.path for run in there], [run.path for run in here], atol=1e-9)
    assert_allclose([run.losses for run in there], [run.losses for run in here], atol=1e-9)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum"])
def test_whole_paths_agree_between_backends(data_a, optimizer, tf):
    here, there = (descend(*data_a, 2, optimizer=optimizer, backend=b) for b in ("numpy", "tensorflow"))
    assert_allclose(there.path, here.path, atol=1e-9)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_the_terms_are_those_of_the_steps_taken(data_a, name):
    run = descend(*data_a, 2, optimizer=name, steps=30, schedule="cosine", batch_size=6, held={2: 0.01})
    assert_allclose(np.diff(run.points, axis=0), run.terms["step"][:-1], atol=1e-14)
    assert {term.shape for term in run.terms.values()} == {(31, 3)}


def test_adams_terms_make_up_its_step(data_a):
    run = descend(*data_a, optimizer="adam", learning_rate=0.05, steps=5)
    m, v, correction, step = (run.terms[key] for key in ("m", "v", "correction", "step"))
    assert_allclose([m[0], v[0]], [0.1 * run.gradients[0], 0.001 * run.gradients[0] ** 2])
    assert_allclose(step, -0.05 * correction * m / (np.sqrt(v) + 1e-7))
