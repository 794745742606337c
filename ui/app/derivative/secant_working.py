"""Under view 1: the algebra for a polynomial, and what rounding does to a tiny h."""

import streamlit as st

from core.calculus.algebra import work_secant
from core.calculus.reasons import why_no_derivative
from core.calculus.secants import secant_errors
from core.functions import Function
from core.functions.latex import name_latex
from ui.app import controls, player
from ui.player import Scene
from ui.scenes.derivative.rounding import rounding_panel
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
