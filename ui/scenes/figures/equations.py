"""A model's equation and the names of its parameters."""

import re
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ... import engine
from ...data.dataset import Dataset
from ...engine import Fit, Loss, Notation, Objective, Run, format_number, power_names, subscript
from ...translation import tr


def parameter_names(fit: Fit, standardized: bool = False) -> list[str]:
    """b and a for the line y = ax + b, otherwise θ₀, θ₁, …; primed where they multiply standardised x."""
    count, prime = len(fit.coefficients), "′" if standardized else ""
    if count - fit.intercept == 1:
        return [name + prime for name in ("ba" if fit.intercept else "a")]
    return [f"θ{subscript(index + (not fit.intercept))}{prime}" for index in range(count)]


def term_names(dataset: Dataset, fit: Fit, variable: str = "x") -> list[str]:
    """What each parameter multiplies: "" for the intercept, then powers or numbered columns."""
    if dataset.x.ndim == 1:
        return power_names(fit.degree, fit.intercept, variable)
    columns = [variable + subscript(index + 1) for index in range(dataset.x.shape[1])]
    return ["", *columns] if fit.intercept else columns


def fit_equation(notation: Notation) -> str:
    if notation.needs > engine.MOST_DIGITS:
        return tr("No equation can be shown: its terms cancel by more digits than the computer holds.")
    return notation.equation


def run_equations(objective: Objective, run: Run, steps: NDArray[np.intp]) -> list[str]:
    """The curve after each of these steps, in the form in which every page writes the best fit."""
    data = objective.regression
    notation = engine.clearest_notation(data.fit, data.x, data.y)
    if notation.centred:
        # The path in the user's units has already lost the digits that cancel.
        return notation.write(notation.from_basis(run.points[steps], objective.bowl.to_internal))
    return notation.write(run.path[steps])


def r_squared(fit: Fit) -> str:
    if fit.r_squared is None:
        return tr("R² is undefined: y never changes")
    value = _short_of_one(fit.r_squared) if _misses_points(fit) else format_number(fit.r_squared)
    return f"R² = {value}" if fit.centred else tr("R² = {value} (uncentred)", value=value)


def _misses_points(fit: Fit) -> bool:
    """Whether the residuals are more than rounding. The internal coefficients have the size of y."""
    return bool((fit.sse / fit.n) ** 0.5 > 1e-14 * abs(fit.internal).max())


def _short_of_one(value: float) -> str:
    texts = (format_number(value, digits) for digits in range(4, 16))
    return next((text for text in texts if text != "1"), "0.999999999999999…")


def factor_latex(loss: Loss, halved: bool = False) -> str:
    """c or half of it, and nothing where that is 1."""
    top, bottom = Fraction(loss.weight / (1 + halved)).limit_denominator().as_integer_ratio()
    under = f"{bottom if bottom > 1 else ''}{'' if loss.summed else 'n'}"
    return rf"\frac{{{top}}}{{{under}}}" if under else f"{top if top > 1 else ''}"


def as_latex(formula: str) -> str:
    """One of the formulas that a loss declares."""
    return re.sub("[a-z]{2,}", r"\\operatorname{\g<0>}", formula).replace("ŷ", r"\hat y ")
