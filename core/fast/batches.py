"""Which rows each mini-batch holds. They are drawn in NumPy, so every backend gets the same ones."""

import numpy as np
from numpy.typing import NDArray

_GROUP = 4096  # rows shuffled at once, at least


class Batches:
    """Each epoch shuffles the rows afresh and deals them out; its last batch may be short."""

    def __init__(self, n: int, size: int, seed: int, steps: int) -> None:
        self.n, self.size, self.seed, self.steps = n, size, seed, steps
        self.per_epoch = -(-n // size)
        self._dealt = (-1, np.empty((0, size), np.int32))

    def rows(self, first: int, count: int) -> NDArray[np.int32]:
        """The batches of `count` updates, one in each row and padded with −1."""
        parts, last = [], first + count
        while first < last:
            if first == self.steps > 0 and self.n > _GROUP and first % self.per_epoch == 0:
                # The update after the last is never made, so it is not worth a shuffle of large data.
                parts.append(self.rows(first - 1, 1))
                break
            group, batches = self._deal(first)
            parts.append(batches[first - group : last - group])
            first += len(parts[-1])
        return np.concatenate(parts)

    def _deal(self, update: int) -> tuple[int, NDArray[np.int32]]:
        """The batches around an update, and the number of the first. Short epochs are dealt together."""
        epochs = max(1, _GROUP // self.n)
        group = update - update % (epochs * self.per_epoch)
        dealt = self._dealt
        if dealt[0] != group:
            rows = np.full((epochs, self.per_epoch * self.size), -1, np.int32)
            order = rows[:, : self.n]
            order[:] = np.arange(self.n, dtype=np.int32)
            np.random.default_rng([self.seed, group]).permuted(order, axis=1, out=order)
            dealt = self._dealt = (group, rows.reshape(-1, self.size))
        return dealt
