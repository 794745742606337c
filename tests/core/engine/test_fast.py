"""Each fast part against the textbook's plain code."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from core import (
    LOSSES,
    OPTIMIZERS,
    Objective,
    Plan,
    Regression,
    Runner,
    descend,
    descend_on,
    descend_rates,
    race,
)
from core.fast.batches import Batches
from core.loop import batches, gradient_descent
from core.regression import RegressionLoss


def undeclared(loss):
    """The same loss, as one that core/fast knows nothing of."""
    return replace(
        loss,
        value=lambda *given, **settings: loss.value(*given, **settings),
        derivative=lambda *given, **settings: loss.derivative(*given, **settings),
    )


@pytest.mark.parametrize("loss", ["half_sse", "mse", "absolute", "huber", "unknown"])
@pytest.mark.parametrize(
    ("n", "columns", "degree", "standardize", "plan"),
    [
        (101, 1, 1, False, {}),
        (25_003, 1, 1, True, {"pass_per_step": True}),
        (9001, 1, 3, True, {"pass_per_step": True}),
        (300, 3, 1, False, {}),
        (130, 1, 2, True, {"batch_size": 32, "seed": 4}),
    ],
)
def test_the_engine_takes_the_textbooks_steps(
    loss, n, columns, degree, standardize, plan, backend, monkeypatch
):
    monkeypatch.setitem(LOSSES, "unknown", undeclared(LOSSES["huber"]))
    random = np.random.default_rng(n)
    x = random.normal(1, 1, (n, columns))
    y = x.sum(axis=1) + random.normal(size=n)
    objective = Objective(Regression(x, y, degree), loss, 0.7, standardize)
    z = (x - x.mean(axis=0)) / x.std(axis=0) if standardize else x
    design = np.hstack([np.ones((n, 1)), *(z**power for power in range(1, degree + 1))])
    problem = RegressionLoss(design, y, LOSSES[loss], objective.settings)

    run = descend_on(objective, Runner("momentum"), Plan(12, backend=backend, **plan))
    dealt = batches(n, 32, 4) if run.batch_size else [None] * 13
    steps = gradient_descent(
        problem, run.runner.rule(), np.zeros(objective.size), {"velocity": 0}, run.rates, dealt
    )
    points, gradients = map(np.array, zip(*steps, strict=True))
    assert_allclose(run.points, points, rtol=1e-9, atol=1e-12)
    assert_allclose(run.gradients, gradients, rtol=1e-9, atol=1e-11 * np.abs(gradients).max())
    assert_allclose(run.losses, problem.value(points), rtol=1e-10)


@given(n=st.sampled_from([5, 100, 4097]), size=st.integers(1, 4), seed=st.integers(0, 99))
def test_batches_dealt_at_once_are_those_dealt_one_by_one(n, size, seed):
    at_once = Batches(n, size, seed, steps=10**6).rows(0, 2200)
    for rows, plain in zip(at_once[::97], islice(batches(n, size, seed), 0, 2200, 97), strict=True):
        assert_array_equal(rows[rows >= 0], plain)


@given(
    loss=st.sampled_from(["absolute", "huber"]),
    degree=st.integers(1, 3),
    scale=st.sampled_from([1e-4, 1, 1e6]),
    whole=st.booleans(),
    held=st.sampled_from([None, {0: 1.0}]),
    seed=st.integers(0, 999),
)
def test_the_general_search_finds_the_exact_minimum(loss, degree, scale, whole, held, seed):
    random = np.random.default_rng(seed)
    x, y = np.arange(24) % 9 - 4.0, 3 * random.standard_cauchy(24)
    regression = Regression(x, scale * (np.round(y) if whole else y), degree)
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(LOSSES, "unknown", undeclared(LOSSES[loss]))
        general, exact = (Objective(regression, id, scale, held=held) for id in ("unknown", loss))
        assert general.minimum_loss == pytest.approx(exact.minimum_loss, rel=1e-8)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("choices", [{}, {"standardize": True, "degree": 2}, {"held": {0: 1.0}}])
@pytest.mark.parametrize("batch", [None, 6])
def test_a_run_is_the_same_alone_in_a_race_and_in_a_sweep(data_a, optimizer, choices, batch):
    """To the last bit, or a rule that magnifies rounding would not do what its trial run did."""
    alone = descend(*data_a, optimizer=optimizer, steps=40, batch_size=batch, **choices)
    runner, plan = Runner(optimizer), Plan(40, batch_size=batch)
    assert_array_equal(descend_on(alone.surface, runner, plan).path, alone.path)
    assert_array_equal(race(alone.surface, [Runner(), runner], plan)[1].path, alone.path)
    assert_array_equal(
        descend_rates(alone.surface, runner, [1e-5, alone.learning_rate], plan)[1].path, alone.path
    )


def test_a_small_run_keeps_its_own_copy_of_the_points(data_a):
    x, y = data_a
    run = descend(x, y)
    y *= 2
    assert run.status == "converged"
