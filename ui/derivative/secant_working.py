"""Under view 1: the algebra for a polynomial, and what rounding does to a tiny h."""

from dataclasses import replace

import numpy as np
import streamlit as st

from core.calculus.algebra import work_secant
from core.calculus.reasons import why_no_derivative
from core.calculus.secants import secant_errors
from core.common.arrays import Array
from core.functions import Function
from core.functions.latex import name_latex
from ui import controls, player, theme
from ui.figures.basics import axis, dots_trace, figure, line_trace
from ui.player import Panel, Scene
from ui.translation import tr, tr_markdown


def show_algebra(f: Function) -> None:
    name, x = map(name_latex, (f.name, *f.variables))
    rise = f"{name}({x}+h) - {name}({x})"
    quotient = rf"\frac{{{rise}}}{{h}}"
    working = work_secant(f)
    if working is None:
        st.markdown(tr("The derivative is the number that the secant's slope closes in on as h shrinks."))
        st.latex(rf"{name}'({x}) = \lim_{{h \to 0}} {quotient} = {f.derivative().latex}")
        return
    st.markdown(tr("Multiply out the rise, divide it by h, and only then let h shrink to 0."))
    # Long sums stay out of fractions, which cannot wrap.
    st.latex(rf"{rise} = \left[{working.moved}\right] - \left[{f.latex}\right] = {{{working.rise}}}")
    st.latex(rf"{quotient} = {working.slope} \quad \xrightarrow{{\;h \to 0\;}} \quad {working.limit}")


def show_rounding(f: Function, x: float, x_name: str, side: int) -> None:
    fold = controls.fold(tr("Why not make h as small as possible?"), "rounding")
    if not fold.open:
        return
    (slope,) = f.derivative().slopes(x)
    if reason := why_no_derivative(slope):
        fold.markdown(tr_markdown(reason))
        return
    h, errors = secant_errors(f.by_formula, x, slope.value, side)
    with fold:
        st.markdown(
            tr(
                "A computer keeps about 16 digits. When h is tiny, the two heights share nearly all of them, "
                "so the rise is mostly rounding, and dividing by h magnifies it."
            )
        )
        if (errors > 0).any():
            player.show(Scene([rounding_panel(h, errors, f"{f.variables[0]} = {x_name}")]), "rounding")
        else:
            st.caption(tr("At this point every secant's slope happens to be exact. Try another point."))


def rounding_panel(h: Array, errors: Array, place: str) -> Panel:
    """An error of exactly 0 has no place on a logarithmic axis, so it leaves a gap."""
    errors = np.where(errors > 0, errors, np.nan)
    limits = (float(np.nanmin(errors)) / 10, float(np.nanmax(errors)) * 10)
    style = replace(theme.SECANT, dash="solid", width=1.5, size=6)
    notes = [
        (0.02, "left", tr("h too large: the secant is not the tangent")),
        (0.98, "right", tr("h too small: rounding takes over")),
    ]
    still = figure(
        [line_trace(h, errors, style), dots_trace(h, errors, style)],
        axis("h", (5e-17, 2), log=True) | {"range": [0.3, -16.3], "dtick": 2},
        axis(tr("error"), limits, log=True),
        annotations=[
            {
                "x": x,
                "y": 0.03,
                "xref": "paper",
                "yref": "paper",
                "xanchor": anchor,
                "text": text,
                "showarrow": False,
            }
            for x, anchor, text in notes
        ],
    )
    return Panel(tr("The error in the secant's slope at {place}", place=place), still)
