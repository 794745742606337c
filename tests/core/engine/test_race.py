import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import (
    LANDSCAPES,
    OPTIMIZERS,
    InputError,
    Landscape,
    Objective,
    Plan,
    Regression,
    Runner,
    bowl,
    descend_on,
    parse_function,
    race,
    sweep,
    tape_gradient,
)


@pytest.mark.parametrize(("loss", "batch"), [("mse", None), ("huber", 7)])
def test_racing_changes_nobodys_run(data_a, loss, batch, backend):
    objective, plan = Objective(Regression(*data_a), loss), Plan(400, batch_size=batch, backend=backend)
    runners = [Runner("sgd", 1e305), Runner("sgd", 0.01), Runner("momentum", momentum=0.5, schedule="step")]
    runs = race(objective, runners, plan)
    assert [run.status == "diverged" for run in runs] == [True, False, False]
    for runner, run in zip(runners[1:], runs[1:], strict=True):
        assert_allclose(run.path, descend_on(objective, runner, Plan(400, batch_size=batch)).path, atol=1e-10)


def test_a_race_has_a_limit(data_a):
    with pytest.raises(InputError, match="from 1 to 12"):
        race(Objective(Regression(*data_a)), [Runner()] * 13)


def test_steps_to_counts_the_last_arrival(data_a):
    run = descend_on(Objective(Regression(*data_a), standardize=True), Runner("momentum", 0.05), Plan(200))
    steps = run.steps_to(0.1)
    assert run.excess[steps - 1] > 0.1 >= run.excess[steps:].max()
    assert run.excess[: steps - 1].min() < 0.1
    assert run.steps_to(1e-30) is None


def test_the_sweep_reports_what_single_runs_do(data_a):
    objective = Objective(Regression(*data_a))
    for found in sweep(
        objective, [Runner(name) for name in ("sgd", "nesterov", "adam")], Plan(300), rates=12
    ):
        runs = [
            descend_on(objective, Runner(found.runner.optimizer, rate), Plan(300)) for rate in found.rates
        ]
        assert list(found.steps) == [run.steps_to() or np.inf for run in runs]
        assert list(np.isinf(found.excess)) == [run.blew_up for run in runs]
        assert found.steps[found.best] == found.steps.min()
        assert found.runner.learning_rate == found.best_rate


def test_the_best_rate_on_a_bowl_is_the_textbook_one():
    (found,) = sweep(bowl(10), [Runner()], Plan(500), rates=np.linspace(0.01, 0.25, 97))
    assert found.best_rate == pytest.approx(2 / (1 + 10), rel=0.04)
    assert not found.at_edge
    assert sweep(bowl(10), [Runner()], Plan(50), rates=[1e-4, 1e-3])[0].at_edge


@pytest.mark.parametrize("name", LANDSCAPES)
def test_landscapes_match_their_gradients_and_minima(name):
    landscape = LANDSCAPES[name]
    points = np.random.default_rng(0).uniform(landscape.low, landscape.high, (200, 2))
    differences = [
        (landscape.value(points + h) - landscape.value(points - h)) / 2e-6 for h in 1e-6 * np.eye(2)
    ]
    assert_allclose(landscape.gradient(points), np.transpose(differences), rtol=1e-5, atol=1e-5)
    assert_allclose(landscape.gradient(landscape.minima), 0, atol=1e-10)
    assert landscape.value(points).min() > landscape.minimum_loss
    runs = race(landscape, [Runner(optimizer) for optimizer in OPTIMIZERS], Plan(100))
    assert all(run.status != "diverged" and run.losses[-1] < run.losses[0] for run in runs)


@pytest.mark.parametrize("name", LANDSCAPES)
def test_the_tape_walks_landscapes_as_numpy_does(name, tf):
    here, there = (descend_on(LANDSCAPES[name], plan=Plan(40, backend=b)) for b in ("numpy", "tensorflow"))
    assert_allclose(there.path, here.path, atol=1e-9)


def test_the_bowl_has_the_condition_number_asked_for():
    assert np.linalg.cond(bowl(250).hessian_at([1, 2])) == pytest.approx(250)


def typed(text):
    return Landscape(parse_function(text, inputs=2))


@pytest.mark.parametrize(
    ("landscape", "runner", "start", "status", "words"),
    [
        ("himmelblau", Runner(), (-4, -4), "converged", "at the minimum"),
        ("ripples", Runner(), None, "converged", "local minimum"),
        ("saddle", Runner(), (2, 0), "unfinished", "saddle"),
        ("plateau", Runner("sgd", 0.01), (4, 3), "unfinished", "flat"),
        ("rosenbrock", Runner("sgd", 0.1), None, "diverged", "overshoot"),
        ("rosenbrock", Runner("sgd", 1e-5), None, "unfinished", "not reached"),
        ("rosenbrock", Runner(), (1e60, 0), "unfinished", "not reached"),
        ("bowl", Runner("rmsprop", 0.05), None, "hovering", "Hovering"),
        ("5x^2 + 2y^2 + 7xy + 10x + y + 1", Runner(), None, "diverged", "falls away"),
        ("(x - 1.234)^2 + (y + 2)^2 + 7", Runner(), None, "converged", "at the minimum"),
        ("-x^2 - y^2", Runner(), (0, 0), "unfinished", "maximum"),
        ("sqrt(x) + y^2", Runner("sgd", 0.3), None, "diverged", "no finite value"),
    ],
)
def test_status_on_landscapes(landscape, runner, start, status, words):
    run = descend_on(LANDSCAPES.get(landscape) or typed(landscape), runner, Plan(500, start))
    assert run.status == status
    assert words in str(run.message)


def test_a_typed_function_finds_its_own_minimum(tf):
    landscape = typed("(x - 1.234)^2 + 30(y + x)^2 + 7")
    assert_allclose(landscape.minima, [[1.234, -1.234]], atol=1e-5)
    assert_allclose(tape_gradient(landscape, [1, 2]), [179.532, 180])
    assert not typed("x^2 - y^2").has_minimum
    with pytest.raises(InputError, match="no finite value"):
        descend_on(typed("sqrt(-1 - x^2) + y"))
