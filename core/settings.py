"""What a caller chooses, and the checks on it: each runner's rule and rate, and the plan that they share."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .common.arrays import Array, Namespace, Tensor
from .common.messages import InputError, Message
from .loop import Update
from .losses import Loss
from .optimizers import OPTIMIZERS, Optimizer, Settings

T = TypeVar("T")


class Schedule(NamedTuple):
    name: Message
    share: Callable[[Namespace, Tensor], Tensor]  # of the first rate, from the part of the run that is done


SCHEDULES = {
    "constant": Schedule(Message("Constant"), lambda xp, done: xp.ones_like(done)),
    "step": Schedule(
        Message("Halved after each fifth of the run"), lambda xp, done: 0.5 ** xp.floor(5 * done + 1e-9)
    ),
    "exponential": Schedule(Message("Exponential, down to 1%"), lambda xp, done: 0.01**done),
    "cosine": Schedule(Message("Cosine, down to 0"), lambda xp, done: (1 + xp.cos(math.pi * done)) / 2),
}


@dataclass(frozen=True, init=False)
class Runner:
    """An optimizer with its settings. None stands for a safe rate, or for a setting's default."""

    optimizer: str
    learning_rate: float | None
    schedule: str
    chosen: tuple[tuple[str, float], ...]

    def __init__(
        self,
        optimizer: str = "sgd",
        learning_rate: float | None = None,
        schedule: str = "constant",
        **given: Any,
    ) -> None:
        choose(OPTIMIZERS, optimizer)
        choose(SCHEDULES, schedule)
        if learning_rate is not None:
            positive_number(learning_rate, "learning_rate")
        given = dict(given.pop("chosen", ())) | given  # dataclasses.replace hands the field back
        checked = check_settings(OPTIMIZERS, optimizer, given, "learning_rate", "schedule")
        chosen = tuple(sorted(checked.items()))
        vars(self).update(optimizer=optimizer, learning_rate=learning_rate, schedule=schedule, chosen=chosen)

    @property
    def settings(self) -> Settings:
        return SimpleNamespace(**defaults_of(OPTIMIZERS[self.optimizer]) | dict(self.chosen))

    @property
    def adaptive(self) -> bool:
        return OPTIMIZERS[self.optimizer].adaptive

    @property
    def inertia(self) -> float:
        return getattr(self.settings, "momentum", 0.0)

    def rule(self) -> Update:
        rule, settings = OPTIMIZERS[self.optimizer].rule, self.settings
        return lambda now, last: rule(np, now, last, settings)

    def shares(self, steps: int) -> Array:
        """The share of the first rate at each step, and at the one after the last."""
        return np.asarray(SCHEDULES[self.schedule].share(np, np.arange(steps + 1) / max(steps, 1)))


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
        whole_number(self.steps, "steps", 0, 10_000_000)
        whole_number(self.seed, "seed", 0, 2**63 - 1)
        if self.batch_size is not None:
            whole_number(self.batch_size, "batch_size", 1, 10**12)
        if self.stop_change is not None:
            positive_number(self.stop_change, "stop_change", or_zero=True)
        if self.tolerance is not None:
            positive_number(self.tolerance, "tolerance")


def choose(options: Mapping[str, T], name: str) -> T:
    if not isinstance(name, str) or name not in options:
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


def defaults_of(declared: Loss | Optimizer) -> dict[str, float]:
    return {name: each.default for name, each in declared.settings.items()}


def check_settings(
    table: Mapping[str, Any], id: str, given: Mapping[str, Any], *also: str
) -> dict[str, float]:
    """The settings given to the loss or the optimizer `id`, as numbers."""
    checked = {}
    for name, value in given.items():
        users = [other for other, each in table.items() if name in each.settings]
        if not users:
            known = ", ".join([*also, *table[id].settings]) or "—"
            raise InputError(
                "There is no setting called “{name}”. {id} takes: {known}.", name=name, id=id, known=known
            )
        if value is not None:
            limits = table[id if id in users else users[0]].settings[name]
            checked[name] = positive_number(value, name, or_zero=not limits.positive)
            if value >= limits.below:
                raise InputError(
                    "{name} must be less than {most}, not {value}.", name=name, most=limits.below, value=value
                )
            if id not in users:
                raise InputError(
                    "{id} does not use {name}. Leave it out, or choose one that does: {others}.",
                    id=id,
                    name=name,
                    others=", ".join(users),
                )
    return checked


def check_held(held: Mapping[int, float] | None, size: int) -> dict[int, float]:
    if not isinstance(held := held or {}, Mapping) or any(map(np.ndim, held.values())):
        raise InputError("held must give one number for each index of a parameter that is held.")
    checked = {whole_number(i, "held", 0, size - 1): float(as_numbers(v, "held")) for i, v in held.items()}
    if len(checked) == size or not np.isfinite(list(checked.values())).all():
        raise InputError("Hold parameters at finite values, and leave at least one free.")
    return checked


def as_points(points: ArrayLike, size: int) -> Array:
    array = as_numbers(points, "start")
    if array.shape[-1:] != (size,):
        raise InputError("Give {size} numbers, one for each parameter.", size=size)
    return array


def first_row(start: ArrayLike | None, usual: Array, free: NDArray[np.bool_]) -> Array:
    """The start in the user's units, with held parameters at their values."""
    row = usual if start is None else as_points(np.ravel(as_numbers(start, "start")), len(usual))
    if not np.isfinite(row).all():
        raise InputError("The start must be made of finite numbers.")
    return np.where(free, row, usual)
