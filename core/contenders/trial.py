"""The work that every contender is given: fit y = ax + b from a = b = 0, in float64."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Array, blocks
from ..losses import LOSSES
from ..settings import choose, whole_number

FEWEST_POINTS = 1000
MOST_EVER = 2_000_000_000  # row numbers are 32-bit
RACE_LOSSES = {id: LOSSES[id] for id in ("mse", "huber", "absolute")}
# 0 stands for all the points.
BATCH_SIZES = (0, 32, 512)
FULL_STEPS = 100
SEED = 0


@dataclass(frozen=True)
class Trial:
    """A hundred steps on all the points, or one epoch of mini-batches."""

    n: int
    loss: str = "mse"
    batch_size: int = 0

    def __post_init__(self) -> None:
        whole_number(self.n, "n", FEWEST_POINTS, MOST_EVER)
        whole_number(self.batch_size, "batch_size", 0, FEWEST_POINTS - 1)
        choose(RACE_LOSSES, self.loss)

    @property
    def steps(self) -> int:
        return -(-self.n // self.batch_size) if self.batch_size else FULL_STEPS

    @property
    def rate(self) -> float:
        return 0.02 if self.batch_size else 0.1

    @property
    def visits(self) -> int:
        """How many times in all a point's residual is needed."""
        return self.n if self.batch_size else self.n * self.steps

    @property
    def has_shortcut(self) -> bool:
        return RACE_LOSSES[self.loss].squared and not self.batch_size

    @property
    def sizes(self) -> list[int]:
        """The powers of ten on the way to n, and n."""
        return [*(10**power for power in range(3, 10) if 2 * 10**power <= self.n), self.n]

    def points(self) -> tuple[Array, Array]:
        """Noisy points around y = 2x + 3, made without any array beyond these two."""
        random = np.random.default_rng(SEED)
        x, y = random.standard_normal(self.n), random.standard_normal(self.n)
        for rows in blocks(self.n, 65536):
            y[rows] += 2 * x[rows] + 3
        return x, y
