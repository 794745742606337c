"""A regression's squared loss in the coordinates of descent, with all the digits of the exact fit."""

import numpy as np

from ..common.arrays import Array, lazy
from ..common.messages import InputError
from ..regression import Coordinates
from .exact.precise import cholesky, decimals, floats, invert_triangle, precisely
from .exact.solve import Solution


class Bowl:
    """SSE = least + ‖triangle·θ − target‖²."""

    @precisely
    def __init__(self, solution: Solution, sse: float, coordinates: Coordinates) -> None:
        free, held = coordinates.free, coordinates.start
        self.free = free
        is_plain = not coordinates.centre.any() and (coordinates.scale == 1).all()
        spread = solution.user_spread if is_plain else solution.spread(coordinates.centre, coordinates.scale)
        self._triangle = triangle = invert_triangle(spread)
        self.triangle, self.target = floats(triangle), floats(solution.target)
        self.to_internal = floats(solution.inverse_triangle @ triangle)
        if not 1e-150 < np.abs(self.triangle[:, free]).max() <= np.abs(self.triangle).max() < 1e150:
            raise InputError("The powers of x are too large or too small to descend on. Standardise x.")

        # The least error that brings the held parameters to their values.
        target = solution.target
        self.least_sse = sse
        if not free.all():
            rows = solution.user_spread[~free]
            inverse = invert_triangle(cholesky(rows @ rows.T))
            error = (decimals(held[~free]) - rows @ target) @ inverse @ inverse.T @ rows
            target = target + error
            self.least_sse += float(error @ error)
        self.target_at_minimum = floats(target)
        self.minimum = np.where(free, floats(spread @ target), coordinates.in_z @ held)
        self._spread = spread

    @lazy
    @precisely
    def free_spread(self) -> Array:
        """W, with a column for each free parameter: moving by W·u changes the predictions by ‖u‖."""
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


@precisely
def moments_of(solution: Solution) -> tuple[Array, Array]:
    """Each column's mean and standard deviation, from the sums already made."""
    basis, gram = solution.basis, solution.gram
    terms = slice(1, 1 + basis.model.columns)
    mean, square = gram[0, terms] / gram[0, 0], gram.diagonal()[terms] / gram[0, 0]
    centre, gain = (basis.centre, basis.gain) if basis.model.intercept else (0 * basis.centre, basis.reach)
    variance = np.maximum(square - mean * mean, decimals(0))
    return floats(decimals(centre) + mean / decimals(gain)), floats(np.sqrt(variance)) / gain
