"""From the data to the solved normal equations, with as much precision as the data calls for."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal

import numpy as np

from ...common.arrays import EPSILON, Array, lazy
from ...regression import LINE, Model
from ..backends.interface import Backend
from ..products import all_dots
from .basis import Basis
from .checks import check_range, refuse_dependence
from .precise import Precise, cholesky, floats, invert_triangle
from .sums import exact_sums, quick_sums

_ALWAYS_EXACT = 40_000  # rows × parameters, up to which the exact pass takes a millisecond or two
_CHEAPLY_EXACT = 1_000_000  # and up to which it takes about a tenth of a second
_SAMPLE = 4096
_DEPENDENT = Decimal("1e-11")  # the share of a term that earlier terms must leave unexplained


class Solution:
    """With BᵀB = RᵀR for the basis B, any coefficients c have SSE = sse + ‖R·c − target‖²."""

    def __init__(self, basis: Basis, gram: Precise) -> None:
        self.basis = basis
        self.gram = gram
        first = 0 if basis.model.intercept else 1
        triangle = cholesky(gram[first:, first:])
        self.triangle, self.target, self.sse = triangle[:-1, :-1], triangle[:-1, -1], triangle[-1, -1] ** 2
        self.term_lengths = np.sqrt(gram.diagonal()[first:-1])
        self.sum_of_squares = gram[-1, -1]
        variation = gram[-1, -1] - gram[0, -1] ** 2 / gram[0, 0]
        self.variation = variation if variation > Decimal("1e-60") * self.sum_of_squares else Decimal(0)

    def first_dependent_term(self) -> int | None:
        dependent = np.flatnonzero(self.triangle.diagonal() <= _DEPENDENT * self.term_lengths)
        return int(dependent[0]) if len(dependent) else None

    @lazy
    def inverse_triangle(self) -> Precise:
        return invert_triangle(self.triangle)

    @lazy
    def float_inverse_triangle(self) -> Array:
        return floats(self.inverse_triangle)

    @lazy
    def internal(self) -> Array:
        """The best coefficients in the basis."""
        return floats(self.inverse_triangle @ self.target)

    @lazy
    def condition(self) -> float:
        """How many times rounding in the basis terms can be amplified."""
        return float(np.linalg.norm(self.float_inverse_triangle * floats(self.term_lengths)[:, None], 2))

    def spread(self, centre: Array, scale: Array) -> Precise:
        """W for the powers of (x − centre)/scale: their best coefficients are W·target, and (XᵀX)⁻¹ = WWᵀ."""
        return np.asarray(self.basis.to_powers(centre, scale) @ self.inverse_triangle)

    @lazy
    def user_spread(self) -> Precise:
        columns = self.basis.model.columns
        return self.spread(np.zeros(columns), np.ones(columns))

    @lazy
    def sensitivity(self) -> Array:
        """The standard errors for noise of size 1."""
        return floats(np.sqrt((self.user_spread * self.user_spread).sum(axis=1)))


def solve(backend: Backend, model: Model, x: Array, y: Array, names: Sequence[str]) -> Solution:
    if len(y) * model.size > _ALWAYS_EXACT:
        with suppress(FloatingPointError), np.errstate(all="ignore"):
            return _solve_quickly(backend, model, x, y)
    low, high, y_low, y_high = check_range(x, y, names)
    basis = Basis.spanning(model, low, high)
    solution = Solution(basis, exact_sums(backend, basis, x, y, y_low, y_high))
    term = solution.first_dependent_term()
    if term is not None:
        refuse_dependence(model, x, names, term, solution.triangle)
    return solution


def _solve_quickly(backend: Backend, model: Model, x: Array, y: Array) -> Solution:
    """Correct a fit to a sample by a float64 pass. Raises FloatingPointError if that is not
    accurate enough."""
    rows = np.linspace(0, len(y) - 1, min(_SAMPLE, len(y))).astype(np.intp)
    sample_x, sample_y = x[rows], y[rows]
    if not (np.abs(sample_x).max() < 1e100 and 1e-100 < np.ptp(sample_y) < 1e100):
        raise FloatingPointError
    basis = Basis.spanning(model, sample_x.min(axis=0), sample_x.max(axis=0))
    terms = basis.rows(sample_x)
    if not np.isfinite(terms).all():
        raise FloatingPointError
    guess = np.linalg.lstsq(all_dots(terms, terms), terms @ sample_y)[0].astype(np.float64)
    if (
        model == LINE
        and len(y) * model.size > _CHEAPLY_EXACT
        and _nothing_cancels(basis, terms, sample_y, guess)
    ):
        guess = np.zeros(2)
    for _ in range(2):
        solution = Solution(basis, quick_sums(backend, basis, x, y, guess))
        if solution.first_dependent_term() is not None or solution.condition > 1e4:
            break
        if _accurate(solution, guess, len(y)):
            return solution
        guess = solution.internal
    raise FloatingPointError


def _nothing_cancels(basis: Basis, terms: Array, y: Array, guess: Array) -> bool:
    """Whether the sample's residuals, intercept and slope are each a fair part of y, so no guess is
    needed."""
    to_user = np.array([[1, -basis.centre[0] * basis.gain[0]], [0, 1]])
    sensitivity = np.linalg.norm(to_user @ np.linalg.pinv(terms.T), axis=1)
    residual = np.linalg.norm(y - guess @ terms)
    return bool(min(residual, *np.abs(to_user @ guess) / sensitivity) > 0.1 * np.linalg.norm(y))


def _accurate(solution: Solution, guess: Array, n: int) -> bool:
    """Whether rounding leaves each coefficient 13 digits, or is a vanishing part of its standard error."""
    noise = float(solution.sse / n) ** 0.5
    correction = np.linalg.norm(floats(solution.triangle) @ (solution.internal - guess))
    # After a poor guess SSE is a difference of large sums, and loses digits of its own.
    if correction**2 > 400 * float(solution.sse) + 1e-20 * float(solution.sum_of_squares):
        return False
    significance = np.abs(floats(solution.user_spread @ solution.target)) / solution.sensitivity
    digits_kept = 1e-13 * float(significance.min())
    vanishing, allowance = noise * np.array(
        (1e-14, 1e-14) if n * len(guess) <= _CHEAPLY_EXACT else (1e-12, 1e-10)
    )
    from_sums = EPSILON * solution.condition * (noise + solution.condition * correction)
    # Subtracting the guess rounds about as much as storing y did, so it is allowed more.
    from_guess = EPSILON * np.abs(guess).sum()
    return bool(from_sums <= max(digits_kept, vanishing) and from_guess <= max(digits_kept, allowance))
