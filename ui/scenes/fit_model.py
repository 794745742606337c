"""The fit on show: to all the points, or to those that are not held out, and its prediction."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..data.dataset import Dataset
from ..engine import Array, DegreeTrial, Fit, InputError, hold_out, predictions, try_degrees, without_rounding
from ..settings.data import DEGREE, INTERCEPT
from ..settings.fitting import HOLD_OUT, PREDICT_AT, SPLIT_SEED, TEST_PERCENT
from .setup import Setup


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


def fit_of(setup: Setup) -> ShownFit:
    dataset = setup.dataset
    if not setup[HOLD_OUT]:
        return ShownFit(dataset, setup.regression.fit, np.zeros(len(dataset.y), bool))
    share, seed, intercept = setup[TEST_PERCENT] / 100, setup[SPLIT_SEED], setup[INTERCEPT]

    def split() -> tuple[NDArray[np.bool_], list[DegreeTrial]]:
        is_test = hold_out(len(dataset.y), share, seed)
        return is_test, try_degrees(
            dataset.x, dataset.y, is_test, intercept, setup.backend, list(dataset.x_names)
        )

    is_test, trials = setup.remember("held-out", (dataset, share, seed, intercept, setup.backend), split)
    degree = setup[DEGREE] if dataset.x.ndim == 1 else 1
    if degree > len(trials):
        raise InputError(
            "The training points settle a unique curve only up to degree {degree}. Lower the degree.",
            degree=len(trials),
        )
    return ShownFit(dataset, trials[degree - 1].fit, is_test, trials)


@dataclass(frozen=True)
class Prediction:
    x: Array  # one value for each column
    y: float
    outside: list[int]  # the columns in which x lies beyond the points that were fitted


def typed_x(setup: Setup) -> list[str]:
    count = len(setup.dataset.x_names)
    return (setup[PREDICT_AT] + [""] * count)[:count]


def prediction_of(setup: Setup) -> Prediction | None:
    """None until every column has a value."""
    model, texts = fit_of(setup), typed_x(setup)
    if not all(text.strip() for text in texts):
        return None
    return setup.remember("prediction", (model.fit, texts), lambda: _predict(model, texts))


def _predict(model: ShownFit, texts: list[str]) -> Prediction:
    from ..engine import tables  # Arrow is loaded only once something is typed

    dataset = model.dataset
    columns, conventions = dataset.x.reshape(len(dataset.y), -1).T, dict(enumerate(dataset.x_conventions))
    x, names, times = np.empty(len(texts)), dataset.x_names, dataset.x_times
    for at, text in enumerate(texts):
        x[at] = tables.read_value(text, columns[at], names[at], times.get(at), conventions.get(at, {}))
    y = float(predictions(model.fit, x[None, :])[0][0])
    if not abs(y) < 1e300:
        raise InputError("The prediction there is too large to hold.")
    low, high = fitted_range(model)
    return Prediction(x, y, np.flatnonzero((x < low) | (x > high)).tolist())


def fitted_range(model: ShownFit) -> tuple[Array, Array]:
    fitted = model.dataset.x.reshape(len(model.is_test), -1)
    fitted = fitted[~model.is_test] if model.trials else fitted
    return fitted.min(axis=0), fitted.max(axis=0)
