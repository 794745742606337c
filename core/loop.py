"""Gradient descent itself: find the gradient, let a rule choose a step, take it, and go round again."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeAlias

import numpy as np

from .common.arrays import Array, Tensor
from .optimizers import Moment, Terms

Update: TypeAlias = Callable[[Moment, Terms], Terms]


class Problem(Protocol):
    """Anything that has a gradient: a regression's loss, a landscape, or a faster version of either."""

    def gradient(self, theta: Tensor, batch: Any) -> Tensor: ...


def step(
    problem: Problem, rule: Update, theta: Tensor, state: Terms, t: Tensor, rate: Tensor, batch: Any
) -> tuple[Tensor, Tensor, Terms]:
    """One update of all the parameters together. TensorFlow's compiled loop calls this function too."""
    gradient = problem.gradient(theta, batch)
    state = rule(Moment(gradient, theta, rate, t), state)  # for plain descent, the step is −rate × gradient
    return gradient, theta + state["step"], state


def gradient_descent(
    problem: Problem, rule: Update, theta: Array, state: Terms, rates: Iterable[Any], batches: Iterable[Any]
) -> Iterator[tuple[Array, Array]]:
    """Yields each point on the way, with the gradient there."""
    for t, (rate, batch) in enumerate(zip(rates, batches, strict=False), start=1):
        gradient, next_theta, state = step(problem, rule, theta, state, t, rate, batch)
        yield theta, gradient
        theta = next_theta


def batches(n: int, size: int, seed: int) -> Iterator[Any]:
    """Shuffle the rows for each epoch and deal them out. An epoch's last batch may be short."""
    dealt = 0
    while True:
        several_epochs = np.tile(np.arange(n), (max(1, 4096 // n), 1))
        for order in np.random.default_rng([seed, dealt]).permuted(several_epochs, axis=1):
            for first in range(0, n, size):
                yield order[first : first + size]
                dealt += 1


def holding(rule: Update, free: Tensor) -> Update:
    """The same rule, but a parameter whose `free` is 0 takes no step."""
    return lambda now, last: (terms := rule(now, last)) | {"step": terms["step"] * free}
