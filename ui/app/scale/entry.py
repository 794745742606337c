"""This visitor's race, and the one queue that all visitors share."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from core.contenders import Standings, Trial

from .heats import Rules
from .limits import check_size
from .process import run_in_process
from .queueing import Job, Queue

QUEUE = Queue()

WARM_UP_POINTS = 10_000
WARM_UP_BUDGET = 0.2


@dataclass(frozen=True)
class Entry:
    standings: Standings
    job: Job

    @property
    def ahead(self) -> int:
        return QUEUE.ahead_of(self.job)

    @property
    def is_running(self) -> bool:
        return not self.job.ended.is_set()


def current_entry() -> Entry | None:
    entry: Entry | None = st.session_state.get("scale entry")
    return entry


def start(trial: Trial) -> None:
    """A visitor holds one place in the queue at most."""
    if (entry := current_entry()) and entry.is_running:
        return
    check_size(trial.n)
    standings = Standings(trial)
    st.session_state["scale entry"] = Entry(
        standings, QUEUE.submit(partial(run_in_process, standings, Rules()))
    )


def warm_up(trial: Trial) -> Standings:
    """Something measured to look at before any race. It is too small to need the queue, or TensorFlow."""
    return _warm_up(min(trial.n, WARM_UP_POINTS), trial.loss, trial.batch_size, id(Standings))


# A class that opens the page together shares one warm-up. It holds nothing of any visitor's.
# The cache outlives a reload of the code, and `edition` keeps the old classes' results from the new.
@st.cache_resource(ttl=600, max_entries=20, show_spinner=False)
def _warm_up(n: int, loss: str, batch_size: int, edition: int) -> Standings:
    standings = Standings(Trial(n, loss, batch_size))
    run_in_process(standings, Rules(WARM_UP_BUDGET, tensorflow=False))
    return standings
