"""The scale page's controls, its live results, and the folds under them."""

import inspect

import streamlit as st

from core import Message, tensorflow_problem
from core.common.formatting import format_number
from core.contenders import BATCH_SIZES, CONTENDERS, RACE_LOSSES, Standings, Trial
from core.contenders.trial import FEWEST_POINTS
from core.fast.backends.faults import idle_gpu
from ui.app import controls, player, session
from ui.player import Scene
from ui.scenes import scale as figures
from ui.scenes.units import rough_count
from ui.settings.scale import BATCH, LOSS, POINTS
from ui.translation import tr, tr_markdown

from .entry import Entry, current_entry, start, warm_up
from .limits import host_limit, most_points

# Seconds between looks at a running race. Each look also tells the queue that the visitor is still here.
LOOK_EVERY = 0.5


def offered_sizes(wanted: int) -> list[int]:
    """Powers of ten, the host's limit and the size that a link asked for, as far as memory allows."""
    most = max(most_points(), FEWEST_POINTS)
    sizes = {*(10**power for power in range(4, 10)), host_limit(), wanted}
    return sorted(size for size in sizes if size <= most) or [FEWEST_POINTS]


def choose_trial(running: Entry | None) -> Trial:
    busy = running is not None
    # A running race's own points count against the free memory, and must not change the choice.
    sizes = [running.standings.trial.n] if running else offered_sizes(session.get(POINTS))
    n = min(session.get(POINTS), sizes[-1])
    binding = controls.bound(POINTS.id, n if n in sizes else sizes[0], session.setter(POINTS))
    n = controls.menu(
        tr("Points"), {size: f"{size:,}" for size in sizes}, width=150, disabled=busy, **binding
    )
    losses = {id: tr(loss.name) for id, loss in RACE_LOSSES.items()}
    loss = controls.select(LOSS, tr("Loss"), losses, width=210, disabled=busy)
    batches = {size: str(size) if size else tr("All points") for size in BATCH_SIZES}
    trial = Trial(n, loss, controls.segments(BATCH, tr("Batch size"), batches, disabled=busy))
    if running:
        st.button(tr("Cancel"), icon=":material/stop:", on_click=running.job.cancel, width=150, key="cancel")
    else:
        begin = controls.guarded(lambda: start(trial))
        st.button(
            tr("Start the race"), icon=":material/play_arrow:", on_click=begin, type="primary", key="start"
        )
        if (most := most_points()) < host_limit():
            st.caption(
                tr("The free memory holds about {most} points.", most=rough_count(most)), width="content"
            )
    return trial


def show_race(trial: Trial, running: Entry | None) -> Standings:
    """The latest race if it was on this loss and batch size, and otherwise a warm-up."""
    entry = current_entry()
    if entry and (entry.standings.trial.loss, entry.standings.trial.batch_size) != (
        trial.loss,
        trial.batch_size,
    ):
        entry.job.cancel()
        entry = None

    # Outside the fragment, where a refusal would show as a traceback.
    meanwhile = entry.standings if entry and entry.standings.finishes else warm_up(trial)

    def shown() -> Standings:
        return entry.standings if entry and entry.standings.finishes else meanwhile

    @st.fragment(run_every=LOOK_EVERY if running else None)
    def live() -> None:
        if running:
            running.job.watch()
            if not running.is_running:
                st.rerun()
        standings = shown()
        with st.container(key="progress", height=44, border=False, vertical_alignment="center"):
            _progress(entry, standings)
        left, right = st.columns([1.5, 1], gap="medium")
        with left:
            is_warm_up = entry is None or standings is not entry.standings
            joins = tr(tensorflow_problem() or Message("joins when the race starts"))
            waiting = joins if is_warm_up else "…" if running else tr("not reached")
            st.html(figures.bars(standings, waiting))
            _findings(standings)
        with right:
            player.show(Scene([figures.growth(standings)]), "scale")

    live()
    return shown()


def _progress(entry: Entry | None, shown: Standings) -> None:
    if entry and entry.is_running:
        stage, ahead = entry.standings.stage, entry.ahead
        if entry.job.cancelled:
            words = tr("Stopping")
        elif ahead:
            words = tr(
                "Races take turns, so that none slows another. Ahead of yours: {count}",
                count=ahead,
            )
        else:
            words = tr_markdown(stage.words)
        st.progress(stage.share, words)
    elif entry and entry.job.problem:
        st.error(tr_markdown(entry.job.problem))
    elif entry and entry.job.cancelled:
        st.markdown(tr("The race was stopped before its end."))
    elif entry is None:
        st.markdown(tr("This is a warm-up on a few points. Start the race to see what changes with many."))
    elif shown.trial.batch_size:
        st.markdown(tr("One epoch for all, in the same {steps} batches.", steps=f"{shown.trial.steps:,}"))
    else:
        steps = shown.trial.steps
        st.markdown(tr("The same {steps} steps for all, each of them on all the points.", steps=steps))


def _findings(standings: Standings) -> None:
    if standings.trial.has_shortcut:
        st.markdown(
            tr(
                "**The shortcut** is a better method, not a faster loop. A squared loss depends on the "
                "points only through a few sums, so it reads them once, and a step then costs the same at "
                "any size."
            )
        )
    results, notes = standings.results(standings.size), []
    if any(result.estimated for result in results.values()):
        notes.append(tr("Stripes, ≈ and open dots: out of time, so extrapolated."))
    if (gap := standings.largest_difference(standings.size)) is not None:
        notes.append(tr("Largest difference in a or b between any two: {gap}.", gap=format_number(gap, 2)))
    notes.append(_device(standings))
    st.caption(" ".join(notes))


def _device(standings: Standings) -> str:
    devices = [
        result.device for result in standings.history("tensorflow") + standings.history("textbook_tensorflow")
    ]
    if not devices:
        return tr("Measured on this server's CPU.")
    if devices[0] != "CPU":
        return tr_markdown("TensorFlow ran on {device}, and the others on the CPU.", device=devices[0])
    if idle := idle_gpu():
        return tr_markdown("All ran on the CPU. {cause}", cause=idle)
    return tr(
        "All ran on the CPU: TensorFlow found no GPU. For an NVIDIA card on Linux, install "
        "`tensorflow[and-cuda]`."
    )


def show_folds(standings: Standings) -> None:
    if (fold := controls.fold(tr("The code of the three textbook loops"), "loops")).open:
        loops = {tr(entry.name): entry.loop for entry in CONTENDERS.values() if entry.loop}
        with fold:
            for tab, loop in zip(st.tabs(list(loops)), loops.values(), strict=True):
                tab.code(inspect.getsource(loop), language="python")
    controls.folded(tr("What was measured, and why the times differ"), "method", _method, standings)


def _method(standings: Standings) -> None:
    trial = standings.trial
    st.markdown(
        tr(
            "Everyone fits y = ax + b to the same made-up points, from a = b = 0, at rate {rate}, in 64-bit "
            "numbers. Plain Python spends its time interpreting each operation. Textbook NumPy and "
            "TensorFlow hand whole arrays to fast loops, but write every intermediate array to memory. Tuned "
            "NumPy and compiled TensorFlow are this app's own engine: one works in blocks that stay in the "
            "processor's cache, and the other fuses a step into one loop. On few points or small batches, "
            "the cost of each call to a library outweighs all of that.",
            rate=format_number(trial.rate),
        )
    )
    rows = []
    for id, result in standings.results(standings.size).items():
        taken = tr("{taken} of {steps}", taken=f"{len(result.path):,}", steps=f"{result.trial.steps:,}")
        line = [format_number(value, 12) for value in result.path[-1]] if len(result.path) else ["—", "—"]
        rows.append([tr(CONTENDERS[id].name), taken, result.device, *line])
    head = [tr("{n} points", n=f"{standings.size:,}"), tr("steps really taken"), tr("device"), "a", "b"]
    controls.table(head, rows)
