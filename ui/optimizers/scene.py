"""Puts a race's panels, sliders, scoreboard and explanation into a scene."""

import numpy as np

from core import Landscape, Message, Objective
from core.common.arrays import Array
from core.common.formatting import format_number
from ui.data import current_data
from ui.figures.data import DataView
from ui.figures.landscape_map import LandscapeMap
from ui.figures.loss_map import LossMap
from ui.figures.rates import rate_dial, rates_around
from ui.figures.runs import room_for_start
from ui.figures.surface_map import SurfaceMap
from ui.player import Dial, Html, Scene, Varying, html, join, notice, slow_start, thin
from ui.previews import Previews, preview_rates
from ui.session import remember
from ui.translation import tr

from . import panels
from .arithmetic import rule_in_numbers
from .close_up import close_up_panel
from .race import Race, safe_rates, without_rates
from .scoreboard import runner_button, scoreboard
from .settings import CONDITION, EXPLAINED, FAIRNESS, LANDSCAPE, SOLID, TRAINING
from .terrain import coordinate_names

CONDITIONS = [1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 300, 500, 1000, 3000, 10_000]
# With more runners than this, the rate slider moves without a preview.
MOST_PREVIEWED = 4
# Numbers in all the runners' moving curves together.
MOST_CURVE_POINTS = 100_000


def map_of(race: Race) -> SurfaceMap:
    surface, start = race.surface, race.runs[0].points[0]
    if isinstance(surface, Landscape):
        title = surface.signature if LANDSCAPE.get() == "typed" else f"f = {surface.formula}"
        return LandscapeMap(surface, title, start, SOLID.get())
    return LossMap(surface, coordinate_names(surface), start, TRAINING.pair.get(), SOLID.get(), close=True)


def explained_runner(count: int) -> int | None:
    index = EXPLAINED.get()
    return index if index is not None and index < count else None


def build_scene(race: Race, surface_map: SurfaceMap, story: str) -> Scene:
    surface, explained = race.surface, explained_runner(len(race.runs))
    view, frames = None, 501
    # The magnified arrows take the place of the data.
    if isinstance(surface, Objective) and explained is None:
        dataset = current_data()
        view = DataView(dataset, surface.regression.fit.degree, include_y=room_for_start(dataset))
        curve_points = len(race.runs) * len(view.grid if view.has_curve else view.rows)
        frames = int(np.clip(MOST_CURVE_POINTS // curve_points, 121, frames))
    steps = thin(race.plan.steps + 1, frames)

    dials = [_condition_dial()] if LANDSCAPE.get() == "bowl" else []
    previews: list[Previews | None] = [None] * len(race.runs)
    if FAIRNESS.get() == "same":
        rates = _shared_rates(race)
        dials.append(rate_dial(rates, race.runs[0].learning_rate, None))
        # Preview marks answer to every previewing dial, so they would mislead beside the bowl's.
        if len(race.runs) <= MOST_PREVIEWED and len(dials) == 1:
            previews = _previews(race, rates)

    lanes = panels.lanes(race, steps, previews, explained)
    shown = [
        panels.map_panel(lanes, surface_map, 1.15 if view or explained is not None else 1.45),
        panels.distance_panel(race, lanes),
    ]
    if view and isinstance(surface, Objective):
        shown.append(panels.data_panel(surface, lanes, view, steps))
    details = scoreboard(race, steps, beside=view is None and explained is None)
    if explained is not None:
        shown.append(close_up_panel(lanes[-1], race.names[explained], surface_map, surface))
        details = join([_explanation(race, lanes[-1], surface_map), details])
    return Scene(
        shown,
        frames=len(steps),
        seconds=slow_start(len(steps)),
        dials=dials,
        counter=html(Message("step {step} of {last}"), step=Varying(steps.astype(str)), last=race.plan.steps),
        outcome=_caveat(race),
        details=details,
        story=story,
    )


def _condition_dial() -> Dial:
    stops = np.union1d(CONDITIONS, [CONDITION.get()])
    start, labels = int(np.searchsorted(stops, CONDITION.get())), [format_number(stop) for stop in stops]
    return Dial("condition", stops, start, tr("Condition number"), labels)


def _shared_rates(race: Race) -> Array:
    safe = safe_rates(race.surface, race.runners, race.plan)
    around = np.union1d(rates_around(min(safe), None), rates_around(max(safe), None))
    wanted = around[(around >= min(safe) / 10) & (around <= max(safe) * 30)]
    return np.union1d(wanted, [race.runs[0].learning_rate])


def _previews(race: Race, rates: Array) -> list[Previews | None]:
    rules = without_rates(race.runners)
    return remember(
        "optimizers previews",
        (race.surface, rules, vars(race.plan), rates.tolist()),
        lambda: [preview_rates(race.surface, rule, rates, race.plan) for rule in rules],
    )


def _explanation(race: Race, lane: panels.Lane, surface_map: SurfaceMap) -> Html:
    buttons = (runner_button(index, name, index == lane.index) for index, name in enumerate(race.names))
    axes = surface_map.axes
    title = html(
        Message("From step {now} to step {next}"),
        now=Varying(lane.rows.astype(str)),
        next=Varying((lane.rows + 1).astype(str)),
    )
    others = (
        [tr("The other parameters are updated in the same way.")] if race.surface.size > len(axes) else []
    )
    return html(
        '<div class="dl-why"><b>{title}</b>{buttons}</div>{rule}{others}',
        title=title,
        buttons=join(buttons),
        rule=rule_in_numbers(lane.run, lane.rows, axes, surface_map.names),
        others=join(others, "p"),
    )


def _caveat(race: Race) -> Html:
    if race.untuned:
        return notice("mixed", tr("{reason} Each runs at a safe rate instead.", reason=race.untuned))
    edges = [name for name, found in zip(race.names, race.sweeps or [], strict=False) if found.at_edge]
    if not edges:
        return Html()
    words = tr(
        "The best rate for {names} lies at the edge of those tried, so a better one may lie beyond.",
        names=", ".join(edges),
    )
    return notice("mixed", words)
