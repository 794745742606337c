"""What a caller chooses: each runner's rule and rate, and the plan that all runners share."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, choose, positive_number, whole_number
from ..messages import InputError, Message
from ..optimizers import OPTIMIZERS, Settings

MAX_STEPS = 10_000_000


@dataclass(frozen=True)
class Schedule:
    name: Message
    share: Callable[[Array], Array]  # of the first rate, from the part of the run that is done


SCHEDULES = {
    "constant": Schedule(Message("Constant"), np.ones_like),
    "step": Schedule(
        Message("Halved after each fifth of the run"), lambda done: 0.5 ** np.floor(5 * done + 1e-9)
    ),
    "exponential": Schedule(Message("Exponential, down to 1%"), lambda done: 0.01**done),
    "cosine": Schedule(Message("Cosine, down to 0"), lambda done: (1 + np.cos(np.pi * done)) / 2),
}


@dataclass(frozen=True)
class Runner:
    """An optimizer with its settings. None stands for a safe rate, or for Keras's default."""

    optimizer: str = "sgd"
    learning_rate: float | None = None
    schedule: str = "constant"
    momentum: float | None = None
    beta_1: float | None = None
    beta_2: float | None = None
    rho: float | None = None
    epsilon: float | None = None
    weight_decay: float | None = None

    def __post_init__(self) -> None:
        choose(OPTIMIZERS, self.optimizer)
        choose(SCHEDULES, self.schedule)
        for name in ("learning_rate", *Settings._fields):
            value = getattr(self, name)
            if value is not None:
                positive_number(value, name, or_zero=name not in ("learning_rate", "epsilon"))
                if name in ("momentum", "beta_1", "beta_2", "rho") and value >= 1:
                    raise InputError("{name} must be less than 1, not {value}.", name=name, value=value)

    @property
    def settings(self) -> Settings:
        chosen = {
            name: float(value) for name in Settings._fields if (value := getattr(self, name)) is not None
        }
        return Settings(**{**OPTIMIZERS[self.optimizer].settings, **chosen})

    @property
    def adaptive(self) -> bool:
        return OPTIMIZERS[self.optimizer].adaptive

    @property
    def inertia(self) -> float:
        """μ for the two momentum rules, and otherwise 0."""
        return float(self.settings.momentum) if "momentum" in OPTIMIZERS[self.optimizer].settings else 0.0


@dataclass(frozen=True, eq=False)
class Plan:
    steps: int = 1000
    start: ArrayLike | None = None  # in the user's units
    batch_size: int | None = None
    seed: int = 0
    stop_change: float | None = None  # stop once an update changes SSE by this much or less
    backend: str | None = None  # by default, the one that read the data
    pass_per_step: bool = False  # forgo the shortcut for squared loss, to compare like with like
    progress: Callable[[int, int], bool | None] | None = None  # gets (updates, steps); True cancels the run

    def __post_init__(self) -> None:
        whole_number(self.steps, "steps", 0, MAX_STEPS)
        whole_number(self.seed, "seed", 0, 2**63 - 1)
        if self.batch_size is not None:
            whole_number(self.batch_size, "batch_size", 1, 10**12)
        if self.stop_change is not None:
            positive_number(self.stop_change, "stop_change", or_zero=True)
