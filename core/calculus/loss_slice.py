"""A regression's loss as a function of one coefficient, while the others keep their best values."""

import numpy as np

from ..common.arrays import Array
from ..descent.engine import tape_gradient
from ..descent.objective import Objective
from ..fitting import Regression


class LossSlice:
    """Everything takes `change`, the coefficient minus its best value.

    Changing a coefficient adds change × term to each prediction. So the slice is itself a regression with
    one parameter, of what the best fit leaves over on that term, and it keeps its digits in any units.
    """

    def __init__(self, regression: Regression, index: int, loss: str) -> None:
        self.regression, self.index = regression, index
        self.best = float(regression.fit.coefficients[index])
        x, y = regression.x, regression.y
        term = self.term(x)
        self._objective = Objective(Regression(term, y - regression.fit.predict(x), intercept=False), loss)
        # A change of this size moves the predictions by somewhat more than y itself varies.
        self.reach = 1.5 * float((np.std(y) or abs(y[0]) or 1) / np.sqrt(np.mean(term**2)))

    def term(self, x: Array) -> Array:
        """What the coefficient multiplies: 1, a power of x, or one of the columns."""
        position = self.index + (not self.regression.intercept)
        columns = x.reshape(len(x), -1)
        if position and columns.shape[1] > 1:
            return columns[:, position - 1]
        return columns[:, 0] ** position

    def predict(self, change: Array, x: Array) -> Array:
        return self.regression.fit.predict(x) + change[..., None] * self.term(x)

    def loss(self, change: Array) -> Array:
        return self._objective.value(change[..., None])

    def slope_by_formula(self, change: Array) -> Array:
        """c·Σ(ŷ − y)·term."""
        return self._objective.gradient(change[..., None])[..., 0]

    def slope_by_tape(self, change: Array) -> Array:
        """TensorFlow's GradientTape, which is given the loss on every point and never the formula."""
        return np.array([tape_gradient(self._objective, point)[0] for point in change[:, None]])
