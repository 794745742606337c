"""The coordinates that descent moves in, and the squared loss written in them."""

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Array, lazy
from ..common.messages import InputError
from ..fast.exact.precise import cholesky, decimals, floats, invert_triangle, precisely
from ..fitting.fit import Regression


class Coordinates:
    """The parameters θ multiply powers of z = (x − centre)/scale, and SSE = least + ‖triangle·θ − target‖²."""

    @precisely
    def __init__(
        self, regression: Regression, standardize: bool, free: NDArray[np.bool_], held: Array
    ) -> None:
        solution, columns = regression.solution, regression.model.columns
        self.free = free
        self.centre, self.scale = np.zeros(columns), np.ones(columns)
        spread = solution.user_spread
        self.to_user = self.from_user = np.eye(regression.size)
        if standardize and regression.degree:
            # Centring mixes each coefficient into all the lower ones, which could then not be held.
            mixed = slice(0, 1) if columns > 1 else slice(0, -1)
            self.centre, self.scale = _standard(regression, centred=regression.intercept and all(free[mixed]))
            spread = solution.spread(self.centre, self.scale)
        self._triangle = triangle = invert_triangle(spread)
        if standardize:
            to_user = solution.user_spread @ triangle
            self.to_user, self.from_user = floats(to_user), floats(invert_triangle(to_user))
        self.triangle, self.target = floats(triangle), floats(solution.target)
        self.to_internal = floats(solution.inverse_triangle @ triangle)
        if not 1e-150 < np.abs(self.triangle[:, free]).max() <= np.abs(self.triangle).max() < 1e150:
            raise InputError("The powers of x are too large or too small to descend on. Standardise x.")

        # The least error that brings the held parameters to their values.
        target = solution.target
        self.least_sse = regression.fit.sse
        if not free.all():
            rows = solution.user_spread[~free]
            inverse = invert_triangle(cholesky(rows @ rows.T))
            error = (decimals(held[~free]) - rows @ target) @ inverse @ inverse.T @ rows
            target = target + error
            self.least_sse += float(error @ error)
        self.target_at_minimum = floats(target)
        self.minimum = np.where(free, floats(spread @ target), self.from_user @ held)
        self._spread = spread

    @lazy
    def free_spread(self) -> Array:
        """W, with a column for each free parameter, such that moving by W·u changes the predictions
        by ‖u‖."""
        return self._free_spread()

    @precisely
    def _free_spread(self) -> Array:
        if self.free.all():
            return floats(self._spread)
        columns = self._triangle[:, self.free]
        gram = columns.T @ columns
        triangle = cholesky(gram)
        if np.any(triangle.diagonal() ** 2 * 10**85 <= gram.diagonal()):
            raise InputError(
                "The powers of x are too alike to hold one of their coefficients. Lower the degree."
            )
        spread = np.zeros(columns.shape)
        spread[self.free] = floats(invert_triangle(triangle))
        return spread

    @lazy
    def eigenvalues(self) -> Array:
        """Those of XᵀX over the free parameters, smallest first."""
        large = np.linalg.svd(self.triangle[:, self.free], compute_uv=False)[::-1]
        if large[0] > 1e-4 * large[-1]:
            return np.asarray(large**2)
        # Only the large singular values of a matrix come out right, so the small ones are its inverse's.
        with np.errstate(divide="ignore"):
            small = 1 / np.linalg.svd(self.free_spread, compute_uv=False)
        return np.asarray(np.sort(np.where(large / large[-1] > small[0] / small, large, small)) ** 2)


def _standard(regression: Regression, centred: bool) -> tuple[Array, Array]:
    """Each column's mean and standard deviation, or 0 and its root mean square, from the sums
    already made."""
    basis, gram = regression.solution.basis, regression.solution.gram
    terms = slice(1, 1 + regression.model.columns)
    mean, square = gram[0, terms] / gram[0, 0], gram.diagonal()[terms] / gram[0, 0]
    if not regression.intercept:
        return np.zeros(len(mean)), floats(np.sqrt(square)) / basis.reach
    centre = floats(decimals(basis.centre) + mean / decimals(basis.gain))
    deviation = floats(np.sqrt(square - mean * mean)) / basis.gain
    return (centre, deviation) if centred else (np.zeros(len(mean)), np.hypot(centre, deviation))
