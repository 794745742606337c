"""The loop as one XLA program. It takes the very step that the plain loop takes."""

from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Array, Tensor, Tensors, blocks
from ..loop import holding, step
from ..optimizers import OPTIMIZERS
from ..settings import Runner
from .backends import get_backend
from .batches import Batches
from .problems import FastProblem
from .together import together


class CompiledLoop:
    """Runs from one start, in chunks of steps. `rates` has a row for each step and a column for each run."""

    def __init__(
        self,
        problem: FastProblem,
        runners: Sequence[Runner],
        theta: Array,
        free: Array | None,
        rates: Array,
        batches: Batches | None,
    ) -> None:
        self.backend = cast(Any, get_backend("tensorflow"))
        self.rates, self.batches, self.size = rates, batches, len(theta)
        # Every chunk is padded to this length, so that other steps or rates compile nothing.
        self.capacity = chunk_capacity(batches)
        names = tuple(runner.optimizer for runner in runners)
        shape = (rates.shape[1] // len(runners), len(theta))
        states = [{key: np.full(shape, at) for key, at in OPTIMIZERS[name].state.items()} for name in names]
        self.fixed = self.backend.place((problem.numbers, [vars(each.settings) for each in runners], free))
        self.carry = self.backend.place((np.tile(theta, (rates.shape[1], 1)), states))
        self.program = self.backend.compile(_take_steps, problem.private, type(problem), problem.form, names)

    def inputs(self, first: int, count: int) -> Tensors:
        """What each step of a chunk needs: its number, every run's rate, and its batch."""
        times, rates = np.arange(first + 1.0, first + count + 1), self.rates[first : first + count, :, None]
        parts: list[Any] = [times, rates.repeat(self.size, axis=2)]
        parts += [self.batches.rows(first, count)] if self.batches else []
        padded = tuple(self.backend.pad(part, self.capacity) for part in parts)
        return tuple(self.backend.place((padded, np.int32(count))))

    def warm_up(self) -> None:
        """Compile now, with no step taken, so that the time for it can be told apart."""
        no_steps = (self.inputs(0, 1)[0], *self.backend.place((np.int32(0),)))
        self.backend.warm_up(self.program, (*self.fixed, self.carry, *no_steps))

    def chunks(self, length: int) -> Iterator[tuple[NDArray[np.intp], Array, Array, Array]]:
        """The steps' numbers, points, gradients and losses."""
        for rows in blocks(len(self.rates), length):
            count = rows.stop - rows.start
            self.carry, outputs = self.program(*self.fixed, self.carry, *self.inputs(rows.start, count))
            points, gradients, losses = (output[:count] for output in self.backend.fetch(outputs))
            yield np.arange(rows.start, rows.stop), points, gradients, losses


def chunk_capacity(batches: Batches | None) -> int:
    return min(max(2**17 // batches.size, 1), 4096) if batches else 1024


def taped_gradient(problem: FastProblem, theta: Array) -> Array:
    backend: Any = get_backend("tensorflow")
    program = backend.compile(_differentiate_once, problem.private, type(problem), problem.form)
    return np.asarray(program(*backend.place((problem.numbers, theta.reshape(1, -1)))).numpy()[0])


class _Taped:
    """A problem whose gradient comes from GradientTape. `loss` is the loss at the latest point."""

    def __init__(self, backend: Any, kind: type[FastProblem], form: Hashable, numbers: Any) -> None:
        self.backend, self.make, self.numbers = backend, partial(kind, form), numbers

    def gradient(self, theta: Tensor, batch: Tensors) -> Tensor:
        problem = self.make(self.backend.tie(self.numbers, theta))
        terms = partial(problem.terms, self.backend.xp, batch=batch)
        self.loss, gradient = self.backend.differentiate(terms, theta, problem.length(batch))
        return gradient


def _differentiate_once(
    backend: Any, kind: type[FastProblem], form: Hashable, numbers: Any, theta: Tensor
) -> Tensor:
    return _Taped(backend, kind, form, numbers).gradient(theta, ())


def _take_steps(
    backend: Any, kind: type[FastProblem], form: Hashable, names: tuple[str, ...], *arguments: Any
) -> Tensors:
    numbers, settings, free, carry, (times, rates, *rows), count = arguments
    xp, problem = backend.xp, _Taped(backend, kind, form, numbers)
    rules = [
        partial(OPTIMIZERS[name].rule, xp, settings=SimpleNamespace(**own))  # type: ignore[call-arg]
        for name, own in zip(names, settings, strict=True)
    ]
    rule = together(rules, xp) if free is None else holding(together(rules, xp), free)

    def advance(carry: Tensors, t: Tensor, rate: Tensor, *batch: Tensor) -> Tensors:
        theta, states = carry
        gradient, next_theta, state = step(problem, rule, theta, {"states": states}, t, rate, batch)
        kept = [{name: new[name] for name in old} for old, new in zip(states, state["states"], strict=True)]
        return (next_theta, kept), (theta, gradient, problem.loss)

    gathered = kind(form, numbers).gather(xp, *rows) if rows else ()
    return tuple(backend.scan(advance, carry, (times, rates, *gathered), count))
