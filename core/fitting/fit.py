"""The line, curve or plane with the least sum of squared residuals."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import EPSILON, Array, blocks, lazy
from ..common.messages import InputError
from ..fast.backends import get_backend
from ..fast.exact.basis import Basis
from ..fast.exact.checks import check_shapes
from ..fast.exact.precise import float_sqrt, precisely
from ..fast.exact.solve import Solution, solve
from ..fast.huber_search import HuberSearch
from ..settings import as_numbers

_ROUNDING = Decimal(EPSILON**2 / 4)


@dataclass(frozen=True, eq=False)
class Fit:
    coefficients: Array  # in the user's units: intercept first, then rising powers or columns
    standard_errors: Array  # NaN, like residual_sd, when there are only as many points as parameters
    residual_sd: float
    r_squared: float | None  # None when y does not vary
    sse: float
    n: int
    degree: int
    intercept: bool
    device: str
    basis: Basis = field(repr=False)
    internal: Array = field(repr=False)

    @property
    def centred(self) -> bool:
        """Whether R² compares the fit with mean(y). Without an intercept it compares it with 0."""
        return self.intercept

    def predict(self, x: ArrayLike) -> Array:
        return evaluate(self.basis, self.internal, x)


class Regression:
    """Data and a model, read once. `fit` is the answer, and many objectives can share the reading."""

    @precisely
    def __init__(
        self,
        x: ArrayLike,
        y: ArrayLike,
        degree: int = 1,
        intercept: bool = True,
        backend: str = "numpy",
        names: Sequence[str] | None = None,
    ) -> None:
        self.model, self.columns, self.y = check_shapes(x, y, degree, intercept)
        count = self.model.columns
        self.x = self.columns[:, 0] if count == 1 else self.columns
        self.n, self.size = len(self.y), self.model.size
        self.degree, self.intercept, self.backend = self.model.degree, self.model.intercept, backend
        numbered = ["x"] if count == 1 else [f"x{j + 1}" for j in range(count)]
        self.names = numbered if names is None else list(names)
        if len(self.names) != count:
            raise InputError("Give one name for each of the {count} x columns.", count=count)
        engine = get_backend(backend)
        self.solution = solve(engine, self.model, self.columns, self.y, self.names)
        self.fit = _summarise(self.solution, self.n, engine.device)
        variance = self.solution.variation / self.n
        # The mean of y and its standard deviation.
        self.y_summary = (float(self.solution.gram[0, -1] / self.n), float_sqrt(variance))

    @property
    def sample(self) -> tuple[Array, Array]:
        """x and y of at most 2000 evenly spaced rows."""
        rows = slice(None, None, -(-self.n // 2000))
        return self.columns[rows], self.y[rows]

    @lazy
    def typical_residual(self) -> float:
        """The median size of a residual, which outliers cannot inflate; 0 if most points lie on a curve."""
        x, y = self.sample
        residuals = self.fit.predict(x) - y
        # An outlier drags the least-squares fit away from every other point, but not the least-absolute one.
        search = HuberSearch(np.linalg.qr(self.fit.basis.rows(x).T)[0].T, residuals.copy())
        search.minimise(0.0)
        resistant = median_size(search.residuals, self.size)
        if resistant <= 1e-10 * np.abs(residuals).mean() + 1e-14 * np.median(np.abs(y)):
            return 0.0
        return min(median_size(residuals - np.median(residuals)), 2 * resistant)

    @property
    def residual_scale(self) -> float:
        """The typical residual or, where most points lie on the curve, a small share of y's spread."""
        y = self.sample[1]
        return self.typical_residual or median_size(y - np.median(y)) / 20


def least_squares(
    x: ArrayLike,
    y: ArrayLike,
    degree: int = 1,
    intercept: bool = True,
    backend: str = "numpy",
    names: Sequence[str] | None = None,
) -> Fit:
    """Fit y to powers of x, shape (n,), or to its columns, shape (n, k). `names` label them in errors."""
    return Regression(x, y, degree, intercept, backend, names).fit


def median_size(residuals: Array, parameters: int = 0) -> float:
    """A least-absolute fit passes through as many points as it has `parameters`, so those are left out."""
    sizes = np.sort(np.abs(residuals))[parameters:]
    return float(np.median(sizes)) if len(sizes) else 0.0


def as_rows(x: ArrayLike, columns: int) -> tuple[Array, tuple[int, ...]]:
    """x as (n, columns), and the shape that one value per point should have."""
    xs = as_numbers(x, "x")
    if columns == 1:
        return xs.reshape(-1, 1), xs.shape[:1] if xs.shape[1:] == (1,) else xs.shape
    if xs.shape[-1:] != (columns,):
        raise InputError("Each point needs {count} values of x.", count=columns)
    return xs.reshape(-1, columns), xs.shape[:-1]


def evaluate(basis: Basis, internal: Array, x: ArrayLike) -> Array:
    """The predictions at x for one set of coefficients in the basis, or for an array of sets."""
    rows, shape = as_rows(x, basis.model.columns)
    predictions = np.empty((*internal.shape[:-1], len(rows)))
    with np.errstate(over="ignore", invalid="ignore"):
        for block in blocks(len(rows), 16384):
            predictions[..., block] = internal @ basis.rows(rows[block])
    return predictions.reshape(internal.shape[:-1] + shape)[()]


def _summarise(solution: Solution, n: int, device: str) -> Fit:
    model = solution.basis.model
    # Residuals no larger than the rounding of y itself mean that the points lie on the curve.
    on_curve = solution.sse <= _ROUNDING * solution.sum_of_squares + solution.variation.scaleb(-30)
    sse = Decimal(0) if on_curve else solution.sse
    total = solution.variation if model.intercept else solution.sum_of_squares
    residual_sd = float_sqrt(sse / (n - model.size)) if n > model.size else np.nan
    return Fit(
        coefficients=solution.coefficients,
        standard_errors=residual_sd * solution.sensitivity,
        residual_sd=residual_sd,
        # A flat fit would otherwise explain 10⁻¹⁰⁰ of y, which is the solve's own rounding.
        r_squared=max(round(float(1 - sse / total), 30), 0.0) if total else None,
        sse=float(sse),
        n=n,
        degree=model.degree,
        intercept=model.intercept,
        device=device,
        basis=solution.basis,
        internal=solution.internal,
    )
