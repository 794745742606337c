"""The contenders, and how each is handed the same points, in the same batches, and timed."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from time import perf_counter
from typing import Any

import numpy as np

from ..api import descend_on
from ..common.arrays import Array, Tensor, blocks
from ..common.messages import Message
from ..descent.objective import Objective
from ..fast.backends import get_backend
from ..fast.batches import Batches
from ..fitting import Regression
from ..settings import Plan, Runner
from . import plain_python, textbook_numpy, textbook_tensorflow
from .timing import Budget, Result
from .trial import SEED, Trial

Loop = Callable[[Iterable[tuple[Any, Any]], str, float], Iterator[tuple[float, float]]]


@dataclass(frozen=True)
class Contender:
    name: Message
    backend: str
    time: Callable[[Trial, Array, Array, Budget], Result]
    # The most memory that it takes for each point, beyond the points themselves.
    bytes_per_point: int
    # The code that students are shown.
    loop: Loop | None = None


def _batches(trial: Trial, x: Tensor, y: Tensor, take: Callable[..., Tensor]) -> Iterator[tuple[Any, Any]]:
    """The very batches that the engine deals."""
    if not trial.batch_size:
        yield from repeat((x, y), trial.steps)
        return
    order = Batches(trial.n, trial.batch_size, SEED, trial.steps).rows(0, trial.steps).ravel()[: trial.n]
    for rows in blocks(trial.n, trial.batch_size):
        yield take(x, order[rows]), take(y, order[rows])


def _time_loop(loop: Loop, backend: str, trial: Trial, x: Array, y: Array, budget: Budget) -> Result:
    engine = get_backend(backend)
    began = perf_counter()
    x, y = engine.place((x, y))
    transfer = None if backend == "numpy" else perf_counter() - began
    # A library's first call sets things up, which is no part of a step.
    next(loop([(x[:2], y[:2])], trial.loss, trial.rate))

    path, began = [], perf_counter()
    for line in loop(_batches(trial, x, y, engine.xp.take), trial.loss, trial.rate):
        path.append(line)
        if budget.is_spent(len(path), trial.steps):
            break
    seconds = perf_counter() - began + budget.remaining(trial.steps)
    return Result(trial, seconds, np.array(path), engine.device, transfer)


def _on_floats(batches: Iterable[tuple[Any, Any]], loss: str, rate: float) -> Iterator[tuple[float, float]]:
    """A memoryview hands out Python's own floats, as a list would, at none of a list's 32 bytes a number."""
    return plain_python.descend(((x.data, y.data) for x, y in batches), loss, rate)


def _time_engine(backend: str, shortcut: bool, trial: Trial, x: Array, y: Array, budget: Budget) -> Result:
    began = perf_counter()
    objective = Objective(Regression(x, y), trial.loss)
    reading = perf_counter() - began
    plan = Plan(trial.steps, batch_size=trial.batch_size or None, seed=SEED, backend=backend)
    plan = replace(plan, pass_per_step=not shortcut, progress=budget.is_spent)
    run = descend_on(objective, Runner(learning_rate=trial.rate), plan)
    # The fit and the losses of mini-batches are work that the textbook loops do not do.
    seconds = reading * shortcut + run.timings.run + budget.remaining(trial.steps)
    outside = (None, None) if backend == "numpy" else (run.timings.transfer, run.timings.compile)
    return Result(trial, seconds, run.path[1:, ::-1], run.device, *outside)


SHORTCUT = "shortcut"
CONTENDERS = {
    "python": Contender(
        Message("Plain Python"), "numpy", partial(_time_loop, _on_floats, "numpy"), 8, plain_python.descend
    ),
    "textbook_numpy": Contender(
        Message("Textbook NumPy"),
        "numpy",
        partial(_time_loop, textbook_numpy.descend, "numpy"),
        32,
        textbook_numpy.descend,
    ),
    "textbook_tensorflow": Contender(
        Message("Textbook TensorFlow"),
        "tensorflow",
        partial(_time_loop, textbook_tensorflow.descend, "tensorflow"),
        128,
        textbook_tensorflow.descend,
    ),
    "numpy": Contender(Message("Tuned NumPy"), "numpy", partial(_time_engine, "numpy", False), 8),
    "tensorflow": Contender(
        Message("Compiled TensorFlow"), "tensorflow", partial(_time_engine, "tensorflow", False), 48
    ),
    SHORTCUT: Contender(Message("One-pass shortcut"), "numpy", partial(_time_engine, "numpy", True), 8),
}
