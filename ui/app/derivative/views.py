"""The four views, each as controls, then a scene, then a sentence or two."""

from typing import Any

import numpy as np
import streamlit as st

from core import LOSSES, tensorflow_problem
from core.calculus.grids import round_grid
from core.functions.function import Function
from core.functions.latex import name_latex
from ui.app import controls, player, session
from ui.app.data.choice import current_scene, current_setup
from ui.app.data.picker import picker
from ui.app.preferences import tensorflow_works
from ui.player import Event, Scene
from ui.scenes.derivative import views
from ui.scenes.derivative.secant import SIGNS
from ui.scenes.derivative.steps import step_name
from ui.scenes.figures.equations import factor_latex, parameter_names, term_names
from ui.scenes.setup import Setup
from ui.settings import derivative as settings
from ui.settings.derivative import Subject
from ui.translation import tr, tr_markdown

from . import places
from .formula import choose_function, show_understood
from .secant_working import show_algebra, show_rounding


def _bar(subject: Subject) -> tuple[Any, Setup, Function, places.Slips]:
    """The row of controls, with those for the function already in it."""
    (setup, slips), bar = places.usable_setup(subject), controls.bar()
    f = views.function_of(setup, subject)
    with bar:
        choose_function(subject)
        show_understood(f, slips.get(subject.formula.id))
    return bar, setup, f, slips


def secant_view() -> Scene:
    subject = settings.SECANT
    bar, setup, f, slips = _bar(subject)
    with bar:
        sides = {"left": tr("Left"), "right": tr("Right"), "both": tr("Both")}
        side = controls.segments(settings.SIDE, tr("Secant from the"), sides)
        plays = {"shrink": tr("Shrinks h"), "sweep": tr("Sweeps {x}", x=f.variables[0])}
        controls.segments(settings.PLAY, tr("The play button"), plays)

    def handle(event: Event) -> None:
        if event.name == "h":
            session.put(settings.SWEEP_STEP, event.x)
        else:
            places.drag(subject, subject.x, event.x)

    scene, point = current_scene(setup), views.point_of(setup, subject.x)
    player.show(scene, "derivative", handle)
    show_algebra(f)
    show_rounding(f, point.number.value, point.name, SIGNS[side][-1])
    places.place_controls(setup, subject, f, slips)
    return scene


def steps_view() -> Scene:
    subject = views.stepped_subject(current_setup())
    bar, setup, f, slips = _bar(subject)
    with bar:
        directions = {"predict": tr("Predict the curve"), "downhill": tr("Walk downhill")}
        downhill = controls.segments(settings.DIRECTION, tr("Use the slope to"), directions) == "downhill"
    scene, shown, t = current_scene(setup), views.shown_span(setup, subject), step_name(f)

    def handle(event: Event) -> None:
        if event.type == "dial":
            session.put(subject.step, event.x)
        elif event.type in ("drag", "click"):
            stops = round_grid(*shown, 120)
            places.drag(subject, subject.x, float(stops[np.abs(stops - event.x).argmin()]))

    if downhill:
        words = tr(
            "The slope points uphill, so a step with a minus sign goes down. This is gradient descent, and "
            "{t} is its learning rate: too small and it crawls, too large and it overshoots.",
            t=t,
        )
    else:
        words = tr(
            "Each step trusts one slope for a whole {t}, while the true slope keeps changing. "
            "A large {t} drifts off the curve; a small {t} stays close, but takes many steps.",
            t=t,
        )
    player.show(scene, "derivative", handle)
    st.container(key="hint").markdown(words)
    (name, x), size = map(name_latex, (f.name, *f.variables)), t.replace("Δ", r"\Delta ")
    if downhill:
        st.latex(rf"{x} \leftarrow {x} - {size} \cdot {name}'({x})")
    else:
        st.latex(rf"{name}({x} + {size}) \approx {name}({x}) + {name}'({x}) \cdot {size}")
    places.place_controls(setup, subject, f, slips)
    return scene


def partial_view() -> Scene:
    subject = settings.PARTIAL
    _, setup, f, slips = _bar(subject)
    shown, dials = current_scene(setup), {"x": subject.x, "y": subject.other}
    player.show(shown, "derivative", lambda event: places.drag(subject, dials[event.name], event.x))
    st.container(key="hint").markdown(
        tr(
            "Hold one variable still and the surface becomes a curve, whose slope is a partial derivative. "
            "Together the two slopes make the gradient. It points straight uphill, so we step against it."
        )
    )
    if verdict := views.flat_point_of(setup)[1]:
        st.caption(tr_markdown(verdict))
    places.place_controls(setup, subject, f, slips)
    return shown


def loss_view() -> Scene:
    with controls.bar():
        picker()
        setup = current_setup()
        dataset, regression = setup.dataset, setup.regression
        names = parameter_names(regression.fit)
        terms = term_names(dataset, regression.fit)
        labels = {
            index: tr("{name}, which multiplies {term}", name=name, term=term)
            if term
            else tr("{name}, the intercept", name=name)
            for index, (name, term) in enumerate(zip(names, terms, strict=True))
        }
        index = controls.select(settings.COEFFICIENT, tr("Coefficient"), labels, width=210)
        conventions = {
            name: f"{tr(LOSSES[name].name)}  {LOSSES[name].formula}" for name in settings.LOSS.options
        }
        loss = controls.select(settings.LOSS, tr("Loss"), conventions, width=310)
        problem = tensorflow_problem()
        reason = tr_markdown(problem) if problem else None
        if controls.toggle(settings.TAPE, tr("Check with TensorFlow"), disabled=bool(reason), help=reason):
            tensorflow_works(settings.TAPE)
    shown, place_of = current_scene(), views.loss_of(setup).place_of
    player.show(shown, "derivative", lambda event: session.put(settings.PLACE, place_of(event.x)))
    st.container(key="hint").markdown(
        tr(
            "The loss is just another curve, so it has a slope, and a step against that slope gives a better "
            "fit. Any other coefficients stay at their best values."
        )
    )
    factor = factor_latex(LOSSES[loss])
    st.latex(
        rf"\frac{{\partial L}}{{\partial {names[index]}}} = {factor} \sum (\hat y - y) \, {terms[index]}"
    )
    return shown


VIEWS = {"secant": secant_view, "steps": steps_view, "partial": partial_view, "loss": loss_view}
