"""Every status, cause and piece of advice is a claim. These tests hold them against the numbers."""

from fractions import Fraction

import numpy as np
import pytest

from core import OPTIMIZERS, InputError, Objective, Plan, Regression, Runner, descend, descend_on, sweep
from core.descent.arrival import arrival
from core.diagnosis.verdict import Cause
from core.fitting import samples

TWENTY = np.arange(1.0, 21)


def random_case(seed):
    """Data and settings such as a class might try, with rates from far too small to far too large."""
    random = np.random.default_rng(seed)

    def pick(*options):
        return options[random.integers(len(options))]

    x = (np.sort(random.normal(size=pick(8, 20, 50))) + pick(0, 0, 2, 50)) * pick(1, 1, 5, 300)
    y = pick(0.5, 10) * x + pick(3, 0, -200) + pick(0, 0.1, 2, 2) * random.normal(size=len(x))
    settings = {
        "degree": pick(1, 1, 1, 2, 3),
        "loss": pick("mse", "mse", "half_sse", "huber", "absolute"),
        "optimizer": pick("sgd", "sgd", "momentum", *OPTIMIZERS),
        "standardize": pick(False, True),
        "batch_size": pick(None, None, None, 4),
        "schedule": pick("constant", "constant", "constant", "cosine", "step"),
        "steps": pick(1, 10, 100, 300, 300),
    }
    if factor := pick(None, None, 0.01, 0.3, 2, 3, 30):
        settings["learning_rate"] = factor * descend(x, y, **settings | {"steps": 0}).learning_rate
    return x, y, settings


def exact_squared_loss(x, y, coefficients):
    return sum(
        (Fraction(b) - sum(Fraction(c) * Fraction(a) ** k for k, c in enumerate(coefficients))) ** 2
        for a, b in zip(x, y, strict=True)
    )


def exact_line(x, y):
    xs, ys = [*map(Fraction, x)], [*map(Fraction, y)]
    mean_x, mean_y = sum(xs) / len(xs), sum(ys) / len(ys)
    slope = sum((a - mean_x) * b for a, b in zip(xs, ys, strict=True)) / sum((a - mean_x) ** 2 for a in xs)
    return [mean_y - slope * mean_x, slope]


def check_claims(x, y, settings):
    run = descend(x, y, **settings)
    objective, left = run.surface, run.excess
    assert (run.status == "converged") == (run.steps_to() is not None)
    if run.status == "converged":
        assert left[run.steps_to() :].max() <= objective.tolerance
        if objective.regression.fit.sse > 1e-12:
            assert run.losses[-1] <= objective.minimum_loss * (1 + 1.001e-5)
        else:
            assert run.path[-1, 1] == pytest.approx(objective.best[1], rel=1e-4)
    if run.status == "hovering":
        curves = objective.predict(run.points[-max(run.updates // 10, 1) :], x)
        assert np.median(np.abs(curves - objective.predict(objective.minimum, x))) < 0.6 * y.std()
    if run.status == "diverged":
        assert run.blew_up or left[-2:].max() > left[:-1].min()
    if "the loss grows" in str(run.verdict.message):
        assert run.blew_up or left[-2:].max() == left.max()

    # Each cause comes with the change that removes it.
    cure = {
        Cause.SMALL_RATE: {"learning_rate": None},
        Cause.FALLING_RATE: {"schedule": "constant"},
        Cause.WEIGHT_DECAY: {"weight_decay": 0},
        Cause.VALLEY: not settings["standardize"] and {"standardize": True, "learning_rate": None},
    }.get(run.verdict.cause)
    if cure:
        assert descend(x, y, **settings | cure).losses[-1] < run.losses[-1] + objective.tolerance
    if run.advice:
        after = descend(x, y, **settings | run.advice.changes)
        assert after.status != "diverged"
        assert ("converges" in str(run.advice.message)) == (after.status == "converged")
        assert after.status == "converged" or after.excess[-1] < left[-1]
    return run


@pytest.mark.parametrize("seed", range(120))
def test_whatever_is_said_of_a_run_is_true_and_its_advice_helps(seed):
    check_claims(*random_case(seed))


@pytest.mark.parametrize("slope", [0, 10, 1e6])
@pytest.mark.parametrize("noise", [0.01, 0.1, 50])
def test_the_tolerance_is_a_share_of_the_least_loss_however_steep_the_line(slope, noise):
    x, y = samples.generate(30, [3, slope], noise, x_range=(-1000, 1000))
    run = descend(x, y, standardize=True, steps=400)
    least = exact_squared_loss(x, y, exact_line(x, y))
    before, at = (exact_squared_loss(x, y, run.path[run.steps_to() + k]) / least - 1 for k in (-1, 0))
    assert at < 1.05e-5
    assert before > 0.95e-5


def test_a_steep_line_with_the_wrong_intercept_has_not_converged():
    run = descend(*samples.generate(30, [3, 10], 0.1, x_range=(-1000, 1000)), steps=300)
    assert run.path[-1] == pytest.approx([0.0026, 10], abs=1e-3)
    assert (run.status, run.steps_to(), run.verdict.cause) == ("unfinished", None, Cause.VALLEY)


@pytest.mark.parametrize("coefficients", [[1, 2], [0.003, 5000], [0, 10], [1e6, 0.5], [7, 0], [0, 0, 1]])
@pytest.mark.parametrize("loss", ["mse", "huber"])
def test_on_the_curve_the_coefficients_agree_to_four_digits(coefficients, loss):
    y = np.polynomial.polynomial.polyval(TWENTY, coefficients)
    objective = Objective(Regression(TWENTY, y, len(coefficients) - 1), loss, 1e6, standardize=True)
    run = descend_on(objective, plan=Plan(2000))
    smallest = min(value for value in coefficients if value)
    assert run.path[run.steps_to()] == pytest.approx(coefficients, rel=1e-4, abs=1e-4 * smallest)


@pytest.mark.parametrize("optimizer", ["adam", "momentum"])
def test_a_lucky_last_step_is_not_an_arrival(data_a, optimizer):
    settings = {"optimizer": optimizer, "batch_size": 5}
    long = descend(*data_a, steps=3000, **settings)
    lucky = np.flatnonzero(long.excess <= long.tolerance)[-3:]
    assert lucky[0] > 2000
    for steps in (*lucky, *lucky + 1):
        run = descend(*data_a, steps=int(steps), **settings)
        assert (run.status, run.steps_to()) == ("hovering", None)


@pytest.mark.parametrize(
    ("inside", "step"),
    [
        ("." * 99 + "#", None),
        (".#" * 50, None),
        ("." * 80 + "#" * 20, 80),
        ("." * 40 + "#" * 30 + "." + "#" * 29, None),
        ("#" * 30 + "." + "#" * 69, 31),
        ("#", 0),
    ],
)
def test_a_stay_must_outlast_luck(inside, step):
    assert arrival(np.arange(len(inside)), np.array([mark == "#" for mark in inside]), 0.05) == step


@pytest.mark.parametrize("tolerance", [None, 0.01, 1.0])
def test_one_tolerance_decides_the_status_the_arrival_and_the_sweep(data_a, tolerance):
    objective, plan = Objective(Regression(*data_a)), Plan(300, tolerance=tolerance)
    statuses = set()
    for found in sweep(objective, [Runner("sgd"), Runner("adam"), Runner("rmsprop")], plan, rates=8):
        for rate, steps in zip(found.rates, found.steps, strict=True):
            run = descend_on(objective, Runner(found.runner.optimizer, rate), plan)
            assert (run.status == "converged") == (steps < np.inf)
            assert run.status != "converged" or f"from step {steps:.0f} on" in str(run.message)
            statuses.add(run.status)
    assert statuses >= {"converged", "unfinished", "diverged"}


@pytest.mark.parametrize(
    ("settings", "cause", "change"),
    [
        ({"learning_rate": 0.0001}, Cause.SMALL_RATE, "learning_rate"),
        ({"learning_rate": 0.0269}, Cause.OVERSHOOT, "learning_rate"),
        ({"learning_rate": 0.007}, Cause.SMALL_RATE, "learning_rate"),
        ({"schedule": "exponential"}, Cause.FALLING_RATE, "schedule"),
        ({"steps": 1}, Cause.UNDER_WAY, "steps"),
        ({"batch_size": 5, "steps": 1000}, Cause.BATCH_NOISE, "schedule"),
        ({"batch_size": 5, "steps": 20}, Cause.UNDER_WAY, "steps"),
        ({"degree": 2}, Cause.VALLEY, "standardize"),
        ({"degree": 5, "standardize": True}, Cause.VALLEY, "optimizer"),
        ({"stop_change": 0.01}, Cause.STOP_RULE, "stop_change"),
        ({"optimizer": "adamw"}, Cause.WEIGHT_DECAY, "optimizer"),
        ({"learning_rate": 0.0272, "steps": 3}, Cause.UNSTABLE, "learning_rate"),
    ],
)
def test_each_cause_is_blamed_only_for_its_own_doing(data_a, settings, cause, change):
    run = check_claims(*data_a, {"steps": 300, "standardize": False} | settings)
    assert (run.verdict.cause, next(iter(run.advice.changes))) == (cause, change)
    assert ("valley" in str(run.message)) == (cause is Cause.VALLEY)


@pytest.mark.parametrize(("summed", "mean"), [("sse", "mse"), ("half_sse", "half_mse")])
@pytest.mark.parametrize("rate", [0.01, 0.04, 0.06])
def test_the_mean_that_is_named_would_be_stable(data_a, summed, mean, rate):
    said = str(descend(*data_a, loss=summed, learning_rate=rate).message)
    with_mean = descend(*data_a, loss=mean, learning_rate=rate)
    assert ("would be stable" in said) == (with_mean.status != "diverged")
    assert ("would be stable" in said) == (f"mean {with_mean.surface.kind.formula}," in said)


@pytest.mark.parametrize("steps", [1, 300, 301])
def test_at_the_limit_the_loss_neither_grows_nor_falls(data_a, steps):
    run = descend(*data_a, standardize=True, learning_rate=1, steps=steps)
    assert run.losses == pytest.approx(run.losses[0], rel=1e-9)
    assert run.status == "unfinished"
    assert "neither grow nor fade" in str(run.message)


def test_bouncing_across_a_valley_far_from_the_minimum_is_not_hovering():
    run = descend(*samples.data_a_shifted(), degree=3, loss="absolute", steps=300)
    assert np.abs(run.path[-1]).max() < 0.01 * np.abs(run.surface.best).max()
    assert run.status == "unfinished"


def test_a_loss_that_swings_between_two_heights_is_not_said_to_grow():
    run = descend(*samples.data_a_shifted(), loss="absolute", learning_rate=10, steps=300)
    assert run.losses[-2:] == pytest.approx(run.losses[1:3])
    assert "far above where it began" in str(run.message)


def test_hovering_is_the_noise_floor_and_not_a_burst_far_above_it():
    data = samples.mini_batch(6.7)
    settled = descend(*data, loss="half_mse", learning_rate=0.03, steps=500, batch_size=10, start=(0, 0.01))
    burst = descend(*data, optimizer="rmsprop", learning_rate=3, steps=20)
    assert (settled.losses[-1] < 1.01 * settled.surface.minimum_loss, settled.status) == (True, "hovering")
    assert (burst.losses[-1] > 10, burst.status) == (True, "unfinished")


@pytest.mark.parametrize("standardize", [False, True])
def test_decay_is_named_where_it_is_the_cause(standardize):
    years = np.arange(1959.0, 2026)
    carbon = 316 + 0.8 * (years - 1959) + 0.013 * (years - 1959) ** 2
    run = descend(years, carbon, optimizer="adamw", standardize=standardize)
    free = descend(years, carbon, optimizer="adamw", standardize=standardize, weight_decay=0)
    assert ("Weight decay" in str(run.message)) == (free.status == "converged") == standardize


@pytest.mark.parametrize("row", [0, 7, 19])
@pytest.mark.parametrize("noise", [0, 0.3])
def test_one_wild_value_moves_neither_the_typical_residual_nor_the_default_rates(row, noise):
    y = 2 * TWENTY + 1 + noise * np.random.default_rng(0).normal(size=20)
    y[row] = 999999
    assert Regression(TWENTY, y).typical_residual <= 2 * noise
    for loss, optimizer in [("huber", "sgd"), ("huber", "adam"), ("absolute", "sgd"), ("absolute", "adam")]:
        run = descend(TWENTY, y, loss=loss, optimizer=optimizer, standardize=True)
        assert run.path[-1] == pytest.approx([1, 2], abs=1, rel=0.1)
        assert run.path[-1, 1] == pytest.approx(2, abs=0.1)
        # The outlier swells the least loss too, and that must not loosen the verdict.
        arrived = run.path[run.steps_to()] if run.status == "converged" else run.surface.best
        assert arrived == pytest.approx(run.surface.best, abs=0.02)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("scale", [1e-12, 1e-5, 1e-2])
def test_default_rates_suit_y_of_any_size(data_a, optimizer, scale):
    x, y = data_a[0], scale * data_a[1]
    run = descend(x, y, optimizer=optimizer, standardize=True, steps=300)
    assert run.path[-1] == pytest.approx([3.2 * scale, 0.61 * scale], rel=0.05, abs=0)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"momentum": 0.9}, "sgd does not use momentum.*: momentum, nesterov"),
        ({"optimizer": "adam", "weight_decay": 3}, "adam does not use weight_decay.*: adamw"),
        ({"optimizer": "adam", "beta1": 0.5}, "no setting called “beta1”.*beta_1"),
        ({"lr": 0.1}, "no setting called “lr”.*learning_rate"),
        ({"delta": 2}, "mse does not use delta.*huber"),
    ],
)
def test_a_setting_is_heeded_or_refused(data_a, settings, words):
    with pytest.raises(InputError, match=words):
        descend(*data_a, **settings)
