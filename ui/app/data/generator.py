"""The controls for made-up data."""

import streamlit as st

from core import InputError
from ui.app import controls, session
from ui.settings.data import COEFFICIENTS, COUNT, EDITS, GENERATOR, HIGH, LOW, NOISE, OUTLIERS, SEED
from ui.translation import tr

from .choice import unedited_data


def generator_controls() -> None:
    before = {setting.id: session.get(setting) for setting in [*GENERATOR, EDITS]}

    def then() -> None:
        """Settings that contradict each other are refused, and the earlier points stay."""
        try:
            unedited_data()
        except InputError:
            session.apply(before)
            raise

    for column, setting, label in zip(st.columns(4), COEFFICIENTS, ["1", "x", "x²", "x³"], strict=True):
        with column:
            controls.number(setting, tr("Coefficient of {term}", term=label), then, step=0.1)
    left, middle, right = st.columns(3)
    with left:
        controls.integer(COUNT, tr("Points"), then)
        controls.number(LOW, tr("x from"), then, step=1.0)
    with middle:
        controls.number(NOISE, tr("Noise"), then, step=0.5)
        controls.number(HIGH, tr("x to"), then, step=1.0)
    with right:
        controls.integer(OUTLIERS, tr("Outliers"), then)
        controls.integer(SEED, tr("Seed"), then)
