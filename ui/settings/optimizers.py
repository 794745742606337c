"""What a visitor can choose on the optimizers page."""

from typing import Any

from ..engine import LANDSCAPES, MAX_RUNNERS, OPTIMIZERS, SCHEDULES
from .kinds import Choice, OptionalNumber, Real, Setting, Text, is_integer, is_number, is_numbers, limits_of
from .training import FIT, Training

FARTHEST = 1e9

# The arguments of one core.Runner. Whatever is left out takes its default.
Entry = dict[str, Any]


def runner_limits(optimizer: str) -> dict[str, tuple[float, float]]:
    """The numbers that a runner may set, with their least and greatest values."""
    own = {name: limits_of(each) for name, each in OPTIMIZERS[optimizer].settings.items()}
    return {"learning_rate": (1e-300, 1e300), **own}


def _is_entry(entry: object) -> bool:
    if not isinstance(entry, dict) or entry.get("optimizer") not in list(OPTIMIZERS):
        return False
    numbers, limits = entry.keys() - {"optimizer", "schedule"}, runner_limits(entry["optimizer"])
    is_allowed = all(name in limits and is_number(entry[name], *limits[name]) for name in numbers)
    return is_allowed and entry.get("schedule", "constant") in list(SCHEDULES)


def _is_field(entries: object) -> bool:
    return isinstance(entries, list) and 1 <= len(entries) <= MAX_RUNNERS and all(map(_is_entry, entries))


class _Field(Setting[list[Entry]]):
    def untuned(self, value: list[Entry]) -> list[Entry]:
        """The same runners. Only their rates belong to one surface."""
        return [{name: entry[name] for name in entry if name != "learning_rate"} for entry in value]


def _is_window(edges: Any) -> bool:
    if not (is_numbers(edges, 4) and len(edges) == 4 and max(map(abs, edges)) <= FARTHEST):
        return False
    return all(high - low > 1e-6 * max(abs(low), abs(high), 1e-3) for low, high in (edges[:2], edges[2:]))


LANDSCAPE = Choice("optimizers.landscape", "data", ["data", *LANDSCAPES, "typed"])
CONDITION = Real("optimizers.condition", 10.0, 1, 10_000)
# Longer than the parser allows, so that it is the parser that names its limit.
FORMULA = Text("optimizers.formula", "x^2/4 + y^2 + 2 sin(x) cos(y)", 2000)
# A typed landscape's x from, x to, y from and y to.
WINDOW: Setting[list[float]] = Setting("optimizers.window", [-5.0, 5.0, -5.0, 5.0], _is_window)

# Settings that suit one surface only.
_SURFACE = (*FIT, LANDSCAPE.id, FORMULA.id)

TRAINING = Training("optimizers", steps=300)
TRAINING.start.resets_with(*_SURFACE, WINDOW.id)

RUNNERS = _Field("optimizers.runners", [{"optimizer": id} for id in ("sgd", "momentum", "adam")], _is_field)
RUNNERS.resets_with(*_SURFACE)
FAIRNESS = Choice("optimizers.fairness", "best", ["same", "best", "own"])
# None stands for a rate that is safe for all the runners.
SHARED_RATE = OptionalNumber("optimizers.shared_rate", 1e-300, 1e300)
SHARED_RATE.resets_with(*_SURFACE)
# None stands for the tolerance by which a run counts as converged.
TOLERANCE = OptionalNumber("optimizers.tolerance", 1e-100, 1e100)
TOLERANCE.resets_with(*_SURFACE, TRAINING.loss.id)
for _setting in (TRAINING.start, RUNNERS, SHARED_RATE, TOLERANCE):
    _setting.in_data_units(when=lambda experiment: experiment[LANDSCAPE] == "data")

# The index of the runner whose steps are explained.
EXPLAINED: Setting[int | None] = Setting(
    "optimizers.explained", None, lambda index: index is None or is_integer(index, 0, MAX_RUNNERS - 1)
)
