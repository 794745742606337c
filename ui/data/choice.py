"""Which data and model the visitor has chosen, and their fit."""

from core import Regression
from ui.preferences import backend
from ui.session import remember
from ui.settings import Flag, Integer

from . import generator, own
from .dataset import Dataset
from .edits import EDITS, edited
from .own import SOURCE as SOURCE
from .samples import load_sample

DEGREE = Integer("model.degree", 1, 1, 15).resets_with("data.source")
INTERCEPT = Flag("model.intercept", True).resets_with("data.source")


def source() -> str:
    """The source in force. A link may ask for the visitor's own data when they have none."""
    return SOURCE.default if SOURCE.get() == "own" and not own.in_use() else SOURCE.get()


def unedited_data() -> Dataset:
    """The same object for as long as the choice stands, so it can serve as a key."""
    if source() == "generator":
        return remember("generated", [setting.get() for setting in generator.SETTINGS], generator.generated)
    attempt = own.in_use() if source() == "own" else None
    return attempt.dataset if attempt and attempt.dataset else load_sample(source())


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
