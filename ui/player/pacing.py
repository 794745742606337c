"""Which steps of a run become frames, and when each is shown."""

import numpy as np
from numpy.typing import NDArray


def thin(count: int, most: int = 301) -> NDArray[np.intp]:
    """Choose at most `most` of `count` steps, always with the first steps and the last.

    Later steps come in short runs of neighbours. Every k-th step alone would turn a zigzag into a smooth
    line whenever k is even.
    """
    if count <= most:
        return np.arange(count)
    head, run = most // 3, 4
    starts = np.geomspace(head, count - run, (most - head) // run).round().astype(np.intp)
    return np.union1d(np.arange(head), (starts[:, None] + np.arange(run)).ravel())


def slow_start(frames: int) -> NDArray[np.float64]:
    """Times that linger on the first steps, where a descent does most, then reach 60 frames a second."""
    waits = np.maximum(0.5 / (1 + np.arange(frames - 1) / 2) ** 1.2, 1 / 60)
    return np.concatenate([[0.0], np.cumsum(waits)])
