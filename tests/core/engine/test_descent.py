import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from core import InputError, Objective, Plan, Regression, Runner, descend, descend_on, descend_rates

BY_HAND = {"loss": "half_sse", "learning_rate": 2.5e-3}
TENS = np.arange(10.0, 51, 10)


def test_the_hand_written_descent(data_a, backend):
    run = descend(*data_a, steps=99, backend=backend, **BY_HAND)
    assert run.path.shape == (100, 2)
    assert 2 * run.losses[0] == pytest.approx(569.263157895, rel=1e-11)
    assert_allclose(
        run.path[[0, 1, 99]], [[0, 0], [0.16, 1.12368421053], [3.180057164732, 0.610000024923]], 1e-11
    )


def test_the_stop_rule_is_not_convergence(data_a, backend):
    run = descend(*data_a, stop_change=0.001, backend=backend, **BY_HAND)
    assert (run.updates, run.stopped, run.status) == (98, True, "unfinished")
    assert run.path[-1, 0] == pytest.approx(3.179007542, rel=1e-9)
    assert "stop rule" in str(run.message)


@pytest.mark.parametrize("steps", [3, 5000])
def test_the_missing_two_diverges(data_a, steps, backend):
    run = descend(*data_a, loss="sse", learning_rate=2.5e-3, steps=steps, stop_change=0.001, backend=backend)
    assert_allclose(run.losses[:4], [569.26, 2231.63, 14457.78, 102748.63], atol=0.006)
    assert run.status == "diverged"
    assert "0.00136" in str(run.message)
    assert np.isfinite(run.path).all()
    assert np.isfinite(run.losses).all()


def test_b_held_at_the_mean(data_b, backend):
    run = descend(*data_b, steps=34, held={0: 3.2}, backend=backend, **BY_HAND)
    assert run.path[-1, 1] == pytest.approx(0.457241390813, rel=1e-11)
    assert (run.path[:, 0] == 3.2).all()


def test_the_library_examples(data_b, backend):
    sgd = descend(*data_b, loss="sse", learning_rate=2.5e-4, backend=backend)
    assert_allclose(sgd.path[-1], [3.19986185, 0.45857143], atol=1e-8)
    adam = descend(*data_b, loss="sse", optimizer="adam", learning_rate=5e-2, backend=backend)
    assert_allclose(adam.path[-1], [3.2, 0.4585714], atol=1e-6)
    assert sgd.status == adam.status == "converged"


def test_a_rate_past_the_limit_and_a_slow_one():
    fast = descend(TENS, 2 * TENS + 1, learning_rate=0.01)
    assert (fast.status, "0.000908" in str(fast.message)) == ("diverged", True)
    slow = descend(TENS, 2 * TENS + 1, learning_rate=0.0005)
    assert (slow.status, slow.updates) == ("unfinished", 1000)
    assert slow.path[-1, 0] == pytest.approx(0.21, abs=0.005)
    assert "standardising" in str(slow.message)


def test_repeated_rows_break_the_sum_convention():
    x = np.arange(1.0, 5)
    assert descend(x, 2 * x + 1, loss="sse", learning_rate=0.01).status == "converged"
    run = descend(np.tile(x, 4), np.tile(2 * x + 1, 4), loss="sse", learning_rate=0.01)
    assert run.status == "diverged"
    assert "sum over 16 points" in str(run.message)


def test_standardised_descent_far_from_the_origin(backend):
    run = descend(100000001 + np.arange(5), [3, 5, 7, 9, 11], standardize=True, backend=backend)
    assert run.status == "converged"
    assert run.path[-1, 1] == pytest.approx(2, rel=1e-12)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "nesterov"])
@pytest.mark.parametrize("degree", [1, 2])
def test_the_stable_rate_is_where_divergence_begins(data_a, optimizer, degree):
    objective = Objective(Regression(*data_a, degree))
    limit = objective.stable_rate(Runner(optimizer))
    below, above = descend_rates(objective, Runner(optimizer), [0.99 * limit, 1.01 * limit], Plan(3000))
    assert (below.blew_up, above.blew_up) == (False, True)
    assert below.losses[-1] < below.losses[0]
    assert (below.status != "diverged", above.status) == (True, "diverged")


@given(
    offset=st.sampled_from([0, 2000, 1e8]),
    scale=st.sampled_from([1e-4, 1, 1e6]),
    loss=st.sampled_from(["sse", "half_mse"]),
    optimizer=st.sampled_from(["sgd", "momentum", "adam"]),
    seed=st.integers(0, 999),
)
def test_a_standardised_line_converges_at_a_watchable_pace(offset, scale, loss, optimizer, seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=40)
    y = (random.normal() * x + random.normal(size=40) + 10 * random.normal()) * scale
    run = descend(x + offset, y, loss=loss, optimizer=optimizer, steps=300, standardize=True)
    assert run.status == "converged"
    assert run.steps_to() > 20


@pytest.mark.parametrize(
    ("file", "x", "y", "slope"),
    [
        ("penguins", "flipper_length_mm", "body_mass_g", 49.6855664061),
        ("mauna_loa_co2", "Year", "Mean", 1.67196583925),
        ("auto_mpg", "weight", "mpg", -0.00767661006393),
        ("stackloss", "AIRFLOW", "STACKLOSS", 1.02030931339),
    ],
)
def test_real_data_converges_untuned(outside_data, file, x, y, slope):
    rows = csv.DictReader((outside_data / f"clean/{file}.csv").read_text().splitlines())
    points = np.array([(row[x], row[y]) for row in rows if row[x] not in ("", "NA")], float)
    run = descend(*points.T, steps=300, standardize=True)
    assert run.status == "converged"
    assert run.path[-1, 1] == pytest.approx(slope, rel=1e-9)


@given(
    degree=st.integers(1, 4),
    batch=st.sampled_from([None, 1, 3, 7, 29]),
    loss=st.sampled_from(["sse", "mse", "huber", "absolute"]),
    optimizer=st.sampled_from(["sgd", "momentum", "nesterov"]),
    standardize=st.booleans(),
    seed=st.integers(0, 999),
)
def test_the_default_rate_is_stable(degree, batch, loss, optimizer, standardize, seed):
    random = np.random.default_rng(seed)
    x = random.lognormal(size=30)
    run = descend(
        x,
        5 + 3 * x + random.normal(size=30),
        degree,
        True,
        loss,
        optimizer,
        None,
        200,
        None,
        batch,
        standardize,
    )
    assert run.status != "diverged"
    assert np.median(run.losses[100:]) < run.losses[0]


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({"optimizer": "rmsprop", "learning_rate": 0.02}, "hovering"),
        ({"optimizer": "lion", "learning_rate": 0.01}, "hovering"),
        ({"learning_rate": 0.005, "batch_size": 4}, "hovering"),
        ({"loss": "absolute", "learning_rate": 0.03}, "hovering"),
        ({"optimizer": "lion", "learning_rate": 5}, "unfinished"),
        ({"optimizer": "adam", "learning_rate": 1e-4}, "unfinished"),
        ({"optimizer": "adam", "learning_rate": 0.02, "steps": 300}, "unfinished"),
        ({"learning_rate": 1e-9}, "unfinished"),
        ({"learning_rate": 1e-4, "batch_size": 4}, "unfinished"),
        ({"learning_rate": 1e300}, "diverged"),
        ({"learning_rate": 0.026, "batch_size": 1, "loss": "sse"}, "diverged"),
        ({"steps": 0}, "unfinished"),
        ({"steps": 0, "start": (3.2, 0.61)}, "converged"),
    ],
)
def test_status(data_a, settings, status):
    assert descend(*data_a, **settings).status == status


def test_constant_y_converges():
    assert descend([1, 2, 3], [5, 5, 5], standardize=True, steps=300).status == "converged"
    assert descend([1, 2, 3], [0, 0, 0]).status == "converged"


@pytest.mark.parametrize(
    ("schedule", "shares"),
    [
        ("constant", [1, 1, 1]),
        ("step", [1, 0.5, 0.25]),
        ("exponential", [1, 0.01**0.2, 0.1]),
        ("cosine", [1, 0.904508497, 0.5]),
    ],
)
def test_schedules(data_a, schedule, shares, backend):
    run = descend(*data_a, learning_rate=0.01, steps=100, schedule=schedule, backend=backend)
    assert_allclose(run.rates[[0, 20, 50]], 0.01 * np.array(shares))
    assert_allclose(np.diff(run.path, axis=0), (-run.rates[:, None] * run.gradients)[:-1], atol=1e-14)


@pytest.mark.parametrize("n", [20, 150_001])
@pytest.mark.parametrize(("degree", "standardize"), [(1, False), (1, True), (3, True)])
def test_a_pass_per_step_takes_the_same_steps_as_the_shortcut(n, degree, standardize, backend):
    random = np.random.default_rng(0)
    objective = Objective(Regression(*random.normal(1, 1, (2, n)), degree), standardize=standardize)
    shortcut = descend_on(objective, plan=Plan(30))
    passes = descend_on(objective, plan=Plan(30, pass_per_step=True, backend=backend))
    assert_allclose(passes.path, shortcut.path, atol=1e-12)
    assert_allclose(passes.losses, shortcut.losses, rtol=1e-12)


def test_progress_can_cancel(data_a, backend):
    seen = []
    plan = Plan(
        10_000, progress=lambda done, steps: seen.append((done, steps)) or len(seen) == 2, backend=backend
    )
    objective = Objective(Regression(*data_a))
    run = descend_on(objective, Runner("adam"), plan)
    assert run.cancelled
    assert seen[-1] == (run.updates, 10_000)
    assert_allclose(run.path[:300], descend_on(objective, Runner("adam"), Plan(299)).path, atol=1e-9)


def test_a_long_run_continues_across_chunks(data_a, backend):
    run = descend(*data_a, optimizer="adam", learning_rate=1e-4, steps=2100, backend=backend)
    assert_allclose(np.diff(run.path, axis=0), run.terms["step"][:-1], atol=1e-14)


def test_the_start_is_in_the_users_units(data_a):
    run = descend(data_a[0] + 50, data_a[1], start=(0.1, -0.3), standardize=True, steps=1)
    assert_array_equal(run.path[0], [0.1, -0.3])
    assert run.losses[0] == pytest.approx(np.mean((0.1 - 0.3 * (data_a[0] + 50) - data_a[1]) ** 2))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"learning_rate": -1}, "learning_rate must be a positive"),
        ({"learning_rate": np.nan}, "learning_rate must be a positive"),
        ({"steps": 2.5}, "steps must be a whole"),
        ({"batch_size": 0}, "batch_size"),
        ({"optimizer": "newton"}, "sgd, momentum"),
        ({"loss": "mae"}, "absolute"),
        ({"start": [1, 2, 3]}, "Give 2 numbers"),
        ({"start": [1, np.inf]}, "finite"),
        ({"start": [1, 1e200]}, "not a finite number"),
        ({"held": {0: 1, 1: 1}}, "at least one free"),
        ({"momentum": 1}, "less than 1"),
        ({"loss": "huber", "delta": 0}, "delta"),
    ],
)
def test_bad_settings_name_their_cause(data_a, settings, words):
    with pytest.raises(InputError, match=words):
        descend(*data_a, **settings)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"degree": 2.0}, "0 to 15"),
        ({"degree": np.array([1, 2])}, "0 to 15"),
        ({"held": [0]}, "one number for each index"),
        ({"held": {0: [1, 2]}}, "one number for each index"),
        ({"loss": ["mse"]}, "is not one of"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(given, words):
    with pytest.raises(InputError, match=words):
        descend([1, 2, 3, 4, 5], [3, 5, 8, 9, 11], **given)
