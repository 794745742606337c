"""Many runs as one: θ has a row for each, so that all share each pass over the data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..common.arrays import Array, Namespace
from ..loop import Problem, Update
from ..optimizers import Moment, Terms


def together(rules: Sequence[Update], xp: Namespace) -> Update:
    """One rule that gives each of these an equal share of the rows. Its state holds each of theirs."""

    def rule(now: Moment, last: Terms) -> Terms:
        share, states = now.parameters.shape[0] // len(rules), []
        for k, (each, state) in enumerate(zip(rules, last["states"], strict=True)):
            own = slice(k * share, (k + 1) * share)
            states.append(each(Moment(now.gradient[own], now.parameters[own], now.rate[own], now.t), state))
        return {"states": states, "step": xp.concatenate([state["step"] for state in states])}

    return rule


class RowByRow(NamedTuple):
    """BLAS rounds a product of matrices in another order than that of a vector. Some rules magnify rounding,
    and a run must take the same path in a sweep as alone, so each row is multiplied as a vector."""

    problem: Problem

    def gradient(self, theta: Array, batch: Any) -> Array:
        return np.asarray(self.problem.gradient(theta[:, None], batch)[:, 0])
