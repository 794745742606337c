"""Gradient descent for callers: one run, one runner at many rates, or a race."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import repeat
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .common.arrays import Array
from .common.messages import InputError
from .descent.driver import Ending, in_chunks, record
from .descent.engine import run_all
from .descent.objective import FEW_POINTS, Objective
from .descent.record import Timings
from .descent.surface import Surface
from .diagnosis.run import Run
from .fitting.fit import Regression
from .loop import batches, gradient_descent, holding
from .losses import LOSSES
from .optimizers import OPTIMIZERS
from .rates import safe_rate, scales_of
from .regression import Coordinates, Model, RegressionLoss
from .settings import Plan, Runner, as_numbers, check_held, check_settings, choose, defaults_of, first_row


def descend(
    x: ArrayLike,
    y: ArrayLike,
    degree: int = 1,
    intercept: bool = True,
    loss: str = "mse",
    optimizer: str = "sgd",
    learning_rate: float | None = None,
    steps: int = 1000,
    start: ArrayLike | None = None,
    batch_size: int | None = None,
    standardize: bool = False,
    seed: int = 0,
    backend: str = "numpy",
    *,
    held: Mapping[int, float] | None = None,
    schedule: str = "constant",
    stop_change: float | None = None,
    **settings: float | None,
) -> Run:
    """Fit y to x by gradient descent. `settings` are the optimizer's and the loss's, such as delta."""
    kind, rule = choose(LOSSES, loss), choose(OPTIMIZERS, optimizer)
    if both := kind.settings.keys() & rule.settings.keys() & settings.keys():
        raise InputError(
            "The loss and the rule both take {name}. Set it in Objective or Runner.", name=min(both)
        )
    of_losses = {name for each in LOSSES.values() for name in each.settings} - rule.settings.keys()
    own = check_settings(LOSSES, loss, {name: settings.pop(name) for name in of_losses & settings.keys()})
    runner = Runner(optimizer, learning_rate, schedule, **settings)
    plan = Plan(steps, start, batch_size, seed, stop_change)
    xs, ys = as_numbers(x, "x"), as_numbers(y, "y")
    # The safe rate for another loss than the squared one needs a search for its minimum.
    is_simple = backend == "numpy" and (learning_rate or kind.squared)
    if not (is_simple and (model := _plain_model(xs, ys, degree, intercept))):
        surface = _objective((xs, ys, degree, intercept, backend), loss, standardize, held, own)
        return descend_on(surface, runner, plan)
    xs, ys, held = xs.reshape(len(ys), -1).copy(), ys.copy(), check_held(held, model.size)
    objective = partial(_objective, (xs, ys, degree, intercept), loss, standardize, held, own)
    coordinates = Coordinates(model, held, (xs.mean(axis=0), xs.std(axis=0)) if standardize else None)
    problem = RegressionLoss(coordinates.design(xs), ys, kind, defaults_of(kind) | own)
    return _plain_run(problem, coordinates, runner, plan, objective)


@np.errstate(all="ignore")
def _plain_run(
    problem: RegressionLoss, coordinates: Coordinates, runner: Runner, plan: Plan, objective: Any
) -> Run:
    """The textbook code and nothing else. The exact fit waits until the run is asked how it ended."""
    n, free, began = len(problem.y), coordinates.free, perf_counter()
    theta = coordinates.in_z @ first_row(plan.start, coordinates.start, free)
    size = plan.batch_size if plan.batch_size and plan.batch_size < n else None
    rate = runner.learning_rate or safe_rate(runner, scales_of(problem, theta, free), size)
    rates = rate * runner.shares(plan.steps)
    rule = runner.rule() if free.all() else holding(runner.rule(), free)
    dealt = batches(n, size, plan.seed) if size else repeat(None)
    steps = gradient_descent(problem, rule, theta, OPTIMIZERS[runner.optimizer].state, rates, dealt)
    chunks = in_chunks(steps, 1024, lambda rows, points: (rows, problem.value(points)))
    ending = Ending(runner.adaptive, lambda: objective().rough_loss(), problem.loss.to_sum(n))
    (trajectory,) = record(chunks, plan, rates[:, None], coordinates, ending)
    took = Timings(run=perf_counter() - began)
    return Run(**vars(trajectory), source=objective, runner=runner, plan=plan, batch_size=size, timings=took)


def _plain_model(x: Array, y: Array, degree: int, intercept: bool) -> Model | None:
    """The model, if the points are few and so well spread that plain float64 arithmetic is enough."""
    is_table = y.ndim == 1 and 1 <= x.ndim <= 2 and len(x) == len(y) and x.size
    if not (is_table and isinstance(degree, int) and 1 <= degree <= 4):
        return None
    model = Model(x.size // len(y), degree, bool(intercept))
    sizes = np.abs([x.min(), x.max(), y.min(), y.max()])
    if not model.size <= len(y) <= FEW_POINTS or min(model[:2]) > 1 or not 1e-20 < sizes.max() < 1e20:
        return None
    X = np.array(model.terms(np, x.reshape(len(y), -1), [0] * model.columns, [1] * model.columns))
    lengths = np.linalg.norm(X, axis=1, keepdims=True)
    spread = lengths.min() > 1e-20 and np.linalg.cond(X / lengths) < 1e5
    return model if spread and np.ptp(y) > 1e-4 * max(*sizes[2:], 1e-20) else None


def _objective(data: Any, loss: str, standardize: bool, held: Any, settings: Any) -> Objective:
    return Objective(Regression(*data), loss, standardize=standardize, held=held, **settings)


def descend_on(surface: Surface, runner: Runner | None = None, plan: Plan | None = None) -> Run:
    return race(surface, [runner or Runner()], plan)[0]


def descend_rates(surface: Surface, runner: Runner, rates: ArrayLike, plan: Plan | None = None) -> list[Run]:
    """One run at each rate, for about the cost of one."""
    records = run_all(surface, [runner], plan or Plan(), as_numbers(rates, "rates"))
    return [Run(**vars(each)) for each in records]


def race(surface: Surface, runners: Sequence[Runner], plan: Plan | None = None) -> list[Run]:
    """One run for each runner. All share the start, the batches and each pass over the data."""
    return [Run(**vars(each)) for each in run_all(surface, runners, plan or Plan())]
