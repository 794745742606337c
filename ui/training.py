"""What the descent page and the race both offer: loss, batches, standardising, start and steps."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

import numpy as np
import streamlit as st

from core import LOSSES, InputError, Objective, Plan, Surface
from core.common.formatting import format_number
from core.descent.cost import work
from core.fitting.fit import median_size
from ui import controls
from ui.data import DEGREE, INTERCEPT, current_data, current_regression
from ui.session import remember
from ui.settings import Choice, Integer, OptionalNumber, Setting, is_integer, is_numbers
from ui.translation import tr

# Settings that suit one data set and model only.
FIT = ("data.", "model.")
MOST_STEPS = 5000
MOST_START_BOXES = 4
# Multiplications in one run; a few seconds' worth.
MOST_WORK = 3 * 10**9


class Training:
    def __init__(self, page: str, steps: int) -> None:
        self.page = page
        self.loss = Choice(f"{page}.loss", "mse", LOSSES)
        # None stands for the best fit's typical residual.
        self.delta = OptionalNumber(f"{page}.delta", 1e-100, 1e100).resets_with("data.").in_data_units()
        self.steps = Integer(f"{page}.steps", steps, 1, MOST_STEPS).resets_with("data.source")
        # 0 stands for all the points.
        self.batch = Integer(f"{page}.batch", 0, 0, 10**7).resets_with("data.source")
        self.seed = Integer(f"{page}.seed", 0, 0, 2**32 - 1)
        # None standardises real data and polynomials, and leaves made-up lines as they are.
        self.standardize: Setting[bool | None] = Setting(
            f"{page}.standardize", None, lambda value: value is None or isinstance(value, bool)
        )
        self.start: Setting[list[float] | None] = Setting(
            f"{page}.start", None, lambda value: value is None or is_numbers(value, 1000)
        )
        self.pair: Setting[list[int]] = Setting(
            f"{page}.pair",
            [],
            lambda pair: (
                isinstance(pair, list) and len(pair) <= 2 and all(is_integer(i, 0, 1000) for i in pair)
            ),
        )
        for setting in (self.standardize, self.start, self.pair):
            setting.resets_with(*FIT)
        self.start.in_data_units()

    def standardized(self) -> bool:
        chosen = self.standardize.get()
        return current_data().measured or current_regression().degree > 1 if chosen is None else chosen

    def objective(self, held: Mapping[int, float] | None = None) -> Objective:
        """The same object for as long as the choices stand."""
        regression, loss = current_regression(), self.loss.get()
        delta = self.delta.get() or (automatic_delta() if loss == "huber" else 1.0)
        choices = (regression, loss, delta, self.standardized(), held)
        return remember(f"{self.page} objective", choices, lambda: Objective(*choices))

    def plan(self, objective: Surface, runs: int = 1, stop_change: float | None = None) -> Plan:
        start = self.start.get()
        fits = start is not None and len(start) == objective.size
        plan = Plan(
            self.steps.get(), start if fits else None, self.batch.get() or None, self.seed.get(), stop_change
        )
        if work(objective, plan, runs) > MOST_WORK:
            raise InputError(
                "{steps} steps that each read {rows} points would keep everyone waiting. "
                "Take fewer steps, or smaller batches.",
                steps=plan.steps,
                rows=f"{objective.batch(plan.batch_size) or objective.n:,}",
            )
        return plan

    def loss_control(self, then: controls.Then = None) -> None:
        names = {id: f"{loss.formula}  ·  {tr(loss.name)}" for id, loss in LOSSES.items()}
        controls.select(self.loss, tr("Loss"), names, then, width=300)

    def standardize_control(self) -> None:
        binding = controls.bound(self.standardize.id, self.standardized(), self.standardize.set)
        st.toggle(tr("Standardise x"), **binding)

    def more_controls(self) -> None:
        """Steps, batches and δ, for a fold."""
        left, middle, right = st.columns(3)
        with left:
            controls.integer(self.steps, tr("Steps"), step=50)
        with middle:
            batch = controls.integer(self.batch, tr("Batch size (0: all)"))
        with right:
            controls.integer(self.seed, tr("Shuffle seed"), disabled=not batch)
        if self.loss.get() == "huber":
            automatic = tr("automatic")
            # The page itself says why there is no fit.
            with suppress(InputError):
                automatic = tr("{delta}, from the data", delta=format_number(automatic_delta()))
            controls.optional_number(self.delta, tr("Huber's δ"), placeholder=automatic, step=0.1)

    def model_controls(self) -> None:
        left, right = st.columns(2, vertical_alignment="bottom")
        with left:
            controls.integer(DEGREE, tr("Degree"), disabled=current_data().x.ndim > 1)
        with right:
            controls.toggle(INTERCEPT, tr("Intercept"))

    def start_controls(self, names: Sequence[str], default: list[float]) -> None:
        if len(names) > MOST_START_BOXES:
            return
        chosen = self.start.get()
        start = chosen if chosen and len(chosen) == len(names) else default
        for index, column in enumerate(st.columns(len(names))):

            def move(value: float, index: int = index) -> None:
                self.start.set([*start[:index], value, *start[index + 1 :]])

            binding = controls.bound(f"{self.start.id}{index}", start[index], move)
            column.number_input(tr("Start {name}", name=names[index]), format="%g", step=0.1, **binding)

    def pair_control(self, names: Mapping[int, str], shown: list[int]) -> None:
        """Which two of three or more free parameters the loss surface shows."""
        for column, place, label in zip(
            st.columns(2), (0, 1), (tr("Slice across"), tr("Slice up")), strict=True
        ):

            def choose(index: int, place: int = place) -> None:
                pair = (
                    shown[::-1]
                    if index == shown[1 - place]
                    else [index if i == place else shown[i] for i in (0, 1)]
                )
                self.pair.set(pair)

            binding = controls.bound(f"{self.pair.id}{place}", shown[place], choose)
            column.selectbox(label, list(names), format_func=names.__getitem__, **binding)


def automatic_delta() -> float:
    """A typical residual or, where most points lie on the curve, a small share of y's spread."""
    regression = current_regression()
    y = regression.sample[1]
    delta = regression.typical_residual or median_size(y - np.median(y)) / 20
    return float(f"{delta:.2g}") or 1.0
