"""The fit on show: to all the points, or to those that are not held out."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from core import Fit, InputError
from core.common.formatting import without_rounding
from core.fitting.model_selection import DegreeTrial, hold_out, try_degrees
from ui import data
from ui.data import Dataset
from ui.preferences import backend
from ui.session import remember

from .settings import HOLD_OUT, SPLIT_SEED, TEST_PERCENT


@dataclass(frozen=True)
class ShownFit:
    dataset: Dataset
    fit: Fit
    is_test: NDArray[np.bool_]
    trials: list[DegreeTrial] = field(default_factory=list)  # one for each degree, when points are held out


def shown_test_loss(trial: DegreeTrial) -> float:
    """0 where the test points miss the curve only by rounding."""
    fit = trial.fit
    miss = without_rounding(trial.test_loss**0.5, np.abs(fit.internal).sum() * len(fit.internal))
    return trial.test_loss if miss or fit.sse else 0.0


def current_model() -> ShownFit:
    dataset = data.current_data()
    if not HOLD_OUT.get():
        return ShownFit(dataset, data.current_regression().fit, np.zeros(len(dataset.y), bool))
    share, seed, intercept = TEST_PERCENT.get() / 100, SPLIT_SEED.get(), data.INTERCEPT.get()

    def split() -> tuple[NDArray[np.bool_], list[DegreeTrial]]:
        is_test = hold_out(len(dataset.y), share, seed)
        return is_test, try_degrees(
            dataset.x, dataset.y, is_test, intercept, backend(), list(dataset.x_names)
        )

    is_test, trials = remember("held-out", (dataset, share, seed, intercept, backend()), split)
    degree = data.DEGREE.get() if dataset.x.ndim == 1 else 1
    if degree > len(trials):
        raise InputError(
            "The training points settle a unique curve only up to degree {degree}. Lower the degree.",
            degree=len(trials),
        )
    return ShownFit(dataset, trials[degree - 1].fit, is_test, trials)
