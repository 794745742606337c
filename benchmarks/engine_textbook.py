"""The engine on NumPy against the textbook loop that /scale shows, both from the raw arrays."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from benchmarks.engine_timing import Row, check_agreement, line_data, time_all
from core import Objective, Plan, Regression, Runner, descend_on
from core.common.arrays import Array
from core.contenders import textbook_numpy

RATE = 0.01


def loop_row(n: int, loss: str, steps: int) -> Row:
    """We read every point at every step too. Our time also holds the exact fit and each step's loss."""
    x, y = line_data(n)

    def ours() -> Array:
        plan = Plan(steps, pass_per_step=True)
        return descend_on(Objective(Regression(x, y), loss), Runner(learning_rate=RATE), plan).path[1:, ::-1]

    def theirs() -> Array:
        return np.array(list(textbook_numpy.descend(repeat((x, y), steps), loss, RATE)))

    times, answers = time_all({"NumPy": ours, "textbook loop": theirs})
    check_agreement("The textbook loop", answers["textbook loop"], answers["NumPy"], 1e-9)
    target = 2 if n >= 10**6 else 1
    return Row(f"{steps} steps, {loss} loss, {n:,} points", {"NumPy": times.pop("NumPy")}, times, target)


def textbook() -> Iterator[Row]:
    for n, steps in ((10**4, 100), (10**4, 300), (31_623, 300), (10**5, 300), (10**6, 100), (3_141_593, 30)):
        yield from (loop_row(n, loss, steps) for loss in ("mse", "huber", "absolute"))
