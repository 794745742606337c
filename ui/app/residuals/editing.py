"""What the pointer does on the residuals page, and how it is undone."""

import math

from core import InputError
from ui.app import session
from ui.app.data import own
from ui.app.data.choice import current_setup, source
from ui.player import Event
from ui.scenes.figures.basics import Span
from ui.scenes.guess import Guess, drawn_rows, points_id
from ui.settings.data import EDITS, MOST_EDITS, Edit
from ui.settings.residuals import HANDLES, HISTORY

MOST_UNDOS = 100


def handle(event: Event, guess: Guess) -> None:
    if event.name == "handles":
        if event.type == "drag" and event.index != guess.fixed_handle:
            shares = list(session.get(HANDLES))
            shares[event.index] = guess.share_of(event.y)
            _change(shares, session.get(EDITS), event.first)
        return

    view, edits = guess.view, session.get(EDITS)
    point = [_to_the_pixel(event.x, view.x_span), _to_the_pixel(event.y, view.y_span)]
    if event.type == "click":
        _edit([*edits, ["add", *point]])
        return
    setup = current_setup()
    rows = drawn_rows(setup)
    if event.name != points_id(setup) or event.index >= len(rows):
        return
    if event.type == "remove":
        _edit([*edits, ["remove", int(rows[event.index])]])
    else:
        move: Edit = ["move", int(rows[event.index]), *point]
        continues = bool(edits) and edits[-1][:2] == move[:2]
        _edit([*(edits[:-1] if continues else edits), move], event.first)


def can_undo() -> bool:
    return bool(session.get(HISTORY))


def undo() -> None:
    if can_undo():
        *earlier, (shares, edits) = session.get(HISTORY)
        session.apply({HANDLES.id: shares, EDITS.id: edits, HISTORY.id: tuple(earlier)})


def start_over() -> None:
    _change(HANDLES.default, [], undoable=True)
    if source() == "own" and (attempt := own.in_use()) and attempt.reading.get("placed"):
        own.take_back("placed")


def _edit(edits: list[Edit], undoable: bool = True) -> None:
    if len(edits) > MOST_EDITS:
        raise InputError("Points can be edited {most} times at most. Undo, or start over.", most=MOST_EDITS)
    # An edit that leaves no unique fit is refused here, while the points are still on screen.
    _ = current_setup().but({EDITS.id: edits}).regression
    _change(session.get(HANDLES), edits, undoable)


def _change(shares: list[float], edits: list[Edit], undoable: bool) -> None:
    history = session.get(HISTORY)
    if undoable:
        history = (*history, (session.get(HANDLES), session.get(EDITS)))[-MOST_UNDOS:]
    session.apply({HANDLES.id: shares, EDITS.id: edits, HISTORY.id: history})


def _to_the_pixel(value: float, limits: Span) -> float:
    """Drops the digits that a hand cannot mean, so that the table of rows stays readable."""
    return round(value, 3 - math.floor(math.log10(limits[1] - limits[0]) + 0.3))
