"""Makes runs on any surface. It picks the quickest problem and loop that give the textbook's steps."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Array, blocks
from ..common.messages import InputError
from ..fast.backends import get_backend
from ..fast.batches import Batches
from ..fast.compiled import CompiledLoop, chunk_capacity, taped_gradient
from ..fast.passes import FullPass
from ..fast.together import RowByRow, together
from ..loop import Problem, batches, gradient_descent, holding
from ..optimizers import OPTIMIZERS
from ..settings import Plan, Runner
from .driver import Chunk, Ending, Rows, in_chunks, record
from .record import Record, Timings
from .surface import Surface

MAX_RUNNERS = 12
_MOST_RECORDED = 200_000_000  # numbers in the paths of one call
_CHUNK_WORK = 200_000_000  # residuals between two looks at the progress: about a tenth of a second


@np.errstate(all="ignore")
def run_all(
    surface: Surface,
    runners: Sequence[Runner],
    plan: Plan,
    rates: ArrayLike | None = None,
    wrap: Callable[[Problem], Problem] | None = None,
) -> list[Record]:
    """Runner i at each rate in row i of `rates`, or else at its own. `wrap` alters the problem, on NumPy."""
    if not 1 <= len(runners) <= MAX_RUNNERS:
        raise InputError("A race takes from 1 to {most} runners.", most=MAX_RUNNERS)
    if rates is None:
        rates = [
            each.learning_rate or surface.default_rate(each, plan.batch_size, plan.start) for each in runners
        ]
    grid = np.reshape(rates, (len(runners), np.size(rates) // len(runners))).astype(float)
    if not (grid.size and np.all((grid > 0) & (grid < np.inf))):
        raise InputError("Every learning rate must be a positive number.")
    if (plan.steps + 1) * grid.size * surface.size > _MOST_RECORDED:
        raise InputError("That many steps would not fit in memory. Take fewer.")
    name = plan.backend or surface.backend
    device, engine = get_backend(name).device, _Engine(surface, runners, plan, grid)
    chunks = engine.on_numpy(wrap) if name == "numpy" else engine.on_tensorflow()
    owners, began = [runner for runner in runners for _ in grid[0]], perf_counter()
    ending = Ending([runner.adaptive for runner in owners], surface.rough_loss, surface.stop_scale())
    trajectories = record(chunks, plan, engine.rates, surface.coordinates, ending)
    engine.timings.run += perf_counter() - began - engine.timings.losses
    shared: dict[str, Any] = {"plan": plan, "timings": engine.timings, "backend": name, "device": device}
    shared |= {"batch_size": surface.batch(plan.batch_size), "loss_interval": engine.loss_interval}
    return [
        Record(**vars(trajectory), **shared, source=surface, runner=runner)
        for trajectory, runner in zip(trajectories, owners, strict=True)
    ]


class _Engine:
    def __init__(self, surface: Surface, runners: Sequence[Runner], plan: Plan, grid: Array) -> None:
        self.surface, self.runners, self.plan, self.timings = surface, runners, plan, Timings()
        # One step more than asked, whose update is dropped, gives the loss and gradient at the last point.
        shares = np.array([runner.shares(plan.steps) for runner in runners])
        self.rates = (shares.T[:, :, None] * grid).reshape(plan.steps + 1, -1)
        self.theta = surface.from_user(surface.first_row(plan.start))
        self.free = None if surface.free.all() else surface.free.astype(np.float64)
        self.fast, size = surface.fast_problem(plan), surface.batch(plan.batch_size)
        self.batches = Batches(surface.n, size, plan.seed, plan.steps) if size else None
        # Mini-batches must not cost a pass per step, so on large data the loss is measured only now and then.
        self.loss_interval = 1
        if size and surface.needs_pass():
            self.loss_interval = max(1, min(surface.n * plan.steps // 20_000_000, surface.n // size // 4))
        work = grid.size * surface.size * (surface.n if self.fast.measures else size or 1)
        self.length = min(chunk_capacity(self.batches), max(_CHUNK_WORK // work, 1))

    def on_numpy(self, wrap: Callable[[Problem], Problem] | None) -> Iterator[Chunk]:
        plain, runs = self.surface.plain_problem(), self.rates.shape[1]
        rule, state = self.runners[0].rule(), OPTIMIZERS[self.runners[0].optimizer].state
        if len(self.runners) > 1:
            rule = together([runner.rule() for runner in self.runners], np)
            state = {"states": [OPTIMIZERS[runner.optimizer].state for runner in self.runners]}  # type: ignore[dict-item]
        chunks = list(blocks(len(self.rates), self.length))
        # A single run is quickest with a plain number for its rate, and many with an array of θ's shape.
        rates = (
            self.rates[some, :, None].repeat(len(self.theta), axis=2)
            if runs > 1
            else self.rates[some, 0].tolist()
            for some in chunks
        )
        dealt: Iterable[Any] = repeat(None)
        if (dealer := self.batches) and plain:
            dealt = batches(dealer.n, dealer.size, dealer.seed)
        elif dealer:
            gathered = (
                self.fast.gather(np, dealer.rows(some.start, some.stop - some.start)) for some in chunks
            )
            dealt = chain.from_iterable(zip(*parts, strict=True) for parts in gathered)
        problem: Problem = (RowByRow(plain) if runs > 1 else plain) if plain else self.fast
        problem = wrap(problem) if wrap else problem
        rule = rule if self.free is None else holding(rule, self.free)
        theta = np.tile(self.theta, (runs, 1)) if runs > 1 else self.theta
        steps = gradient_descent(problem, rule, theta, state, chain.from_iterable(rates), dealt)
        return in_chunks(steps, self.length, self._measure)

    def on_tensorflow(self) -> Iterator[Chunk]:
        began = perf_counter()
        loop = CompiledLoop(self.fast, self.runners, self.theta, self.free, self.rates, self.batches)
        placed = perf_counter()
        loop.inputs(0, 1)  # the first shuffle is part of the run
        shuffled = perf_counter()
        loop.warm_up()
        self.timings = Timings(placed - began, perf_counter() - shuffled, shuffled - placed)
        return (
            (points, gradients, *((rows, losses) if self.fast.measures else self._measure(rows, points)))
            for rows, points, gradients, losses in loop.chunks(self.length)
        )

    def _measure(self, rows: Rows, points: Array) -> tuple[Rows, Array]:
        """The loss at every step or, with an interval, also at each epoch's end and at the last step."""
        if self.fast.losses:
            found, self.fast.losses = self.fast.losses, []
            return rows, np.reshape(found, (len(rows), -1))
        began = perf_counter()
        if self.batches and self.loss_interval > 1:
            due = (rows % self.batches.per_epoch % self.loss_interval == 0) | (rows == self.plan.steps)
            rows, points = rows[due], points[due]
        losses = self.surface.value(points)
        self.timings.losses += perf_counter() - began
        return rows, losses


def tape_gradient(surface: Surface, point: ArrayLike) -> Array:
    """The gradient at one point by TensorFlow's GradientTape, which sees only the loss."""
    problem = surface.fast_problem(Plan(pass_per_step=True))
    if isinstance(problem, FullPass):
        problem.form = problem.form._replace(derivative=None)
    return taped_gradient(problem, surface.as_points(point))
