"""What the pointer does on the residuals page, and how it is undone."""

import math

from core import InputError
from ui.data.choice import regression_on, unedited_data
from ui.data.edits import EDITS, MOST_EDITS, Edit, edited
from ui.figures.basics import Span
from ui.player import Event
from ui.session import remember

from .guess import Guess
from .settings import HANDLES

MOST_UNDOS = 100


def handle(event: Event, guess: Guess) -> None:
    if event.name == "handles":
        if event.type == "drag" and event.index != guess.fixed_handle:
            shares = list(HANDLES.get())
            shares[event.index] = guess.share_of(event.y)
            _change(shares, EDITS.get(), event.first)
        return

    view, edits = guess.view, EDITS.get()
    point = [_to_the_pixel(event.x, view.x_span), _to_the_pixel(event.y, view.y_span)]
    if event.type == "click":
        _edit([*edits, ["add", *point]])
    elif event.type == "remove":
        _edit([*edits, ["remove", int(view.rows[event.index])]])
    else:
        move: Edit = ["move", int(view.rows[event.index]), *point]
        continues = bool(edits) and edits[-1][:2] == move[:2]
        _edit([*(edits[:-1] if continues else edits), move], event.first)


def can_undo() -> bool:
    return bool(_history())


def undo() -> None:
    if can_undo():
        shares, edits = _history().pop()
        HANDLES.set(shares)
        EDITS.set(edits)


def start_over() -> None:
    _change(HANDLES.default, [], undoable=True)


def _edit(edits: list[Edit], undoable: bool = True) -> None:
    if len(edits) > MOST_EDITS:
        raise InputError("Points can be edited {most} times at most. Undo, or start over.", most=MOST_EDITS)
    # An edit that leaves no unique fit is refused here, while the points are still on screen.
    regression_on(edited(unedited_data(), edits))
    _change(HANDLES.get(), edits, undoable)


def _change(shares: list[float], edits: list[Edit], undoable: bool) -> None:
    if undoable:
        history = _history()
        history.append((HANDLES.get(), EDITS.get()))
        del history[:-MOST_UNDOS]
    HANDLES.set(shares)
    EDITS.set(edits)


def _history() -> list[tuple[list[float], list[Edit]]]:
    """Edits name rows, so they mean nothing once other data is chosen."""
    return remember("undo", unedited_data(), list)


def _to_the_pixel(value: float, limits: Span) -> float:
    """Drops the digits that a hand cannot mean, so that the table of rows stays readable."""
    return round(value, 3 - math.floor(math.log10(limits[1] - limits[0]) + 0.3))
