"""The controls that the descent page and the race both offer."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

import streamlit as st

from core import LOSSES, InputError, Landscape
from core.common.formatting import format_number
from ui.app import controls, session
from ui.app.data.choice import current_data, current_setup
from ui.player import Event
from ui.scenes.figures.surface_map import SurfaceMap
from ui.scenes.runs.terrain import automatic, standardized
from ui.settings.data import DEGREE, INTERCEPT
from ui.settings.training import Training
from ui.translation import tr

MOST_START_BOXES = 4


@dataclass(frozen=True)
class TrainingControls:
    training: Training

    def loss_control(self, then: controls.Then = None) -> None:
        names = {id: f"{loss.formula}  ·  {tr(loss.name)}" for id, loss in LOSSES.items()}
        controls.select(self.training.loss, tr("Loss"), names, then, width=300)

    def standardize_control(self) -> None:
        setting, shown = self.training.standardize, standardized(current_setup(), self.training)
        st.toggle(tr("Standardise x"), **controls.bound(setting.id, shown, session.setter(setting)))

    def more_controls(self) -> None:
        """Steps, batches and the loss's own settings, for a fold."""
        left, middle, right = st.columns(3)
        with left:
            controls.integer(self.training.steps, tr("Steps"), step=50)
        with middle:
            batch = controls.integer(self.training.batch, tr("Batch size (0: all)"))
        with right:
            controls.integer(self.training.seed, tr("Shuffle seed"), disabled=not batch)
        loss = LOSSES[session.get(self.training.loss)]
        for name, declared in loss.settings.items():
            usual = tr("automatic")
            # The page itself says why there is no fit.
            with suppress(InputError):
                usual = format_number(automatic(current_setup(), declared))
                usual = tr("{value}, from the data", value=usual) if declared.in_units_of_y else usual
            label = f"{tr(loss.name)}: {declared.symbol}"
            controls.optional_number(self.training.of_loss[name], label, placeholder=usual, step=0.1)

    def model_controls(self) -> None:
        left, right = st.columns(2, vertical_alignment="bottom")
        with left:
            controls.integer(DEGREE, tr("Degree"), disabled=current_data().x.ndim > 1)
        with right:
            controls.toggle(INTERCEPT, tr("Intercept"))

    def start_controls(self, names: Sequence[str], default: list[float]) -> None:
        if len(names) > MOST_START_BOXES:
            return
        chosen = session.get(self.training.start)
        start = chosen if chosen and len(chosen) == len(names) else default
        for index, column in enumerate(st.columns(len(names))):

            def move(value: float, index: int = index) -> None:
                session.put(self.training.start, [*start[:index], value, *start[index + 1 :]])

            binding = controls.bound(f"{self.training.start.id}{index}", start[index], move)
            column.number_input(tr("Start {name}", name=names[index]), format="%g", step=0.1, **binding)

    def pair_control(self, names: Mapping[int, str], shown: list[int]) -> None:
        """Which two of three or more free parameters the loss surface shows."""
        labels = tr("Slice across"), tr("Slice up")
        for place, column in enumerate(st.columns(2)):

            def choose(index: int, place: int = place) -> None:
                pair = [index if i == place else shown[i] for i in (0, 1)]
                session.put(self.training.pair, shown[::-1] if index == shown[1 - place] else pair)

            binding = controls.bound(f"{self.training.pair.id}{place}", shown[place], choose)
            column.selectbox(labels[place], list(names), format_func=names.__getitem__, **binding)

    def choose_start(self, click: Event, surface_map: SurfaceMap) -> None:
        start = surface_map.start_at(click)
        if isinstance(surface_map.surface, Landscape) and not abs(surface_map.surface.value(start)) < 1e300:
            raise InputError("f has no finite value there. Choose another start.")
        session.put(self.training.start, start)
