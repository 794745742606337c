"""The one choice of data, and of the model fitted to it, that all pages share."""

from typing import Any

from ..data.samples import SAMPLES
from .kinds import Choice, Flag, Integer, Real, Setting, is_integer, is_number, is_numbers
from .reading import Reading, is_reading

Edit = list[Any]
MOST_EDITS = 1000


def _is_edit(edit: object) -> bool:
    match edit:
        case ["move", row, x, y]:
            return is_integer(row, 0, 2**31) and is_number(x) and is_number(y)
        case ["add", x, y]:
            return is_number(x) and is_number(y)
        case ["remove", row]:
            return is_integer(row, 0, 2**31)
    return False


EDITS = Setting[list[Edit]](
    "edits.points",
    [],
    lambda edits: isinstance(edits, list) and len(edits) <= MOST_EDITS and all(map(_is_edit, edits)),
).resets_with("data.")
EDITS.in_data_units()


# For `resets_with`: x now stands for something else, though the source is the same.
X_COLUMNS = "data.x_columns"


SOURCE = Choice("data.source", "a", [*SAMPLES, "generator", "points", "own"])
READING: Setting[Reading] = Setting("data.reading", {}, is_reading)
DEGREE = Integer("model.degree", 1, 1, 15).resets_with("data.source")
INTERCEPT = Flag("model.intercept", True).resets_with("data.source")
# A few points that another page hands over, such as those of an exercise.
POINTS = Setting[list[list[float]]](
    "data.points",
    [],
    lambda points: (
        isinstance(points, list)
        and len(points) <= 200
        and all(is_numbers(point, 2) and len(point) == 2 for point in points)
    ),
)

# For the generator.
COUNT = Integer("data.count", 30, 2, 1_000_000)
COEFFICIENTS = [
    Real(f"data.coefficient{power}", default, -1e6, 1e6) for power, default in enumerate([3.0, 0.5, 0.0, 0.0])
]
NOISE = Real("data.noise", 1.5, 0, 1e6)
OUTLIERS = Integer("data.outliers", 0, 0, 1000)
LOW = Real("data.low", -10.0, -1e10, 1e10)
HIGH = Real("data.high", 10.0, -1e10, 1e10)
SEED = Integer("data.seed", 0, 0, 2**32 - 1)

GENERATOR: list[Setting[Any]] = [COUNT, *COEFFICIENTS, NOISE, OUTLIERS, LOW, HIGH, SEED]
