"""The controls for a view's function: an example or a typed formula, and how that was read."""

import streamlit as st

from core import InputError
from core.functions import Function
from core.functions.latex import name_latex
from ui.app import controls, session
from ui.settings.derivative import Subject
from ui.translation import tr, tr_markdown


def choose_function(subject: Subject) -> None:
    inputs = len(subject.point)
    names = {name: tr(example.name) for name, example in subject.examples.items()}
    typed = session.get(subject.formula)
    current = next((name for name, example in subject.examples.items() if example.formula == typed), None)
    binding = controls.bound(
        f"{subject.view}-example", current, lambda name: session.apply(subject.preset(name) if name else {})
    )
    index = None if current is None else 0
    controls.menu(tr("Example"), names, index=index, placeholder=tr("Your own"), width=200, **binding)
    hint = tr_markdown(
        "Type it as you would write it, such as {examples}, and press Enter.",
        examples="3sin(x), (x+1)(x-1), e^x, ln x, |x|" if inputs == 1 else "x^2 + xy, sin x cos y",
    )
    binding = controls.bound(subject.formula.id, typed, session.setter(subject.formula), in_view=True)
    st.text_input(tr("Or type a function"), help=hint, width=190 if inputs == 1 else 270, **binding)


def show_understood(f: Function, error: InputError | None) -> None:
    """The formula as it was read and its derivatives, or why the new one could not be read."""
    place = st.container(key="understood")
    if error:
        place.error(tr_markdown(error.message))
        return
    name, *variables = map(name_latex, (f.name, *f.variables))
    whole = f"{name}({', '.join(variables)}) = {f.latex}"
    if len(variables) == 1:
        slopes = [f"{name}'({variables[0]}) = {f.derivative().latex}"]
    else:
        slopes = [rf"\partial {name}/\partial {name_latex(v)} = {f.derivative(v).latex}" for v in f.variables]
    # The formula for the slope of floor(x) is 0, but not at the jumps.
    caveat = " " + tr("where it exists") if f.rough_parts else ""
    place.markdown(f"${whole}$  \n" + " ".join(f"${slope}$" for slope in slopes) + caveat)
