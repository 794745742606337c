"""What a caller chooses: each runner's rule and rate, and the plan that all runners share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .common.arrays import Array
from .common.messages import InputError, Message
from .optimizers import OPTIMIZERS, Settings

T = TypeVar("T")

MAX_STEPS = 10_000_000
_SHARES = ("momentum", "beta_1", "beta_2", "rho")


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


@dataclass(frozen=True, init=False)
class Runner:
    """An optimizer with its settings. None stands for a safe rate, or for Keras's default."""

    optimizer: str
    learning_rate: float | None
    schedule: str
    momentum: float | None = None
    beta_1: float | None = None
    beta_2: float | None = None
    rho: float | None = None
    epsilon: float | None = None
    weight_decay: float | None = None

    def __init__(
        self,
        optimizer: str = "sgd",
        learning_rate: float | None = None,
        schedule: str = "constant",
        **settings: float | None,
    ) -> None:
        choose(OPTIMIZERS, optimizer)
        choose(SCHEDULES, schedule)
        if learning_rate is not None:
            positive_number(learning_rate, "learning_rate")
        for name, value in settings.items():
            _check_setting(optimizer, name, value)
        vars(self).update(settings, optimizer=optimizer, learning_rate=learning_rate, schedule=schedule)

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


def _check_setting(optimizer: str, name: str, value: float | None) -> None:
    readers = [id for id, rule in OPTIMIZERS.items() if name in rule.settings]
    if not readers:
        raise InputError(
            "There is no setting called “{name}”. The optimizer {optimizer} takes: {settings}.",
            name=name,
            optimizer=optimizer,
            settings=", ".join(["learning_rate", "schedule", *OPTIMIZERS[optimizer].settings]),
        )
    if value is None:
        return
    if positive_number(value, name, or_zero=name != "epsilon") >= 1 and name in _SHARES:
        raise InputError("{name} must be less than 1, not {value}.", name=name, value=value)
    if optimizer not in readers:
        raise InputError(
            "The optimizer {optimizer} does not use {name}. Leave it out, or choose one that does: {others}.",
            optimizer=optimizer,
            name=name,
            others=", ".join(readers),
        )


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
    tolerance: float | None = None  # the loss above the minimum that counts as arriving; None: the surface's

    def __post_init__(self) -> None:
        whole_number(self.steps, "steps", 0, MAX_STEPS)
        whole_number(self.seed, "seed", 0, 2**63 - 1)
        if self.batch_size is not None:
            whole_number(self.batch_size, "batch_size", 1, 10**12)
        if self.stop_change is not None:
            positive_number(self.stop_change, "stop_change", or_zero=True)
        if self.tolerance is not None:
            positive_number(self.tolerance, "tolerance")


def choose(options: Mapping[str, T], name: str) -> T:
    if name not in options:
        raise InputError("“{name}” is not one of: {options}.", name=name, options=", ".join(options))
    return options[name]


def as_numbers(values: object, name: str) -> Array:
    """Convert to float64, without a copy where the values already are."""
    try:
        array = np.asarray(values)
        # NumPy would silently drop a mask, an imaginary part or the unit of a date.
        if array.dtype.kind in "cmM" or np.ma.is_masked(values):
            raise TypeError
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError("{name} must hold only real numbers, in rows of equal length.", name=name) from None


def whole_number(value: object, name: str, least: int, most: int) -> int:
    if not isinstance(value, int | np.integer) or not least <= value <= most:
        raise InputError(
            "{name} must be a whole number from {least} to {most}, not {value}.",
            name=name,
            least=least,
            most=most,
            value=value,
        )
    return int(value)


def positive_number(value: object, name: str, *, or_zero: bool = False) -> float:
    if isinstance(value, int | float | np.integer | np.floating):
        number = float(value)
        if 0 < number < np.inf or (or_zero and number == 0):
            return number
    raise InputError("{name} must be a positive number, not {value}.", name=name, value=value)
