"""The engine on NumPy against the textbook loop that /scale shows, both from the raw arrays."""

from collections.abc import Iterator
from functools import partial
from itertools import repeat

import numpy as np

from benchmarks.engine_timing import Row, check_agreement, line_data, time_all
from core import Objective, Plan, Regression, Runner, descend_on
from core.common.arrays import Array
from core.contenders import textbook_numpy

RATE = 0.01


def with_losses(x: Array, y: Array, loss: str, steps: int) -> Array:
    """The textbook loop, which also records the loss as we do. It reuses the arrays that it has made."""
    a, b, record = 0.0, 0.0, []
    for _ in range(steps):
        r = y - (a * x + b)
        derivative = 2 * r if loss == "mse" else np.sign(r) if loss == "absolute" else np.clip(r, -1, 1)
        costs = r * r if loss == "mse" else derivative * (r if loss == "absolute" else r - derivative / 2)
        a, b = a + RATE * np.mean(derivative * x), b + RATE * np.mean(derivative)
        record.append((a, b, np.mean(costs)))
    return np.array(record)[:, :2]


def loop_row(n: int, loss: str, steps: int) -> Row:
    """We read every point at every step too. Our time also holds the exact fit and each step's loss."""
    x, y = line_data(n)

    def ours() -> Array:
        plan = Plan(steps, pass_per_step=True)
        return descend_on(Objective(Regression(x, y), loss), Runner(learning_rate=RATE), plan).path[1:, ::-1]

    def theirs() -> Array:
        return np.array(list(textbook_numpy.descend(repeat((x, y), steps), loss, RATE)))

    same_work = partial(with_losses, x, y, loss, steps)
    times, answers = time_all({"NumPy": ours, "textbook loop": theirs, "with its losses": same_work})
    for name, answer in answers.items():
        check_agreement(name, answer, answers["NumPy"], 1e-9)
    target = 2 if n >= 10**6 else 1
    return Row(f"{steps} steps, {loss} loss, {n:,} points", {"NumPy": times.pop("NumPy")}, times, target)


def textbook() -> Iterator[Row]:
    for n, steps in ((10**4, 100), (10**4, 300), (31_623, 300), (10**5, 300), (10**6, 100), (3_141_593, 30)):
        yield from (loop_row(n, loss, steps) for loss in ("mse", "huber", "absolute"))
