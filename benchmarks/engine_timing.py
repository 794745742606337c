"""What the engine's benchmarks share: data, interleaved timing, and the table of ratios."""

import ctypes
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from core.common.arrays import Array


@dataclass(frozen=True)
class Row:
    work: str
    ours: Mapping[str, float]  # seconds, by backend
    peers: Mapping[str, float]
    target: float | None = None

    def __str__(self) -> str:
        ratio = min(self.peers.values()) / min(self.ours.values())
        target = (
            "" if self.target is None else f"{self.target:g}x, {'met' if ratio >= self.target else 'MISSED'}"
        )
        shown = f"{ratio:.0f}" if ratio >= 20 else f"{ratio:.2g}" if ratio < 1 else f"{ratio:.1f}"
        return f"| {self.work} | {_times(self.ours)} | {_times(self.peers)} | {shown}x | {target} |"


RATIO_HEADINGS = ("work", "ours", "peers", "ratio", "target")


def print_table(title: str, headings: Iterable[str], rows: Iterable[object]) -> None:
    cells = list(headings)
    print(f"\n### {title}\n\n| {' | '.join(cells)} |\n|{'---|' * len(cells)}")
    for row in rows:
        print(row, flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def _times(seconds: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {duration(seconds[name])}" for name in sorted(seconds, key=seconds.__getitem__))


def time_all(
    contenders: Mapping[str, Callable[[], Any]], budget: float = 1.0
) -> tuple[dict[str, float], dict[str, Any]]:
    """The best time and the answer of each. After a first call to warm up, contenders take turns, so that
    other load on the machine falls on all alike, until each has used its budget of seconds."""
    answers = {name: contender() for name, contender in contenders.items()}
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(200):
        for name, contender in contenders.items():
            if sum(times[name]) < budget:
                began = perf_counter()
                contender()
                times[name].append(perf_counter() - began)
    return {name: min(taken) for name, taken in times.items()}, answers


def check_agreement(name: str, answer: ArrayLike, reference: ArrayLike, tolerance: float) -> None:
    gap = np.abs(np.subtract(answer, reference)).max() / np.abs(reference).max()
    if not gap <= tolerance:
        raise SystemExit(f"{name} differs from our answer by {gap:.2g}, more than {tolerance:g}")


def line_data(n: int, bell: bool = False) -> tuple[Array, Array]:
    """A noisy line, with x uniform or bell-shaped."""
    random = np.random.default_rng(n)
    x = 3 * random.standard_normal(n) if bell else random.uniform(-10, 10, n)
    y = random.standard_normal(n)
    y += 3
    y += 0.5 * x
    return x, y


def keep_freed_memory() -> None:
    """Have glibc reuse large blocks. The peers make large temporary arrays, and would otherwise be timed
    mostly on the page faults of fresh memory."""
    trim_threshold, mmap_max, arena_max = -1, -4, -8
    with suppress(OSError, AttributeError):
        for option, value in ((trim_threshold, 2**31 - 1), (mmap_max, 0), (arena_max, 1)):
            ctypes.CDLL("libc.so.6").mallopt(option, value)
