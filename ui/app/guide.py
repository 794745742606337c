"""Leads through the stops: a question, then the animation, then what happened."""

from html import escape

import streamlit as st

from ui import settings
from ui.app import navigation, player, session
from ui.experiment import page_defaults
from ui.lessons.stops import STOPS, Stop
from ui.settings.app import ANSWERED, STOP
from ui.translation import tr

ORDER = list(STOPS)


def current_stop() -> Stop | None:
    return STOPS.get(session.get(STOP))


def open_stop(id: str, answered: bool = False) -> None:
    """For a callback. The visitor's choice of backend stays."""
    stop = STOPS[id]
    fresh = {name: value for name, value in page_defaults(stop.page).items() if not name.startswith("app.")}
    # An uploaded table waits under "own", still read as it was, for when the lesson is over.
    del fresh["data.reading"]
    session.apply_preset(fresh | stop.settings | {STOP.id: id, ANSWERED.id: answered})
    player.cue(-1 if answered else 0)
    st.session_state["destination"] = stop.page


def end_if_left() -> None:
    stop = current_stop()
    if stop and stop.page != navigation.current_page():
        _end()


def heading() -> str:
    stop = current_stop()
    return f"{ORDER.index(session.get(STOP)) + 1}/{len(ORDER)} · {tr(stop.title)}" if stop else ""


def show() -> None:
    stop = current_stop()
    if stop is None:
        return
    is_over = session.get(ANSWERED) and session.get(STOP) == ORDER[-1]
    prompt = escape(tr("Predict:"))
    with st.container(horizontal=True, vertical_alignment="center", key="lesson"):
        st.html(
            f'<div class="dl-lesson-text{" dl-answered" * session.get(ANSWERED)}" aria-live="polite">'
            f'<p class="dl-question"><b>{prompt}</b> {escape(tr(stop.question))}</p>'
            f'<p class="dl-answer">{escape(tr(stop.answer))}</p></div>'
        )
        st.button(tr("Explore"), on_click=_end, type="tertiary", key="lesson-leave")
        st.button(tr("Back"), on_click=_back, key="lesson-back")
        label = tr("Practise") if is_over else tr("Next") if session.get(ANSWERED) else tr("Watch")
        st.button(label, on_click=_next, type="primary", key="lesson-next")


def _next() -> None:
    if current_stop() is None:
        return
    if not session.get(ANSWERED):
        session.put(ANSWERED, True)
        player.cue(0, play=True)
    else:
        _turn(+1, "practice")


def _back() -> None:
    if current_stop() is None:
        return
    if session.get(ANSWERED):
        open_stop(session.get(STOP))
    else:
        _turn(-1, "start")


def _turn(step: int, page_beyond: str) -> None:
    place = ORDER.index(session.get(STOP)) + step
    if 0 <= place < len(ORDER):
        open_stop(ORDER[place], answered=step < 0)
    else:
        _end()
        st.session_state["destination"] = page_beyond


def _end() -> None:
    session.apply(settings.defaults("lesson"))
