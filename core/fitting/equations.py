"""Equations that give the curve back when a reader puts the data's x into them.

Far from x = 0 the terms of an equation cancel, and rounding them leaves another curve. The cures are to
write powers of x − centre, and to print more digits.
"""

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import EPSILON, Array, lazy
from ..common.formatting import format_number, format_sum, subscript, superscript, without_rounding
from ..fast.exact.precise import floats, precisely
from .fit import Fit

DIGITS = 5
MOST_DIGITS = 15
_MOST_PROBES = 200
# Where terms can cancel by more than this, a curve near the fit would be written with a dozen digits.
_MOST_CANCELLING = 1e8

Digits = NDArray[np.int_]


class Notation:
    """One form for all the curves of a fit's model. Arrays of coefficients have a row for each curve.

    With 5 digits, an equation is right at the data's x to 0.01% of the curve's largest value and to 0.02% of
    the spread of y. Each further digit makes that ten times finer.
    """

    def __init__(self, fit: Fit, x: Array, y: Array, digits: int = DIGITS, centred: bool = False) -> None:
        self.fit, self.digits, basis = fit, digits, fit.basis
        self.centre = _round_centre(fit) if centred else np.zeros(basis.model.columns)
        self.centred = bool(self.centre.any())
        rows = slice(None, None, -(-len(y) // _MOST_PROBES))
        probes = x[rows].reshape(-1, len(self.centre))
        self._points = len(probes)
        self._spread = float(np.ptp(y[rows]) or np.ptp(y) or abs(y[0]))
        if len(probes) < len(y):
            # A sample misses the thin ends of the data.
            across = np.cos(np.linspace(0, np.pi, 4 * fit.degree))
            probes = np.vstack([probes, basis.centre + across[:, None] / basis.gain])
        self._terms = _terms(fit, probes, self.centre)
        self._reach = np.abs(self._terms).max(axis=1)
        self.best = fit.coefficients
        if self.centred:
            sizes = np.abs(self._from_basis).sum(axis=1) * np.abs(fit.internal).max()
            self.best = without_rounding(self._from_basis @ fit.internal, sizes)

    def from_basis(self, points: Array, to_internal: Array) -> Array:
        """The coefficients of curves that are `to_internal @ point` in the fit's own basis."""
        with np.errstate(all="ignore"):
            sizes = np.abs(points) @ (np.abs(self._from_basis) @ np.abs(to_internal)).T
            return without_rounding(points @ to_internal.T @ self._from_basis.T, sizes)

    def from_powers(self, coefficients: Array) -> Array:
        """The coefficients of curves given in the user's units, in which they must not cancel much."""
        shifted = np.array(coefficients, dtype=float)
        if len(self.centre) > 1:
            shifted[..., 0] += shifted[..., self.fit.intercept :] @ self.centre
        elif self.centred:
            size = shifted.shape[-1]
            for done in range(size - 1):  # Horner's shift
                for power in range(size - 2, done - 1, -1):
                    shifted[..., power] += self.centre[0] * shifted[..., power + 1]
        return shifted

    def write(self, curves: Array) -> list[str]:
        """An equation for each curve. Along the rows a term only ever loses digits, so it cannot flicker."""
        values, digits, _ = self._round(self.without_leftovers(curves))
        order = slice(None, None, -1 if len(self.centre) == 1 else 1)
        names = self._names()[order]
        rows = zip(values[:, order].tolist(), digits[:, order].tolist(), strict=True)
        return ["y = " + format_sum(row, names, places) for row, places in rows]

    @property
    def equation(self) -> str:
        return self.write(self.best[None])[0]

    @property
    def numbers(self) -> list[str]:
        """The fit's coefficients, with the digits that they need, if a float holds that many."""
        values, digits, faithful = self._rounded_best
        if not faithful:
            return [format_number(value, self.digits) for value in self.best]
        return list(map(format_number, values, digits))

    @property
    def needs(self) -> float:
        """The most digits that a coefficient of the fit needs; ∞ if a float does not hold them."""
        _, digits, faithful = self._rounded_best
        return max(digits) if faithful else np.inf

    @property
    def cancelling(self) -> float:
        """How many times larger than a curve its terms can be."""
        with np.errstate(all="ignore"):
            return float(self._reach @ np.abs(self._from_basis).max(axis=1))

    @lazy
    def _from_basis(self) -> Array:
        return floats(precisely(self.fit.basis.to_powers)(self.centre, np.ones(len(self.centre))))

    @lazy
    def _rounded_best(self) -> tuple[list[float], list[int], bool]:
        values, digits, faithful = self._round(self.best[None])
        return values[0].tolist(), digits[0].tolist(), faithful

    def _allowance(self, curves: Array) -> tuple[Array, Array]:
        """Each curve's largest value at the data's x, and how far from it its equation may be."""
        heights = curves @ self._terms[:, : self._points]
        top, bottom = heights.max(axis=1), heights.min(axis=1)
        size, spread = np.maximum(top, -bottom), np.maximum(top - bottom, self._spread)
        allowed = 10.0 ** (1 - self.digits) * np.minimum(size, 2 * spread)
        return size, np.maximum(allowed, 1e-14 * size)

    def without_leftovers(self, curves: Array) -> Array:
        """Descent stops a rounding error short of a coefficient whose best value is 0."""
        if self.best.all():
            return curves
        with np.errstate(all="ignore"):
            size, allowed = self._allowance(curves)
            noise = np.outer(3e-14 * size, np.abs(self._from_basis).sum(axis=1))
            unseen = np.outer(allowed / 1000, 1 / self._reach)
        return np.where((self.best == 0) & (np.abs(curves) <= np.minimum(noise, unseen)), 0.0, curves)

    def _round(self, curves: Array) -> tuple[Array, Digits, bool]:
        """Give one more digit to the terms most to blame, until every curve is within its allowance."""
        digits = np.full(curves.shape, self.digits)
        with np.errstate(all="ignore"):
            allowed = self._allowance(curves)[1] - EPSILON * (np.abs(curves) @ self._reach)
            while True:
                values = _rounded(curves, digits)
                errors = values - curves
                wrong = np.abs(errors @ self._terms).max(axis=1) > allowed
                blamed = np.abs(errors) * self._reach * curves.shape[1] > allowed[:, None]
                more = wrong[:, None] & blamed & (digits < MOST_DIGITS)
                if not more.any():
                    return values, digits, not wrong.any()
                digits = np.maximum.accumulate((digits + more)[::-1])[::-1]

    def _names(self) -> list[str]:
        fit, count = self.fit, len(self.centre)
        symbols = [f"x{subscript(j + 1)}" for j in range(count)] if count > 1 else ["x"]
        factors = [
            f"({symbol} {'−' if centre > 0 else '+'} {format_number(abs(centre), MOST_DIGITS)})"
            if centre
            else symbol
            for symbol, centre in zip(symbols, self.centre, strict=True)
        ]
        if count > 1:
            return [""] * fit.intercept + factors * fit.degree
        powers = ["", factors[0], *(factors[0] + superscript(power) for power in range(2, fit.degree + 1))]
        if fit.intercept:
            return powers[: fit.degree + 1]
        return ["x" + power for power in powers[:-1]] if self.centred else powers[1:]


def clearest_notation(fit: Fit, x: Array, y: Array) -> Notation:
    """Plain powers of x, unless a centre saves digits. The fit alone decides, so all pages agree."""
    plain = Notation(fit, x, y)
    hopeless = plain.cancelling > _MOST_CANCELLING
    if plain.needs == DIGITS and not hopeless:
        return plain
    centred = Notation(fit, x, y, centred=True)
    return centred if hopeless or _digits_in(centred) < _digits_in(plain) else plain


def plainest_notation(fit: Fit, x: Array, y: Array, digits: int = DIGITS) -> Notation:
    """Plain powers of x, unless no number of digits would do."""
    plain = Notation(fit, x, y, digits)
    return plain if plain.needs <= MOST_DIGITS else Notation(fit, x, y, digits, centred=True)


def predictions(fit: Fit, x: Array) -> tuple[Array, Array]:
    """ŷ for a reader, which is 0 where it is only rounding, and the size of the terms that it came from."""
    rows = x.reshape(len(x), -1)
    with np.errstate(all="ignore"):
        sizes = np.abs(fit.internal).max() * np.abs(fit.basis.rows(rows)).sum(axis=0)
        # Near x = 0 plain powers are the smaller terms, and keep a tiny ŷ that the fit's basis would lose.
        plain = fit.coefficients[:, None] * _terms(fit, rows, np.zeros(rows.shape[1]))
        plain_sizes = np.abs(plain).sum(axis=0)
        values = np.where(plain_sizes < sizes, plain.sum(axis=0), fit.predict(rows))
    sizes = np.fmin(sizes, plain_sizes)
    return without_rounding(values, sizes), sizes


def _digits_in(notation: Notation) -> float:
    return len("".join(notation.numbers)) if notation.needs <= MOST_DIGITS else np.inf


def _terms(fit: Fit, x: Array, centre: Array) -> Array:
    """What each coefficient multiplies. Without an intercept, every term keeps a factor of x."""
    shifted = (x - centre).T
    if len(centre) > 1:
        return np.vstack([np.ones((int(fit.intercept), len(x))), *[shifted] * fit.degree])
    with np.errstate(over="ignore"):
        powers = np.vander(shifted[0], len(fit.coefficients), increasing=True).T
        return np.asarray(powers if fit.intercept else powers * x.T)


def _round_centre(fit: Fit) -> Array:
    """For each column, the number with fewest digits near its middle, or 0 where that is as good."""
    basis = fit.basis
    centre = np.zeros(basis.model.columns)
    if fit.degree + fit.intercept < 2:
        return centre
    for column, (middle, half) in enumerate(zip(basis.centre, 1 / basis.gain, strict=True)):
        near = half / (2 * fit.degree)
        if abs(middle) > (half if fit.degree == 1 else near):
            choices = [float(f"{middle:.{digits}g}") for digits in range(1, MOST_DIGITS + 1)]
            centre[column] = next((each for each in choices if abs(each - middle) <= near), choices[-1])
    return centre


def _rounded(values: Array, digits: Digits) -> Array:
    """As format_number rounds."""
    places = digits - 1 - np.floor(np.log10(np.abs(values)))
    scale = 10.0 ** np.where(np.abs(values) < 1e10, np.maximum(places, 0), places)
    rounded = np.rint(values * scale) / scale
    return np.where(np.isfinite(rounded), rounded, values)
