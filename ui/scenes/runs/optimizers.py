"""Puts a race's panels, sliders, scoreboard and explanation into a scene."""

import numpy as np

from ...engine import Message, Objective, Runner, format_number
from ...player import Dial, Html, Scene, Varying, html, join, notice, thin
from ...settings import optimizers as settings
from ...settings.data import SOURCE
from ...translation import tr
from ..figures.data import DataView
from ..figures.surface_map import SurfaceMap
from ..setup import Setup
from . import panels
from .close_up import close_up_panel
from .frames import room_for_start
from .race import Race
from .rates import Previews
from .rule_table import rule_in_numbers
from .scoreboard import runner_button, scoreboard
from .terrain import terrain_of

CONDITIONS = [1, 1.5, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 300, 500, 1000, 3000, 10_000]
# With more runners than this, the rate slider moves without a preview.
MOST_PREVIEWED = 4
# Numbers in all the runners' moving curves together.
MOST_CURVE_POINTS = 100_000


def race_of(setup: Setup) -> Race:
    entered = [Runner(**entry) for entry in setup[settings.RUNNERS]]
    rates = setup[settings.FAIRNESS], setup[settings.SHARED_RATE]
    tolerance = setup[settings.TOLERANCE]
    return Race(setup, settings.TRAINING, terrain_of(setup), entered, *rates, tolerance=tolerance)


def explained_runner(setup: Setup) -> int | None:
    index = setup[settings.EXPLAINED]
    return index if index is not None and index < len(setup[settings.RUNNERS]) else None


def scene(setup: Setup) -> Scene:
    race, explained = race_of(setup), explained_runner(setup)
    surface, surface_map = race.surface, race.map
    view, frames = None, 501
    # The magnified arrows take the place of the data.
    if isinstance(surface, Objective) and explained is None:
        dataset = setup.dataset
        view = DataView(dataset, surface.regression.fit.degree, include_y=room_for_start(dataset))
        curve_points = len(race.runs) * len(view.grid if view.has_curve else view.rows)
        frames = int(np.clip(MOST_CURVE_POINTS // curve_points, 121, frames))
    steps = thin(race.plan.steps + 1, frames)

    dials = [_condition_dial(setup[settings.CONDITION])] if setup[settings.LANDSCAPE] == "bowl" else []
    previews: list[Previews | None] = [None] * len(race.runs)
    if race.fairness == "same":
        # Preview marks answer to every previewing dial, so they would mislead beside the bowl's.
        dial, previews = race.rate_slider(previewed=len(race.runs) <= MOST_PREVIEWED and not dials)
        dials.append(dial)

    lanes = panels.lanes(race, steps, previews, explained)
    shown = [
        panels.map_panel(lanes, surface_map, 1.15 if view or explained is not None else 1.45),
        panels.distance_panel(race, lanes),
    ]
    if view and isinstance(surface, Objective):
        shown.append(panels.data_panel(race, surface, lanes, view, steps))
    details = scoreboard(race, steps, beside=view is None and explained is None)
    if explained is not None:
        shown.append(close_up_panel(lanes[-1], race.names[explained], surface_map, surface))
        details = join([_explanation(race, lanes[-1], surface_map), details])
    story = f"{setup[settings.LANDSCAPE]} {setup[SOURCE]}"
    return race.scene(shown, steps, dials=dials, outcome=_caveat(race), details=details, story=story)


def _condition_dial(condition: float) -> Dial:
    stops = np.union1d(CONDITIONS, [condition])
    start, labels = int(np.searchsorted(stops, condition)), [format_number(stop) for stop in stops]
    return Dial("condition", stops, start, tr("Condition number"), labels)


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
    sweeps = race.tuning.sweeps if race.fairness == "best" else []
    edges = [name for name, found in zip(race.names, sweeps, strict=False) if found.at_edge]
    if not edges:
        return Html()
    words = tr(
        "The best rate for {names} lies at the edge of those tried, so a better one may lie beyond.",
        names=", ".join(edges),
    )
    return notice("mixed", words)
