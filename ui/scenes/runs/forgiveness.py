"""How forgiving each runner is: its result against the rate."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ... import theme
from ...engine import Array
from ...player import Panel, Scene, html, join
from ...translation import tr
from ..figures.basics import Trace, axis, dots_trace, figure, line_trace, span
from .race import Race
from .scoreboard import runner_key


def forgiveness_scene(race: Race) -> Scene:
    sweeps = race.tuning.sweeps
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
    keys = [join([runner_key(index), name]) for index, name in enumerate(race.names)]
    return Scene(panels, details=html('<div class="dl-why">{keys}</div>', keys=join(keys, "span")))
