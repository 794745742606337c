"""The folds under the residuals page: the rows, the closed form and the means."""

from collections.abc import Iterable

import numpy as np
import streamlit as st

from core import Fit
from core.closed_form import LineSums, line_sums, normal_equations
from core.common.formatting import digits_beside, format_number, without_rounding
from core.fitting.equations import MOST_DIGITS, Notation, clearest_notation, predictions
from ui.app import controls
from ui.data.dataset import Dataset
from ui.scenes.figures.equations import fit_equation, parameter_names, r_squared
from ui.scenes.guess import Guess
from ui.settings.residuals import TABLE
from ui.translation import tr

MOST_ROWS = 10_000
LARGEST_MATRIX = 8
DIGITS = 8


def show_working(guess: Guess, fit: Fit) -> None:
    dataset = guess.view.dataset
    controls.folded(tr("Row by row"), "rows", _rows, guess, fit)
    if (fold := controls.fold(tr("The best fit, worked out by hand"), "closed-form")).open:
        with fold:
            notation = Notation(fit, dataset.x, dataset.y, DIGITS)
            if guess.view.has_curve and fit.degree == 1 and fit.intercept:
                _closed_form(dataset, fit)
            _matrix_form(dataset, notation)
            if notation.needs > MOST_DIGITS:
                st.caption(tr("These terms cancel too much to calculate with."))
                notation = clearest_notation(fit, dataset.x, dataset.y)
            st.text(f"{fit_equation(notation)}\n{r_squared(fit)}")


def means_sentence(dataset: Dataset, fit: Fit) -> str:
    if not fit.intercept or fit.degree > 1:
        return tr("Only a straight line with an intercept is sure to pass through the means.")
    sums = line_sums(dataset.x, dataset.y)
    b = format_number(fit.coefficients[0])
    if sums.mean_x == 0:
        return tr(
            "The best line passes through the means. Here mean(x) is 0, so b = mean(y) = {b}. "
            "Choose “Data A, shifted by 10” to see them part.",
            b=b,
        )
    mean_y, a, mean_x = _intercept_terms(sums, fit, 4)
    return tr(
        "The best line passes through the means. Here mean(x) is not 0, so b is not simply mean(y): "
        "b = mean(y) − a·mean(x) = {mean_y} − ({a})·({mean_x}) = {b}.",
        mean_y=mean_y,
        mean_x=mean_x,
        a=a,
        b=b,
    )


def _intercept_terms(sums: LineSums, fit: Fit, digits: int) -> list[str]:
    """mean(y), a and mean(x), with the further digits that cancel in b = mean(y) − a·mean(x)."""
    b, a = fit.coefficients
    digits = digits_beside(max(abs(sums.mean_y), abs(a * sums.mean_x)), b, digits)
    return [format_number(value, digits) for value in (sums.mean_y, a, sums.mean_x)]


def _rows(guess: Guess, fit: Fit) -> None:
    dataset = guess.view.dataset
    lines = {"mine": tr("my line"), "best": tr("best fit")}
    chosen = controls.segments(TABLE, tr("Residuals from"), lines)
    x, y = dataset.x[:MOST_ROWS], dataset.y[:MOST_ROWS]
    predicted, sizes = (guess.predict(x), guess.size) if chosen == "mine" else predictions(fit, x)
    on_curve = chosen == "best" and not fit.sse
    residuals = np.zeros(len(y)) if on_curve else without_rounding(y - predicted, sizes + np.abs(y))
    columns = {"x": x} if x.ndim == 1 else {}
    columns |= {"y": y, "ŷ": without_rounding(predicted, sizes), "r = y − ŷ": residuals, "r²": residuals**2}
    columns[tr("running sum")] = np.cumsum(columns["r²"])
    formats = {name: st.column_config.NumberColumn(format="%.8g") for name in columns}
    st.dataframe(columns, column_config=formats, hide_index=True)
    if len(y) < len(dataset.y):
        st.caption(tr("The first {shown} rows. The fit uses all of them.", shown=f"{len(y):,}"))


def _closed_form(dataset: Dataset, fit: Fit) -> None:
    sums = line_sums(dataset.x, dataset.y)
    # The fit knows when the slope is only the rounding of the data, and then so is this sum.
    sxx, sxy = _number(sums.sxx), _number(sums.sxy if fit.coefficients[1] else 0)
    b = _number(fit.coefficients[0])
    mean_y, a, mean_x = _intercept_terms(sums, fit, DIGITS)
    st.markdown(tr("At the lowest sum, nudging a or b changes nothing: both partial derivatives are zero."))
    st.latex(
        r"\frac{\partial}{\partial b}\sum (y-ax-b)^2=-2\sum (y-ax-b)=0\qquad"
        r"\frac{\partial}{\partial a}\sum (y-ax-b)^2=-2\sum x\,(y-ax-b)=0"
    )
    st.markdown(tr("The first says that the line passes through the means. The second then gives the slope."))
    st.latex(rf"n={len(dataset.y)}\qquad \bar x={mean_x}\qquad \bar y={mean_y}")
    st.latex(
        rf"a=\frac{{\sum (x-\bar x)(y-\bar y)}}{{\sum (x-\bar x)^2}}=\frac{{{sxy}}}{{{sxx}}}={a}\qquad "
        rf"b=\bar y-a\bar x={mean_y}-({a})({mean_x})={b}"
    )


def _matrix_form(dataset: Dataset, notation: Notation) -> None:
    fit = notation.fit
    st.markdown(
        tr("In matrices these conditions are the normal equations. X has a column for each parameter.")
    )
    st.latex(r"X^{\mathsf T}X\,\theta=X^{\mathsf T}y")
    names = _matrix([name] for name in parameter_names(fit))
    solution = f"{names}={_matrix([value] for value in notation.numbers)}"
    if len(fit.coefficients) > LARGEST_MATRIX:
        st.latex(solution)
        return
    gram, moments = normal_equations(dataset.x, dataset.y, fit.degree, fit.intercept)
    left, right = _matrix(map(_number, row) for row in gram), _matrix([_number(value)] for value in moments)
    st.latex(rf"{left}{names}={right}\quad\Rightarrow\quad {solution}")


def _matrix(rows: Iterable[Iterable[str]]) -> str:
    return r"\begin{bmatrix}" + r"\\".join("&".join(row) for row in rows) + r"\end{bmatrix}"


def _number(value: float) -> str:
    return format_number(value, DIGITS)
