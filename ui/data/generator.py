"""Made-up data with the visitor's own settings."""

from typing import Any

import streamlit as st

from core import InputError
from core.fitting import samples
from ui import controls, settings
from ui.settings import Integer, Real, Setting
from ui.translation import tr

from .dataset import Dataset
from .edits import EDITS

COUNT = Integer("data.count", 30, 2, 1_000_000)
COEFFICIENTS = [
    Real(f"data.coefficient{power}", default, -1e6, 1e6)
    for power, default in enumerate([3.0, 0.5, 0.0, 0.0])
]
NOISE = Real("data.noise", 1.5, 0, 1e6)
OUTLIERS = Integer("data.outliers", 0, 0, 1000)
LOW = Real("data.low", -10.0, -1e10, 1e10)
HIGH = Real("data.high", 10.0, -1e10, 1e10)
SEED = Integer("data.seed", 0, 0, 2**32 - 1)

SETTINGS: list[Setting[Any]] = [COUNT, *COEFFICIENTS, NOISE, OUTLIERS, LOW, HIGH, SEED]


def generated() -> Dataset:
    coefficients = [setting.get() for setting in COEFFICIENTS]
    x_range = (LOW.get(), HIGH.get())
    return Dataset(
        *samples.generate(COUNT.get(), coefficients, NOISE.get(), OUTLIERS.get(), x_range, SEED.get())
    )


def generator_controls() -> None:
    before = {setting.id: setting.get() for setting in [*SETTINGS, EDITS]}

    def then() -> None:
        """Settings that contradict each other are refused, and the earlier points stay."""
        try:
            generated()
        except InputError:
            settings.apply(before)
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
