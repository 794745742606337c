"""Which data and model the visitor has chosen, and their fit."""

from core import Regression
from ui.preferences import backend
from ui.session import remember
from ui.settings import Choice, Flag, Integer

from . import generator
from .dataset import Dataset
from .edits import EDITS, edited
from .samples import SAMPLES, load_sample

SOURCE = Choice("data.source", "a", [*SAMPLES, "generator"])
DEGREE = Integer("model.degree", 1, 1, 15)
INTERCEPT = Flag("model.intercept", True)


def unedited_data() -> Dataset:
    """The same object for as long as the choice stands, so it can serve as a key."""
    if SOURCE.get() == "generator":
        return remember("generated", [setting.get() for setting in generator.SETTINGS], generator.generated)
    return load_sample(SOURCE.get())


def current_data() -> Dataset:
    """The chosen data with the visitor's edits; again the same object while nothing changes."""
    dataset, edits = unedited_data(), EDITS.get()
    return remember("edited", (dataset, edits), lambda: edited(dataset, edits))


def regression_on(dataset: Dataset) -> Regression:
    degree = DEGREE.get() if dataset.x.ndim == 1 else 1
    model = (degree, INTERCEPT.get(), backend())
    return remember(
        "regression", (dataset, model), lambda: Regression(dataset.x, dataset.y, *model, dataset.x_names)
    )


def current_regression() -> Regression:
    return regression_on(current_data())
