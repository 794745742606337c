"""Feeds the loop in chunks, and decides where each run ends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Array
from ..common.messages import InputError
from ..fast.backends import get_backend
from ..fast.backends.interface import Tensors
from ..optimizers import OPTIMIZERS
from ..settings import SCHEDULES, Plan, Runner
from .batches import Batches
from .loop import take_steps
from .slopes import FullPass
from .surface import Surface

_MOST_RECORDED = 200_000_000  # numbers in the paths of one call
_CHUNK_WORK = 100_000_000  # residuals between two looks at the progress: about a tenth of a second
_BLOW_UP = 1e12  # times the starting loss


@dataclass
class Timings:
    """Seconds."""

    transfer: float = 0.0
    compile: float = 0.0
    run: float = 0.0


class Drive:
    """Several runs from one start: runner i at each rate in row i of `rates`. Records are (steps,
    runs, ...)."""

    def __init__(self, surface: Surface, runners: Sequence[Runner], rates: Array, plan: Plan) -> None:
        self.surface, self.runners, self.rates, self.plan = surface, runners, rates, plan
        if (plan.steps + 1) * rates.size * surface.size > _MOST_RECORDED:
            raise InputError("That many steps would not fit in memory. Take fewer.")
        self.backend_name = plan.backend or surface.backend
        self.backend = get_backend(self.backend_name)
        self.first_row = surface.first_row(plan.start)
        self.slope, self.data = surface.slope(plan)
        size = surface.batch(plan.batch_size)
        self.batches = Batches(surface.n, size, plan.seed, plan.steps) if size else None
        self.timings = Timings()
        self.ends = np.full(rates.size, -1)  # each run's last row, once it is known
        self.blew_up, self.stopped = np.zeros(rates.size, bool), np.zeros(rates.size, bool)
        self.cancelled = False

        # Mini-batches must not cost a pass per step, so on large data the loss is measured only now and then.
        self.loss_interval = 1
        if size and surface.needs_pass():
            self.loss_interval = max(1, min(surface.n * plan.steps // 20_000_000, surface.n // size // 4))
        # The length of a chunk depends on neither the steps nor the rate, so that changing them
        # compiles nothing.
        self.capacity = min(max(2**17 // size, 1), 4096) if size else 1024
        work = rates.size * surface.size * (surface.n if isinstance(self.slope, FullPass) else size or 1)
        self.chunk = min(self.capacity, max(2 * _CHUNK_WORK // work, 1))

    def rates_at(self, updates: Array) -> Array:
        done = updates / max(self.plan.steps, 1)
        shares = np.array([SCHEDULES[runner.schedule].share(done) for runner in self.runners])
        return np.asarray(shares.T[:, :, None] * self.rates).reshape(len(updates), -1)

    def prepare(self) -> tuple[Callable[..., Tensors], Tensors, Tensors]:
        """The program, the arguments that never change, and the first points and states."""
        surface, shape = self.surface, (self.rates.shape[1], self.surface.size)
        names = tuple(runner.optimizer for runner in self.runners)
        states = [
            {key: np.full(shape, first) for key, first in OPTIMIZERS[name].state.items()} for name in names
        ]
        points = np.tile(surface.from_user(self.first_row), (self.rates.size, 1))
        free = None if surface.free.all() else surface.free.astype(np.float64)
        fixed = self.backend.place((self.data, tuple(runner.settings for runner in self.runners), free))
        return (
            self.backend.compile(take_steps, self.slope, names),
            fixed,
            self.backend.place((points, states)),
        )

    def inputs(self, first: int, count: int) -> Tensors:
        """What each step of a chunk needs: its number, every run's rate, and its batch."""
        updates = np.arange(first, first + count, dtype=np.float64)
        rates = np.repeat(self.rates_at(updates)[:, :, None], self.surface.size, axis=2)
        rows = self.batches.rows(first, count) if self.batches else None
        padded = (
            None if part is None else self.backend.pad(part, self.capacity)
            for part in (updates + 1, rates, rows)
        )
        return self.backend.place((tuple(padded), np.int32(count)))

    def run(self) -> None:
        # One step more than asked, whose update is dropped, gives the loss and gradient at the last point.
        total, runs, size = self.plan.steps + 1, self.rates.size, self.surface.size
        self.points, self.gradients = np.empty((total, runs, size)), np.empty((total, runs, size))
        self.losses = np.empty((total, runs))
        began = perf_counter()
        program, fixed, carry = self.prepare()
        placed = perf_counter()
        inputs, *_ = first = self.inputs(0, min(self.chunk, total))
        drawn = perf_counter()
        self.backend.warm_up(program, (*fixed, carry, inputs, *self.backend.place((np.int32(0),))))
        compiled = perf_counter()
        done = 0
        with np.errstate(all="ignore"):
            while done < total and (self.ends < 0).any() and not self.cancelled:
                count = min(self.chunk, total - done)
                carry, outputs = program(*fixed, carry, *(self.inputs(done, count) if done else first))
                self._record(slice(done, done + count), *self.backend.fetch(outputs))
                done += count
                self.cancelled = (
                    bool(self.plan.progress and self.plan.progress(done - 1, total - 1)) and done < total
                )
        self.ends[self.ends < 0] = done - 1
        self.timings = Timings(placed - began, compiled - drawn, perf_counter() - compiled + drawn - placed)

    def _record(self, rows: slice, points: Array, gradients: Array, losses: Array | None) -> None:
        count = rows.stop - rows.start
        self.points[rows], self.gradients[rows] = points[:count], gradients[:count]
        updates = self.measured(np.arange(rows.start, rows.stop))
        if losses is not None and isinstance(self.slope, FullPass):
            self.losses[rows] = losses[:count]
        else:
            self.losses[rows] = np.nan
            self.losses[updates] = self.surface.value(self.points[updates])
        self._find_ends(updates)

    def measured(self, updates: NDArray[np.intp]) -> NDArray[np.intp]:
        """Those of the updates after which the loss is known: at intervals, each epoch's last, and
        the last."""
        if self.loss_interval == 1 or self.batches is None:
            return updates
        due = updates % self.batches.per_epoch % self.loss_interval == 0
        return np.compress(due | (updates == self.plan.steps), updates)

    def _find_ends(self, updates: NDArray[np.intp]) -> None:
        """End each run where its loss blows up or the stop rule fires."""
        if not len(updates):
            return
        if updates[0] == 0:
            first = abs(float(self.losses[0, 0]))
            if not first < 1e300:
                raise InputError("The loss is not a finite number at this start. Choose another.")
            # An adaptive rule's steps are bounded, and it can come back from a huge loss.
            ceiling = min(_BLOW_UP * (max(first, self.surface.rough_loss()) or 1.0), 1e300)
            self._ceilings = np.repeat(
                [1e300 if r.adaptive else ceiling for r in self.runners], self.rates.shape[1]
            )
            self._last_losses = np.full(self.rates.size, np.inf)
        losses = self.losses[updates]
        wild = ~(np.abs(losses) <= self._ceilings)
        ending = wild
        if self.plan.stop_change is not None:
            changes = np.diff(losses, axis=0, prepend=self._last_losses[None])
            ending = wild | (np.abs(changes) * self.surface.stop_scale() <= self.plan.stop_change)
        for run in np.flatnonzero(ending.any(axis=0) & (self.ends < 0)):
            row = int(ending[:, run].argmax())
            # The path keeps the step that blew up, unless it is too large to be a number.
            self.ends[run] = updates[row] - (0 if np.isfinite(losses[row, run]) else 1)
            self.blew_up[run], self.stopped[run] = wild[row, run], not wild[row, run]
        self._last_losses = losses[-1]
