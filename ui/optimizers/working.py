"""The folds under the race: the rules' source, and how forgiving each runner is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

from core import OPTIMIZERS, Sweep
from core.common.arrays import Array
from ui import controls, player, theme
from ui.figures.basics import Trace, axis, dots_trace, figure, line_trace, span
from ui.player import Event, Panel, Scene
from ui.translation import tr, tr_markdown

from .controls import share_rate
from .race import Race, sweep_rates, why_untunable
from .scene import explained_runner
from .scoreboard import runner_key
from .settings import SHARED_RATE


def show_working(race: Race) -> None:
    if (fold := controls.fold(tr("The code that ran"), "source")).open:
        with fold:
            _source(race)
    if (fold := controls.fold(tr("How forgiving is each one? Result against rate"), "forgiving")).open:
        with fold:
            _forgiveness(race)


def _source(race: Race) -> None:
    explained = explained_runner(len(race.runners))
    runners = race.runners if explained is None else [race.runners[explained]]
    # Rules share helpers, which are shown once.
    functions = dict.fromkeys(
        function.strip()
        for runner in runners
        for function in OPTIMIZERS[runner.optimizer].source.split("\n\n\n")
    )
    st.code("\n\n\n".join(functions), language="python")
    st.caption(tr_markdown("From core/optimizers.py. Computed on: {device}", device=race.runs[0].device))


def _forgiveness(race: Race) -> None:
    if reason := why_untunable(race.surface, race.plan, len(race.runners)):
        st.info(tr_markdown(reason))
        return
    st.markdown(
        tr(
            "A wide dip means that a rough guess at the rate will do. A line ends where its runner blows up, "
            "or no longer arrives. Click to race them all at one rate."
        )
    )
    sweeps = sweep_rates(race.surface, race.runners, race.plan)
    player.show(forgiveness_scene(race, sweeps), "forgiveness", _race_at)


def forgiveness_scene(race: Race, sweeps: Sequence[Sweep]) -> Scene:
    rates = np.concatenate([found.rates for found in sweeps])
    across = axis(tr("learning rate"), (rates.min() / 1.3, rates.max() * 1.3), log=True)

    def panel(title: str, results: Sequence[Array], up: dict[str, object], guides: list[Trace]) -> Panel:
        traces = list(guides)
        for index, (found, result) in enumerate(zip(sweeps, results, strict=True)):
            style, shown = theme.series(index), np.where(np.isfinite(result), result, np.nan)
            traces.append(line_trace(found.rates, shown, style))
            traces.append(dots_trace(found.rates, shown, replace(style, size=4)))
            traces.append(dots_trace(found.best_rate, shown[found.best], style))
        return Panel(title, figure(traces, across, up), click="rate")

    floor, top = race.tolerance / 1000, 100 * max(float(race.runs[0].excess[0]), race.tolerance)
    limit = line_trace(
        span(rates, pad=0), [race.tolerance] * 2, replace(theme.BEST, width=1.5), tr("tolerance")
    )
    left = [np.maximum(found.excess, floor) for found in sweeps]
    steps_axis = axis("", span([0, race.plan.steps], pad=0.04))
    panels = [
        panel(tr("Loss left above the minimum"), left, axis("", (floor / 3, top), log=True), [limit]),
        panel(tr("Steps to arrive"), [found.steps for found in sweeps], steps_axis, []),
    ]
    keys = [player.join([runner_key(index), name]) for index, name in enumerate(race.names)]
    return Scene(
        panels, details=player.html('<div class="dl-why">{keys}</div>', keys=player.join(keys, "span"))
    )


def _race_at(click: Event) -> None:
    SHARED_RATE.set(float(f"{click.x:.2g}"))
    share_rate()
