"""The optimizers page's controls, and what its player's events do."""

from contextlib import suppress
from functools import partial

import streamlit as st

from core import LANDSCAPES, OPTIMIZERS, InputError, Landscape, Message, Objective
from core.descent.tuning import RATES_TRIED
from ui.app import controls, session
from ui.app.data.choice import current_setup
from ui.app.examples import Examples
from ui.app.rate_changes import changed_rates
from ui.app.training import TrainingControls
from ui.lessons.races import RACES
from ui.player import Event
from ui.scenes.figures.equations import parameter_names
from ui.scenes.figures.surface_map import SurfaceMap
from ui.scenes.runs.optimizers import explained_runner
from ui.scenes.runs.race import Race, runner_names
from ui.scenes.runs.terrain import terrain_of, typed_function
from ui.settings import optimizers as settings
from ui.settings.kinds import defaults
from ui.settings.optimizers import EXPLAINED, FAIRNESS, FARTHEST, RUNNERS, SHARED_RATE, TRAINING, WINDOW
from ui.translation import tr, tr_markdown

SHARED = TrainingControls(TRAINING)
EXAMPLES = Examples("optimizers", RACES, views=[TRAINING.in_3d, EXPLAINED])

_FAIRNESS = {
    "same": Message(
        "One rate means something different to each rule, so it favours some. Is this race fair?"
    ),
    "best": Message(
        "Each runs at the best of {count} rates. Click the map to choose the start, or a name to see why it "
        "moves.",
        count=RATES_TRIED,
    ),
    "own": Message("Each runs at the rate set under Runners, or at a safe one where none is set."),
}


def main_controls() -> None:
    EXAMPLES.control(width=205)
    landscapes = {id: tr(landscape.name) for id, landscape in LANDSCAPES.items()}
    choices = {"data": tr("The loss on the data"), **landscapes, "typed": tr("Your own f(x, y)")}
    controls.select(settings.LANDSCAPE, tr("Landscape"), choices, width=205)
    rates = {"same": tr("Same rate"), "best": tr("Each at its best"), "own": tr("Own rates")}
    controls.segments(FAIRNESS, tr("Learning rates"), rates)
    names = dict(enumerate(runner_names([entry["optimizer"] for entry in session.get(RUNNERS)])))
    bound = controls.bound(EXPLAINED.id, explained_runner(current_setup()), session.setter(EXPLAINED))
    controls.menu(
        tr("Why it moves"), names, index=None, placeholder=tr("Choose a runner"), width=170, **bound
    )
    controls.toggle(TRAINING.in_3d, "3D")


def _typed_names() -> tuple[str, list[str]]:
    """The typed function's signature and variables. The page itself says why a formula cannot be used."""
    with suppress(InputError):
        if isinstance(terrain := terrain_of(current_setup()), Landscape):
            return terrain.signature, terrain.variables
    return "f(x, y)", ["x", "y"]


def formula_control() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="typed-landscape"):
        st.markdown(f"{_typed_names()[0]} =", width="content")
        formula = settings.FORMULA
        binding = controls.bound(formula.id, session.get(formula), session.setter(formula), in_view=True)
        st.text_input("f(x, y)", label_visibility="collapsed", width=420, **binding)
        st.markdown(f"${typed_function(current_setup()).latex}$")


def explanation(race: Race) -> None:
    """One line above the figures."""
    explained = explained_runner(race.setup)
    if changed := _changed_rates(race):
        words = changed
    elif example := EXAMPLES.current():
        words = EXAMPLES.by_id[example].watch
    elif explained is not None:
        words = OPTIMIZERS[race.runs[explained].runner.optimizer].explanation
    elif race.untuned:
        words = Message("Click the map to choose the start, or a name to see why it moves.")
    else:
        words = _FAIRNESS[session.get(FAIRNESS)]
    with st.container(key="explanation"):
        st.markdown(tr_markdown(words))


def _changed_rates(race: Race) -> Message | None:
    """Best rates are expected to change, and the scoreboard shows them."""
    views = {TRAINING.in_3d.id, EXPLAINED.id}
    chosen = defaults("optimizers", "data", "model", "edits").keys() - views
    rates: dict[str, float] = {}
    safe: list[str] = []
    if session.get(FAIRNESS) == "same":
        rates, safe = {"": race.runs[0].learning_rate}, [""] if session.get(SHARED_RATE) is None else []
    elif session.get(FAIRNESS) == "own":
        rates = {name: run.learning_rate for name, run in zip(race.names, race.runs, strict=True)}
        entries = zip(rates, session.get(RUNNERS), strict=True)
        safe = [name for name, entry in entries if "learning_rate" not in entry]
    return changed_rates("optimizers", session.current(chosen), rates, safe)


def more_controls() -> None:
    """These need no race, so they stay usable when one is refused."""
    if session.get(settings.LANDSCAPE) == "data":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            SHARED.loss_control()
            SHARED.standardize_control()
        SHARED.more_controls()
        SHARED.model_controls()
    else:
        controls.integer(TRAINING.steps, tr("Steps"), step=50)
    left, right = st.columns(2)
    with left:
        controls.optional_number(settings.TOLERANCE, tr("Tolerance"), placeholder=tr("automatic"), step=0.001)
    with right:
        controls.optional_number(
            SHARED_RATE, tr("The same rate, exactly"), share_rate, placeholder=tr("a safe one"), step=0.001
        )
    if session.get(settings.LANDSCAPE) == "typed":
        _window_controls()
    # The page itself says why there is no terrain.
    with suppress(InputError):
        terrain = terrain_of(current_setup())
        names = (
            parameter_names(terrain.regression.fit) if isinstance(terrain, Objective) else terrain.variables
        )
        SHARED.start_controls(names, terrain.start.tolist())


def _window_controls() -> None:
    def move(index: int, value: float) -> None:
        edges = [value if place == index else edge for place, edge in enumerate(session.get(WINDOW))]
        if not WINDOW.accepts(edges):
            raise InputError("The window must run from a lower number to a higher one.")
        session.put(WINDOW, edges)

    labels = [
        label
        for name in _typed_names()[1]
        for label in (tr("{name} from", name=name), tr("{name} to", name=name))
    ]
    for index, column in enumerate(st.columns(4)):
        binding = controls.bound(
            f"{WINDOW.id}{index}", float(session.get(WINDOW)[index]), partial(move, index)
        )
        column.number_input(labels[index], -FARTHEST, FARTHEST, step=1.0, format="%g", **binding)


def slice_control(surface_map: SurfaceMap) -> None:
    if len(surface_map.names) > 2:
        SHARED.pair_control(dict(enumerate(surface_map.names)), surface_map.axes)


def share_rate() -> None:
    session.put(FAIRNESS, "same")


def handle(event: Event, surface_map: SurfaceMap) -> None:
    if event.name == "start":
        SHARED.choose_start(event, surface_map)
    elif event.name == "rate":
        session.put(SHARED_RATE, event.x)
    elif event.name == "condition":
        session.put(settings.CONDITION, event.x)
    elif event.name.startswith("explain "):
        index = int(event.name.removeprefix("explain "))
        session.put(EXPLAINED, None if index == session.get(EXPLAINED) else index)
