"""From the data to the solved normal equations, with as much precision as the data calls for."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal

import numpy as np

from ...common.arrays import EPSILON, Array, lazy
from ...common.messages import InputError
from ...regression import LINE, Model
from ..backends.numpy_backend import Backend
from ..products import all_dots
from .basis import Basis, power_of_two_above
from .checks import check_range, refuse_dependence
from .in_place import SPLIT
from .precise import Precise, cholesky, float_sqrt, floats, invert_triangle, precisely
from .sums import exact_sums, quick_sums

_ALWAYS_EXACT = 40_000  # rows × parameters, up to which the exact pass takes a millisecond or two
_CHEAPLY_EXACT = 1_000_000  # and up to which it takes about a tenth of a second
_LINE_EXACT = 4000  # in place of the first for a line, whose split pass is nearly as accurate
_SAMPLE = 4096
_DEPENDENT = Decimal("1e-11")  # the share of a term that earlier terms must leave unexplained


class Solution:
    """With BᵀB = RᵀR for the basis B, any coefficients c have SSE = sse + ‖R·c − target‖²."""

    def __init__(self, basis: Basis, gram: Precise) -> None:
        self.basis, self.gram, self.sum_of_squares = basis, gram, gram[-1, -1]
        self.terms = slice(0 if basis.model.intercept else 1, -1)
        variation = gram[-1, -1] - gram[0, -1] ** 2 / gram[0, 0]
        self.variation = variation if variation > self.sum_of_squares.scaleb(-60) else Decimal(0)
        self.first_dependent_term: int | None = None
        if basis.model == LINE and self._solve_line():
            return
        dependent = self.triangle.diagonal() ** 2 <= _DEPENDENT**2 * gram.diagonal()[self.terms]
        if dependent.any():
            self.first_dependent_term = int(dependent.argmax())
            return
        self.sse: Decimal = max(self.sum_of_squares - self.target @ self.target, Decimal(0))
        self.internal = floats(self.inverse_triangle @ self.target)  # the best coefficients in the basis
        self._convert(self.user_spread @ self.target, [row @ row for row in self.user_spread])

    def _solve_line(self) -> bool:
        """The textbook formulas, in a third of the time that the matrices take. False if x is constant."""
        (n, z, y), (_, zz, zy), _ = self.gram.tolist()
        mean, gain, centre = z / n, Decimal(self.basis.gain[0]), Decimal(self.basis.centre[0])
        szz, szy, mean_x = zz - mean * z, zy - mean * y, centre + mean / gain
        if szz <= _DEPENDENT**2 * zz:
            return False
        mean_y, slope, unexplained = y / n, szy / szz, float(szz / zz)
        self.sse = max(self.variation - slope * szy, Decimal(0))
        self.internal = np.array([float(mean_y - slope * mean), float(slope)])
        self.condition = ((1 + abs(1 - unexplained) ** 0.5) / unexplained) ** 0.5
        self._term_sizes = np.array([1, abs(float(mean_x))]) * float(n) ** 0.5
        slope, variance = slope * gain, gain * gain / szz
        self._convert((mean_y - slope * mean_x, slope), (1 / n + mean_x * mean_x * variance, variance))
        return True

    def _convert(self, coefficients: Iterable[Decimal], variances: Iterable[Decimal]) -> None:
        """Keep the user's coefficients, with 0 in place of those that are only rounding, and their standard
        errors for noise of size 1."""
        values, errors = list(map(float, coefficients)), list(map(float_sqrt, variances))
        length = float(self.sum_of_squares) ** 0.5
        for k, (size, error) in enumerate(zip(map(abs, values), errors, strict=True)):
            if not (size < np.inf and 1e-300 < error < np.inf):
                raise InputError(
                    "The coefficients are too large or too small to hold. Change the units of x."
                )
            # Far from the origin a coefficient can be this sensitive and yet matter, so look at its term too.
            doubtful = size / error <= EPSILON * length
            if doubtful and (size * self._term_sizes[k] <= 1e-13 * length or size / error <= 1e-28 * length):
                values[k] = 0.0
        self.coefficients, self.sensitivity = np.array(values), np.array(errors)

    @lazy
    @precisely
    def triangle(self) -> Precise:
        return cholesky(self.gram[self.terms, self.terms])

    @lazy
    @precisely
    def target(self) -> Precise:
        return np.asarray(self.gram[-1, self.terms] @ self.inverse_triangle)

    @lazy
    @precisely
    def inverse_triangle(self) -> Precise:
        return invert_triangle(self.triangle)

    @lazy
    def float_inverse_triangle(self) -> Array:
        return floats(self.inverse_triangle)

    @lazy
    def condition(self) -> float:
        """How many times rounding in the basis terms can be amplified."""
        scaled = self.float_inverse_triangle * np.sqrt(floats(self.gram.diagonal()[self.terms]))[:, None]
        return float(np.linalg.norm(scaled, 2))

    def spread(self, centre: Array, scale: Array) -> Precise:
        """W for the powers of (x − centre)/scale: their best coefficients are W·target, and (XᵀX)⁻¹ = WWᵀ."""
        return np.asarray(self.basis.to_powers(centre, scale) @ self.inverse_triangle)

    @lazy
    @precisely
    def user_spread(self) -> Precise:
        columns = self.basis.model.columns
        return self.spread(np.zeros(columns), np.ones(columns))

    @lazy
    def _term_sizes(self) -> Array:
        return floats(np.abs(invert_triangle(self.user_spread)).max(axis=0))


def solve(backend: Backend, model: Model, x: Array, y: Array, names: Sequence[str]) -> Solution:
    line = model == LINE and backend.xp is np
    if len(y) * model.size > (_LINE_EXACT if line else _ALWAYS_EXACT):
        with suppress(ArithmeticError), np.errstate(all="ignore"):
            basis, guess, split = _guess_line(x[:, 0], y) if line else (*_guess(model, x, y), False)
            for _ in range(2):
                guess = _shorten(*guess.tolist()) if split else guess
                solution = Solution(basis, quick_sums(backend, basis, x, y, guess, split))
                if solution.first_dependent_term is not None or solution.condition > 1e4:
                    break
                if _accurate(solution, guess, len(y), split):
                    return solution
                guess = solution.internal
    low, high = check_range(x, y, names)
    basis = Basis.spanning(model, low[:-1], high[:-1])
    solution = Solution(basis, exact_sums(backend, basis, x, y, low, high))
    if solution.first_dependent_term is not None:
        refuse_dependence(model, x, names, solution.first_dependent_term, solution.triangle)
    return solution


def _sample(x: Array, y: Array, count: int) -> tuple[Array, Array]:
    rows = np.arange(count) * (len(y) - 1) // (count - 1)
    return x[rows], y[rows]


def _guess(model: Model, x: Array, y: Array) -> tuple[Basis, Array]:
    """A fit to a sample. Raises FloatingPointError where a float64 pass could overflow or underflow."""
    x, y = _sample(x, y, min(_SAMPLE, len(y)))
    if not (np.abs(x).max() < 1e100 and 1e-100 < np.ptp(y) < 1e100):
        raise FloatingPointError
    basis = Basis.spanning(model, x.min(axis=0).tolist(), x.max(axis=0).tolist())
    terms = basis.rows(x)
    if not np.isfinite(terms).all():
        raise FloatingPointError
    return basis, np.linalg.lstsq(all_dots(terms, terms), terms @ y)[0].astype(np.float64)


def _guess_line(x: Array, y: Array) -> tuple[Basis, Array, bool]:
    """As _guess, and whether to split x so that subtracting the guess does not round."""
    n, (xs, ys) = len(y), _sample(x, y, min(_SAMPLE, 256 + len(y) // 32))
    count, large, x0, y0 = len(xs), 2 * n > _CHEAPLY_EXACT, xs.item(0), ys.item(0)
    dx, dy = xs - x0, ys - y0  # so a constant y is guessed exactly
    u, v, uu, uv, vv = [float(s) / count for s in (dx.sum(), dy.sum(), dx.dot(dx), dx.dot(dy), dy.dot(dy))]
    mean, level, slope, deviation = x0 + u, y0 + v, (uv - u * v) / (uu - u * u), abs(uu - u * u) ** 0.5
    noise, size = abs(vv - v * v - (slope * deviation) ** 2) ** 0.5, abs(level) + 2 * abs(slope) * deviation
    # What _accurate is likely to ask for. `weakest` is the lesser significance, per point.
    weakest = min(abs(slope), abs(level - slope * mean) / (abs(mean) + deviation)) * deviation
    tolerable = max((2e5 if large else 20) * noise, 200 * n**0.5 * (weakest - 4 * noise / count**0.5))
    split = size > tolerable or 2 * n <= _ALWAYS_EXACT
    low, high = (float(x.min()), float(x.max())) if split else (float(xs.min()), float(xs.max()))
    if not (1e-100 < high - low < 1e100 and (1e-100 < size + noise < 1e100 or not y.any())):
        raise FloatingPointError
    if large and min(noise, weakest) > 0.05 * size:
        level = slope = 0.0  # nothing cancels, so no guess is needed
    basis = Basis.spanning(LINE, [low], [high])
    return basis, np.array([level + slope * (basis.centre[0] - x0 - u), slope / basis.gain[0]]), split


def _shorten(level: float, slope: float) -> Array:
    """Round so that level + slope·z is exact wherever z is a multiple of SPLIT."""
    grid = power_of_two_above(abs(level) + 2 * abs(slope)) * EPSILON / 2
    return np.array([round(level / grid) * grid, round(slope / grid * SPLIT) * grid / SPLIT])


def _accurate(solution: Solution, guess: Array, n: int, split: bool) -> bool:
    """Whether rounding leaves each coefficient 13 digits, or is a vanishing part of its standard error."""
    sse, step, terms = float(solution.sse), solution.internal - guess, solution.terms
    noise, correction = (sse / n) ** 0.5, abs(step.dot(floats(solution.gram[terms, terms])).dot(step)) ** 0.5
    # After a poor guess SSE is a difference of large sums, and loses digits of its own.
    if correction**2 > 400 * sse + 1e-20 * float(solution.sum_of_squares):
        return False
    significance = (abs(solution.coefficients) / solution.sensitivity).tolist()
    # A split pass is accurate enough to tell which coefficients are 0.
    digits_kept = 1e-13 * min((each for each in significance if each or not split), default=np.inf)
    large = n * len(guess) > _CHEAPLY_EXACT
    vanishing = noise * (1e-12 if large or solution.basis.model == LINE else 1e-14)
    allowance = noise * (1e-10 if large or split else 1e-14)
    from_sums = EPSILON * solution.condition * (noise + solution.condition * correction)
    # Subtracting the guess rounds about as much as storing y did, so it is allowed more. After a split only
    # the tail of x rounds, which would show as noise.
    from_guess = min(EPSILON * SPLIT * abs(guess[1]), noise) if split else EPSILON * abs(guess).sum()
    return bool(from_sums <= max(digits_kept, vanishing) and from_guess <= max(digits_kept, allowance))
