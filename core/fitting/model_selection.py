"""Overfitting made visible: fit on some points, and measure the loss on others that the fit never saw."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Array
from ..common.messages import InputError
from ..fast.exact.checks import MAX_DEGREE
from .fit import Fit, least_squares


def hold_out(n: int, share: float, seed: int = 0) -> NDArray[np.bool_]:
    """Mark a random share of n points as test points, leaving at least two to train on."""
    if n < 3:
        raise InputError("Holding points out needs at least 3 points.")
    is_test = np.zeros(n, bool)
    # RandomState's streams are frozen, so a shared seed gives the same split under every later NumPy.
    is_test[np.random.RandomState(seed).permutation(n)[: min(max(round(share * n), 1), n - 2)]] = True
    return is_test


@dataclass(frozen=True)
class DegreeTrial:
    fit: Fit  # to the training points alone
    training_loss: float  # mean squared residuals, so that sets of different sizes compare
    test_loss: float


def try_degrees(
    x: Array,
    y: Array,
    is_test: NDArray[np.bool_],
    intercept: bool = True,
    backend: str = "numpy",
    names: list[str] | None = None,
) -> list[DegreeTrial]:
    """One trial for each degree from 1, as far as the training points settle a unique curve.

    The training loss can only fall as the degree rises. The test loss falls too, until the curve starts
    to follow the noise. Several x columns have degree 1 only.
    """
    train_x, train_y, test_x, test_y = x[~is_test], y[~is_test], x[is_test], y[is_test]
    trials: list[DegreeTrial] = []
    for degree in range(1, MAX_DEGREE + 1 if x.ndim == 1 else 2):
        try:
            fit = least_squares(train_x, train_y, degree, intercept, backend, names)
        except InputError as error:
            if not trials:
                raise InputError("Too much is held out. {cause}", cause=error.message) from error
            break
        with np.errstate(over="ignore"):
            trials.append(
                DegreeTrial(fit, fit.sse / fit.n, float(np.mean((test_y - fit.predict(test_x)) ** 2)))
            )
    return trials
