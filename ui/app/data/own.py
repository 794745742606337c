"""The visitor's own table. It lives in their session alone, and is replaced only by one that can be used.

A file or a reading that fails is kept aside as `pending`, so that the visitor can put it right while every
page goes on showing the earlier data. A table that gives way to another waits on the `shelf`.
"""

import streamlit as st

from core import Message
from ui.app import controls, session
from ui.app.session import forget, remember
from ui.data.attempt import BROUGHT, Attempt, File, try_reading, without_rows
from ui.settings.data import EDITS, READING, SOURCE, X_COLUMNS, Edit
from ui.settings.reading import Reading

MOST_SHELVED = 5


def read(file: File, reading: Reading) -> Attempt:
    return try_reading(file, reading, session.memory())


def in_use() -> Attempt | None:
    """The visitor's table as the pages use it, if they have one."""
    file: File | None = st.session_state.get("own-file")
    if file is None:
        return None
    attempt = remember("own", (file, session.get(READING)), lambda: read(file, session.get(READING)))
    return attempt if attempt.dataset else None


def pending() -> Attempt | None:
    attempt: Attempt | None = st.session_state.get("own-pending")
    return attempt


def at_hand() -> Attempt | None:
    """The table that the controls work on: one that needs putting right, or else the one on show."""
    return pending() or (in_use() if session.get(SOURCE) == "own" else None)


def shelf() -> dict[str, tuple[File, Reading]]:
    """Earlier tables by id, the latest last."""
    return dict(st.session_state.get("own-shelf", {}))


def note_edits(attempt: Attempt, edits: list[Edit]) -> None:
    """Any change of source empties `EDITS`, so those of the table in use are held here as well."""
    waiting = pending()
    if (
        waiting
        and (waiting.file, waiting.sheet) == (attempt.file, attempt.sheet)
        and edits != edits_of(attempt)
    ):
        dismiss()  # it would bring the earlier points back
    st.session_state["own-edits"] = (attempt.file, attempt.reading, edits)


def edits_of(attempt: Attempt) -> list[Edit]:
    file, reading, edits = st.session_state.get("own-edits", (None, {}, []))
    return list(edits) if attempt.points and file is attempt.file and reading == attempt.reading else []


def tell_of_dropped_edits() -> None:
    """Before a change of data. Only the visitor's own table keeps its edits through one."""
    if session.get(EDITS) and session.get(SOURCE) != "own":
        controls.notify(Message("The points edited on Residuals were dropped with the earlier data."))


def whole_reading(attempt: Attempt) -> Reading:
    return attempt.reading_with(edits_of(attempt))


def dismiss() -> None:
    st.session_state.pop("own-pending", None)


def await_upload() -> None:
    """The settings were made for a table that is gone. If the next change is an upload, they stay."""
    session.reset(SOURCE)
    st.session_state["own-awaited"] = session.snapshot()


def change(options: Reading) -> None:
    """Read the table at hand in another way. None leaves an option to be worked out."""
    if (attempt := at_hand()) is None:
        return
    reading = whole_reading(attempt)
    answers = options.get("answers") or {}
    # Another answer gives a column other values, among which a placed point means nothing.
    # A code for missing values changes none of the rest.
    redone = {
        column
        for column in attempt.chosen
        for question in (attempt.table.read(column).questions if attempt.table else [])
        if question.answer not in (None, answers.get(question.key, question.answer))
        and not question.key.startswith("code:")
    }
    placed = {} if options.keys() & {"first_row", "sideways"} else reading.get("placed", {})
    placed = {row: cells for row, cells in placed.items() if not redone & set(cells or ())}
    if placed != reading.get("placed", {}):
        controls.notify(Message("Points edited on Residuals are dropped when the table is read this way."))
    load(attempt.file, reading | {"placed": placed or None} | options)


def choose_sheet(sheet: str) -> None:
    if (attempt := at_hand()) is None:
        return
    file = attempt.file
    for each in (attempt, in_use()):
        if each and each.file is file:
            file.readings[each.sheet] = whole_reading(each)
    load(file, file.readings.get(sheet, {}) | {"sheet": sheet})


def load(file: File, reading: Reading) -> None:
    """Make this the data of every page or, if it cannot be used, leave it pending."""
    earlier, attempt = in_use(), read(file, reading)
    if attempt.problem:
        st.session_state["own-pending"] = attempt
        return
    is_awaited = st.session_state.pop("own-awaited", None) == session.snapshot()
    is_shown = session.get(SOURCE) == "own"
    if not is_awaited:
        tell_of_dropped_edits()
    keep(attempt)
    if is_awaited:
        return
    changed = [READING.id]
    if earlier is None or earlier.file is not file or not is_shown:
        changed.append(SOURCE.id)
        st.session_state["typing afresh"] = False
    elif (earlier.sheet, earlier.reading["x"]) != (attempt.sheet, attempt.reading["x"]):
        changed.append(X_COLUMNS)
    session.reset_dependants(changed)


def amend(file: File, reading: Reading) -> None:
    """Like `load`, for the same data with other cells or names: all that was set for it stays."""
    attempt = read(file, reading)
    if attempt.problem or attempt.chosen != [*reading["x"], reading["y"]]:
        load(file, reading)
    else:
        keep(attempt)
        session.put(EDITS, [])


def take_back(*options: str) -> None:
    """Undo the edits, and these corrections of the table in use. An upload that waits goes on waiting."""
    attempt, waiting = in_use() if session.get(SOURCE) == "own" else None, pending()
    reading = {}
    if attempt:
        whole = whole_reading(attempt)
        gone = {row for name in options for row in whole.get(name, {}) if attempt.is_added(row)}
        if "typed" not in options:  # a row that was typed whole stays, even if its point was then moved
            gone -= {row for row, cells in whole.get("typed", {}).items() if len(cells or ()) > 1}
        reading = without_rows({name: value for name, value in whole.items() if name not in options}, gone)
        if draft := attempt.file.drafts.get((attempt.sheet, attempt.table and attempt.table.sideways)):
            draft.cells = {row: cells for row, cells in draft.cells.items() if row not in gone}
    session.put(EDITS, [])
    if attempt and reading != attempt.reading:
        if waiting and waiting.file is not attempt.file:
            dismiss()
        amend(attempt.file, reading)
        if waiting and waiting.file is not attempt.file:
            st.session_state["own-pending"] = waiting


def keep(attempt: Attempt) -> None:
    """Put a usable attempt in place without resetting any other setting."""
    others, waiting = shelf(), pending()
    unanswered = waiting if waiting and (waiting.open_question or waiting.file.holds_work()) else None
    for each in (unanswered, in_use()):
        if each:
            each.file.readings[each.sheet] = whole_reading(each)
            others.pop(each.file.id, None)
            others[each.file.id] = (each.file, whole_reading(each))
    others.pop(attempt.file.id, None)
    _shelve(others, attempt.file, unanswered)
    session.apply({READING.id: attempt.reading, SOURCE.id: "own"})
    st.session_state["own-file"] = attempt.file
    forget("own")
    remember("own", (attempt.file, attempt.reading), lambda: attempt)
    st.session_state.pop("own-edits", None)
    dismiss()


def _shelve(others: dict[str, tuple[File, Reading]], new: File, unanswered: Attempt | None) -> None:
    """An upload with no work in it gives way to the next upload. Other tables stay while there is room."""
    files = [file for file, _ in others.values()]
    latest = [file for file in (*files, new) if file.origin == BROUGHT and isinstance(file.name, str)][-1:]
    waits = [unanswered.file] if unanswered and new not in latest else []
    files = [file for file in files if file.holds_work() or file in latest + waits]
    for file in files[:-MOST_SHELVED]:
        notice = Message(
            "{name} has left the data menu, which keeps {most} earlier tables.",
            name=label(file),
            most=MOST_SHELVED,
        )
        controls.notify(notice)
    files = files[-MOST_SHELVED:]
    for file in (*files, new):
        namesakes = (other.number for other in (*files, new) if str(other.name) == str(file.name))
        file.number = file.number or 1 + max(namesakes)
    st.session_state["own-shelf"] = {file.id: others[file.id] for file in files}


def label(file: File) -> str | Message:
    return Message("{name} ({number})", name=file.name, number=file.number) if file.number > 1 else file.name
