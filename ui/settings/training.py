"""What the descent page and the race both offer: loss, batches, standardising, start and steps."""

from functools import partial

from ..engine import LOSSES
from .kinds import Choice, Flag, Integer, OptionalNumber, Setting, is_integers, is_numbers, limits_of

# Settings that suit one data set and model only.
FIT = ("data.", "model.")
MOST_STEPS = 5000


class Training:
    def __init__(self, page: str, steps: int) -> None:
        self.page = page
        self.loss = Choice(f"{page}.loss", "mse", LOSSES)
        # None stands for the default or, in the units of y, for the best fit's typical residual.
        declared = {name: each for loss in LOSSES.values() for name, each in loss.settings.items()}
        self.of_loss = {
            name: OptionalNumber(f"{page}.{name}", *limits_of(each)) for name, each in declared.items()
        }
        for name, each in declared.items():
            if each.in_units_of_y:
                self.of_loss[name].resets_with("data.").in_data_units()
        # Links hold it under this older word.
        self.in_3d = Flag(f"{page}.solid", False)
        self.steps = Integer(f"{page}.steps", steps, 1, MOST_STEPS).resets_with("data.source")
        # 0 stands for all the points.
        self.batch = Integer(f"{page}.batch", 0, 0, 10**7).resets_with("data.source")
        self.seed = Integer(f"{page}.seed", 0, 0, 2**32 - 1)
        # None standardises real data and polynomials, and leaves made-up lines as they are.
        self.standardize: Setting[bool | None] = Setting(
            f"{page}.standardize", None, lambda value: value is None or isinstance(value, bool)
        )
        self.start: Setting[list[float] | None] = Setting(
            f"{page}.start", None, lambda value: value is None or is_numbers(value, 1000)
        )
        self.pair: Setting[list[int]] = Setting(f"{page}.pair", [], partial(is_integers, most=2, high=1000))
        for setting in (self.standardize, self.start, self.pair):
            setting.resets_with(*FIT)
        self.start.in_data_units()
