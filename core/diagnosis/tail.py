"""How a run moves towards its end. Nothing here hangs on where the last step happens to land."""

import numpy as np

from ..common.arrays import Array, lazy
from ..descent.arrival import stays_inside
from ..descent.record import Record

_FEWEST_ROWS = 6


class Tail:
    """The last of so many equal parts of a run."""

    def __init__(self, run: Record, parts: int) -> None:
        self.run, self.parts = run, parts
        self.rows = run.measured[len(run.measured) * (parts - 1) // parts :]
        self.points = run.points[self.rows[0] :]
        self.excess = np.abs(run.excess[self.rows])
        self.is_long = len(self.rows) >= _FEWEST_ROWS

    @lazy
    def centre(self) -> Array:
        return np.asarray(self.points.mean(axis=0))

    @lazy
    def extent(self) -> Array:
        return np.asarray(np.ptp(self.points, axis=0))

    @lazy
    def turns_back(self) -> bool:
        """Whether most of its travel is to and fro."""
        travelled = np.abs(np.diff(self.points, axis=0)).sum()
        return self.is_long and bool(travelled > 2 * np.abs(self.points[-1] - self.points[0]).sum())

    @lazy
    def swings(self) -> bool:
        """Whether the loss that is left comes from its swings, whose middle is far lower."""
        if not self.turns_back:
            return False
        late = slice(len(self.points) // 2, None)
        middle = abs(self.run.surface.excess(self.points[late].mean(axis=0)))
        return bool(middle < 0.5 * self.excess[len(self.rows) // 2 :].mean())

    @lazy
    def bounces(self) -> bool:
        """Whether it goes to and fro without closing in."""
        if not self.turns_back:
            return False
        # The highs, since a run that bounces between two heights has no steady median.
        early, late = (np.sort(half)[-1 - len(half) // 10] for half in np.array_split(self.excess, 2))
        # Noise blurs the comparison, and a short stretch leaves little time to close in.
        return bool(late > (0.25 if self.run.batch_size else 0.5 if self.parts == 2 else 0.9) * early)

    @property
    def grows(self) -> bool:
        """Whether every swing ends higher than the one before, and by now higher than the start."""
        losses = self.run.losses[self.rows]
        rising = (
            self.turns_back and (losses[2:] > losses[:-2]).all() and losses[-2:].min() > self.run.losses[0]
        )
        return bool(rising and self.excess[-2:].sum() > 2 * self.excess[:2].sum())

    @lazy
    def keeps_leaving(self) -> bool:
        """Whether it crosses the tolerance again and again, or was thrown out after a long rest."""
        run = self.run
        stays = stays_inside(run.measured, np.abs(run.excess[run.measured]) <= run.tolerance)
        ended = stays[(stays[:, 1] >= self.rows[0]) & (stays[:, 1] < run.measured[-1])]
        rested = (ended[:, 1] - ended[:, 0] >= max(50, run.updates // 10)).any()
        return self.turns_back and bool(len(ended) >= 4 or rested)

    def surrounds(self, point: Array) -> bool:
        """Whether every parameter moves about this point, rather than only the steep ones."""
        slack = 1.5 * self.extent + 1e-6 * np.abs(point) + 1e-9 * self.extent.max()
        return bool((np.abs(self.centre - point) <= slack).all())


def tail_of(run: Record) -> Tail:
    """The second half, or a shorter stretch if the run began to bounce only then."""
    half = Tail(run, 2)
    # Batch noise makes any short stretch look level.
    fewest = 100 if run.batch_size else 20
    shorter = (Tail(run, parts) for parts in (4, 10) if len(run.measured) >= fewest * parts)
    return half if half.bounces else next((tail for tail in shorter if tail.bounces), half)
