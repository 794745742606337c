"""Gradient descent: one run, one runner at many rates, or a race."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array
from ..common.messages import InputError
from ..fast.backends import get_backend
from ..fitting import Regression
from ..losses import HUBER
from ..settings import Plan, Runner, as_numbers
from .driver import Drive
from .loop import differentiate_once
from .objective import Objective
from .run import Run
from .surface import Surface

MAX_RUNNERS = 12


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
    delta: float | None = None,
    held: Mapping[int, float] | None = None,
    schedule: str = "constant",
    stop_change: float | None = None,
    **settings: float,
) -> Run:
    """Fit y to x by gradient descent. `settings` are the optimizer's, such as momentum or beta_1."""
    runner = Runner(optimizer, learning_rate, schedule, **settings)
    plan = Plan(steps, start, batch_size, seed, stop_change)
    regression = Regression(x, y, degree, intercept, backend)
    objective = Objective(regression, loss, 1.0 if delta is None else delta, standardize, held)
    if delta is not None and objective.kind.penalty is not HUBER:
        raise InputError("The loss {loss} does not use delta. Leave it out, or choose huber.", loss=loss)
    return descend_on(objective, runner, plan)


def descend_on(surface: Surface, runner: Runner | None = None, plan: Plan | None = None) -> Run:
    return race(surface, [runner or Runner()], plan)[0]


def descend_rates(surface: Surface, runner: Runner, rates: ArrayLike, plan: Plan | None = None) -> list[Run]:
    """One run at each rate, for about the cost of one."""
    return runs_of(drive(surface, [runner], as_numbers(rates, "rates").reshape(1, -1), plan or Plan()))


def race(surface: Surface, runners: Sequence[Runner], plan: Plan | None = None) -> list[Run]:
    """One run for each runner. All share the start, the batches and each pass over the data."""
    plan = plan or Plan()
    rates = [r.learning_rate or surface.default_rate(r, plan.batch_size, plan.start) for r in runners]
    return runs_of(drive(surface, runners, np.array(rates, dtype=np.float64).reshape(-1, 1), plan))


def tape_gradient(surface: Surface, point: ArrayLike) -> Array:
    """The gradient at one point, in the coordinates that descent moves in, by TensorFlow's GradientTape."""
    backend = get_backend("tensorflow")
    slope, data = surface.slope(Plan(pass_per_step=True))
    placed = backend.place((data, surface.as_points(point).reshape(1, -1)))
    return np.asarray(backend.fetch(backend.compile(differentiate_once, slope)(*placed))[1][0])


def drive(surface: Surface, runners: Sequence[Runner], rates: Array, plan: Plan) -> Drive:
    if not 1 <= len(runners) <= MAX_RUNNERS:
        raise InputError("A race takes from 1 to {most} runners.", most=MAX_RUNNERS)
    if not (rates.size and np.all((rates > 0) & (rates < np.inf))):
        raise InputError("Every learning rate must be a positive number.")
    driven = Drive(surface, runners, rates, plan)
    driven.run()
    return driven


def runs_of(driven: Drive) -> list[Run]:
    return [Run(driven, index) for index in range(driven.rates.size)]
