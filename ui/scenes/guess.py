"""The visitor's own line."""

import numpy as np
from numpy.typing import NDArray

from ..data.edits import rows_after
from ..engine import Array, total, without_rounding
from ..settings.data import EDITS
from ..settings.residuals import HANDLES
from .figures.data import DataView, sample_rows
from .setup import Setup

# Outside the data, so that a handle never hides a point.
HANDLE_PLACES = (0.03, 0.97)
MOST_DRAWN = 500


class Guess:
    """The line through two handles. Over several columns there are no handles, and it predicts mean(y)."""

    def __init__(self, view: DataView, shares: list[float], intercept: bool) -> None:
        self.view = view
        self.x = np.interp(HANDLE_PLACES, (0, 1), view.x_span)
        low, high = view.y_span
        self.y = low + (high - low) * np.array(shares, dtype=float)
        self.fixed_handle = None
        if not intercept:
            # A line with no intercept is pinned to the origin, or it could beat the "best possible".
            self.fixed_handle = int(np.argmin(np.abs(self.x)))
            self.x[self.fixed_handle] = self.y[self.fixed_handle] = 0
        # The size of the terms that its heights come from, which tells their rounding from a small number.
        self.size = abs(low) + abs(high)
        self.y = without_rounding(self.y, self.size)
        self.slope = (self.y[1] - self.y[0]) / (self.x[1] - self.x[0])
        y = view.dataset.y
        self.level = float(total(y)) / len(y) if intercept and not view.has_curve else 0.0
        self.intercept = intercept

    def predict(self, x: Array) -> Array:
        if self.view.has_curve:
            return np.asarray(self.y[0] + self.slope * (x - self.x[0]))
        return np.full(len(x), self.level)

    def coefficients(self, count: int, centre: Array) -> Array:
        """In the order of a fit that has this many, for powers of x − centre."""
        height = float(without_rounding(self.predict(centre)[0], self.size + abs(self.slope * self.x[0])))
        own = [height, self.slope] if self.view.has_curve else [self.level]
        return np.array([*own[not self.intercept :], *[0.0] * count][:count])

    def share_of(self, height: float) -> float:
        low, high = self.view.y_span
        return round((height - low) / (high - low), 4)


def drawn_rows(setup: Setup) -> NDArray[np.intp]:
    """The sample is taken before the edits, so that an edit changes no other point on screen."""
    dataset = setup.unedited
    n, edits = len(dataset.y), setup[EDITS] if dataset.x.ndim == 1 else []
    return rows_after(edits, sample_rows(n, MOST_DRAWN), n)


def points_id(setup: Setup) -> str:
    """A removal renumbers the dots, so it renames their mark, and events that were queued by then miss it."""
    return f"points-{sum(edit[0] == 'remove' for edit in setup[EDITS])}"


def guess_of(setup: Setup) -> Guess:
    fit = setup.regression.fit
    view = DataView(setup.dataset, fit.degree, framing=setup.unedited, rows=drawn_rows(setup))
    return Guess(view, setup[HANDLES], fit.intercept)
