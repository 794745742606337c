import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import linprog

from core import LOSSES, Objective, Plan, Regression, Runner, descend_on, tape_gradient

PLAIN_LOSSES = {
    "sse": lambda r: np.sum(r**2),
    "half_sse": lambda r: np.sum(r**2) / 2,
    "mse": lambda r: np.mean(r**2),
    "half_mse": lambda r: np.mean(r**2) / 2,
    "absolute": lambda r: np.mean(abs(r)),
    "huber": lambda r: np.mean(np.where(abs(r) <= 1.5, r**2 / 2, 1.5 * (abs(r) - 0.75))),
}


@given(
    loss=st.sampled_from(list(LOSSES)),
    model=st.sampled_from([(1, 1), (1, 3), (3, 1)]),
    intercept=st.booleans(),
    standardize=st.booleans(),
    n=st.sampled_from([12, 9000]),
    seed=st.integers(0, 999),
)
def test_loss_gradient_and_predictions_follow_their_definitions(loss, model, intercept, standardize, n, seed):
    random, (columns, degree) = np.random.default_rng(seed), model
    x, y = random.normal(1, 1, (n, columns)), random.normal(size=n)
    design = np.hstack([np.ones((n, 1))] * intercept + [x**k for k in range(1, degree + 1)])
    objective = Objective(Regression(x, y, degree, intercept), loss, 1.5, standardize)
    coefficients = random.normal(size=objective.size)
    point = objective.from_user(coefficients)
    residuals = design @ coefficients - y

    assert_allclose(objective.to_user(point), coefficients, atol=1e-11)
    assert_allclose(objective.predict(point, x), design @ coefficients, atol=1e-10)
    assert objective.value(point) == pytest.approx(PLAIN_LOSSES[loss](residuals), rel=1e-11)
    nudges = 1e-7 * np.eye(objective.size)
    differences = (objective.value(point + nudges) - objective.value(point - nudges)) / 2e-7
    gradient = objective.gradient(point)
    assert_allclose(gradient, differences, atol=1e-4 * abs(gradient).max())
    assert_allclose(gradient, objective.factor * objective.pull(residuals) @ objective.design(x), 1e-9, 1e-12)


@pytest.mark.parametrize("loss", ["sse", "huber", "absolute"])
def test_the_tape_agrees_with_the_gradient_by_hand(data_a, loss, tf):
    objective = Objective(Regression(*data_a, 2), loss, standardize=True)
    assert_allclose(tape_gradient(objective, [1, 2, 3]), objective.gradient([1, 2, 3]), atol=1e-12)


def test_limits_and_condition_numbers(data_a):
    line = Regression(*data_a)
    limits = [Objective(line, loss).stable_rate(Runner()) for loss in ("sse", "half_sse", "mse", "half_mse")]
    assert_allclose(limits, [0.00135714, 0.00271429, 0.0271429, 0.0542857], rtol=3e-6)
    conditions = [Objective(Regression(*data_a, degree)).condition_number for degree in (1, 2, 3)]
    assert [round(conditions[0], 1), round(conditions[1]), round(conditions[2])] == [36.8, 5504, 431633]
    assert_allclose(Objective(line, standardize=True).hessian, 2 * np.eye(2), atol=1e-14)


def test_the_condition_number_of_years_is_not_rounding():
    x = 1e8 + np.arange(5.0)
    # For a line the determinant is n²·var(x), and the larger eigenvalue is almost the trace.
    expected = (5 + x @ x) ** 2 / (25 * 2)
    assert Objective(Regression(x, x)).condition_number == pytest.approx(expected, rel=1e-9)


def test_no_limit_is_marked_where_theory_gives_none(data_a):
    line = Regression(*data_a)
    assert Objective(line).stable_rate(Runner("adam")) is None
    assert Objective(line).stable_rate(Runner(), batch_size=5) is None
    assert Objective(line, "huber").stable_rate(Runner()) is None
    assert Objective(line).stable_rate(Runner(), batch_size=20) == pytest.approx(0.0271429, rel=1e-5)


def test_the_equivalent_rate_takes_the_same_steps(data_a):
    summed, mean = Objective(Regression(*data_a), "sse"), Objective(Regression(*data_a), "half_mse")
    first = descend_on(summed, Runner("momentum", 1e-4), Plan(20))
    second = descend_on(mean, Runner("momentum", summed.equivalent_rate(1e-4, "half_mse")), Plan(20))
    assert_allclose(first.path, second.path, rtol=1e-12)


def test_one_parameter_gives_a_parabola():
    x = np.arange(0, 10, 0.01)
    objective = Objective(Regression(x, x, intercept=False), "sse")
    assert_allclose(objective.value([[0], [1], [2]]), [33283.35, 0, 33283.35], atol=1e-8)


def test_loss_above_the_minimum_does_not_cancel(data_a):
    objective = Objective(Regression(*data_a), "sse")
    assert objective.excess(objective.minimum + np.array([1e-10, 0])) == pytest.approx(
        20e-20, rel=1e-4, abs=0
    )


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("held", [{0: 1.5}, {1: -2.0}, {2: 0.25}, {0: 1.0, 2: 0.0}])
def test_held_parameters_keep_their_values_in_the_users_units(data_a, held, standardize):
    x, y = data_a[0] / 10 + 0.5, data_a[1]
    objective = Objective(Regression(x, y, 2), standardize=standardize, held=held)
    design, free = np.vander(x, 3, increasing=True), objective.free
    expected = objective.start.copy()
    expected[free] = np.linalg.lstsq(design[:, free], y - design @ objective.start)[0]
    assert_allclose(objective.best, expected, atol=1e-12)
    assert objective.minimum_loss == pytest.approx(np.mean((design @ expected - y) ** 2))
    run = descend_on(objective, plan=Plan(3000))
    assert run.status == "converged"
    assert_allclose(objective.predict(run.points[-1], x), design @ expected, atol=1e-6)


def least_absolute_loss(design, y):
    """By the dual linear programme."""
    return -linprog(-y, A_eq=design.T, b_eq=np.zeros(design.shape[1]), bounds=(-1, 1)).fun / len(y)


@given(degree=st.integers(1, 5), whole=st.booleans(), n=st.integers(12, 80), seed=st.integers(0, 9999))
def test_the_absolute_minimum_matches_linear_programming(degree, whole, n, seed):
    random = np.random.default_rng(seed)
    x, y = np.arange(n) % 9 - 4.0 if whole else random.normal(size=n), 3 * random.standard_cauchy(n)
    y = np.round(y) if whole else y
    objective = Objective(Regression(x, y, degree), "absolute", standardize=True)
    assert objective.minimum_loss == pytest.approx(least_absolute_loss(np.vander(x, degree + 1), y), rel=1e-8)
    assert objective.value(objective.minimum) == pytest.approx(objective.minimum_loss, rel=1e-10)


@pytest.mark.parametrize("noise", [1.0, 0.0])
def test_the_absolute_minimum_of_large_data(noise):
    random = np.random.default_rng(0)
    x = random.normal(size=40_000)
    y = 2 * x + noise * random.normal(size=len(x)) + 50 * (random.uniform(size=len(x)) < 0.1)
    objective = Objective(Regression(x, y), "absolute")
    angles = np.linspace(0, 2 * np.pi, 32)
    around = objective.minimum + 1e-6 * np.column_stack([np.cos(angles), np.sin(angles)])
    assert objective.value(around).min() >= objective.minimum_loss - 1e-11
    assert_allclose(objective.best, [0, 2], atol=0.2 * noise + 1e-8)


@given(
    delta=st.sampled_from([1e-4, 0.1, 1, 1e4]),
    n=st.sampled_from([8, 60, 60, 35_000]),
    held=st.sampled_from([None, {0: 1.0}]),
    seed=st.integers(0, 999),
)
def test_the_gradient_vanishes_at_the_huber_minimum(delta, n, held, seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=n)
    objective = Objective(Regression(x, x + random.standard_cauchy(n), 2), "huber", delta, held=held)
    assert_allclose(objective.gradient(objective.minimum)[objective.free], 0, atol=1e-7 * delta)


def test_one_outlier_moves_only_the_squared_fit():
    x = np.arange(10.0)
    regression = Regression(x, 2 * x + 1 + 100 * (x == 9))
    slopes = [Objective(regression, loss).best[1] for loss in ("mse", "huber", "absolute")]
    assert slopes == [pytest.approx(7.4545, abs=1e-4), pytest.approx(2, abs=0.1), pytest.approx(2, abs=1e-8)]


def test_a_robust_descent_and_its_status_do_not_copy_large_data():
    x = np.random.default_rng(0).normal(size=(2, 4_000_000))
    tracemalloc.start()
    status = descend_on(Objective(Regression(*x), "huber"), plan=Plan(2, start=(1, 1))).status
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert status == "unfinished"
    assert peak < x.nbytes / 4
