"""The folds under the race: the rules' source, and how forgiving each runner is."""

import inspect
from typing import Any

import streamlit as st

from core import OPTIMIZERS
from ui.app import controls, player, session
from ui.player import Event
from ui.scenes.runs.forgiveness import forgiveness_scene
from ui.scenes.runs.optimizers import explained_runner
from ui.scenes.runs.race import Race
from ui.settings.optimizers import SHARED_RATE
from ui.translation import tr, tr_markdown

from .controls import share_rate


def show_working(race: Race) -> None:
    controls.folded(tr("The code that ran"), "source", _source, race)
    controls.folded(tr("How forgiving is each one? Result against rate"), "forgiving", _forgiveness, race)


def _source(race: Race) -> None:
    explained = explained_runner(race.setup)
    runs = race.runs if explained is None else [race.runs[explained]]
    functions: list[Any] = list(dict.fromkeys(OPTIMIZERS[run.runner.optimizer].rule for run in runs))
    # Rules share helpers, which are shown once.
    for function in functions:
        called = map(function.__globals__.get, function.__code__.co_names)
        functions += [each for each in called if inspect.isfunction(each) and each not in functions]
    sources = ("def " + f"\n{inspect.getsource(function)}".partition("\ndef ")[2] for function in functions)
    st.code("\n\n".join(sources), language="python")
    st.caption(tr_markdown("Computed on: {device}", device=race.runs[0].device))


def _forgiveness(race: Race) -> None:
    if reason := race.tuning.obstacle:
        st.info(tr_markdown(reason))
        return
    st.markdown(
        tr(
            "A wide dip means that a rough guess at the rate will do. A line ends where its runner blows up, "
            "or no longer arrives. Click to race them all at one rate."
        )
    )
    player.show(forgiveness_scene(race), "forgiveness", _race_at)


def _race_at(click: Event) -> None:
    session.put(SHARED_RATE, float(f"{click.x:.2g}"))
    share_rate()
