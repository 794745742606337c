"""A small spreadsheet for typing or correcting values."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from core import Message
from core.tables import write_rows
from core.tables.corrections import NAMES_ROW, merged
from ui.app import controls, session
from ui.app.data import own, reading
from ui.app.data.choice import NAMES, source, unedited_data
from ui.app.session import forget, remember
from ui.data import grid, portable
from ui.data.attempt import TYPED, Attempt, File, table_of
from ui.data.grid import Draft, EditorGrid
from ui.settings.data import EDITS
from ui.settings.reading import Reading
from ui.translation import language, tr, tr_markdown

MOST_CELLS = 50_000


@dataclass(frozen=True, eq=False)
class EditedTable:
    """The table under the draft. Without an attempt, it is the empty one."""

    start: EditorGrid
    attempt: Attempt | None = None
    # The attempt's, with the points that were edited on a figure.
    reading: Reading = field(default_factory=dict)


_BLANK = EditedTable(grid.EMPTY)


@dataclass
class Widget:
    """It keeps its edits as changes to the table that it was given, so that must hold still."""

    given: EditorGrid
    key: str = ""
    refused: Attempt | None = None


def show_editor() -> None:
    tools = st.container(horizontal=True, vertical_alignment="center")
    blank = st.session_state.get("typing afresh", False)
    tools.toggle(tr("Start from an empty table"), **controls.bound("editor-blank", blank, _type_afresh))
    subject = _BLANK if blank else _subject()
    if isinstance(subject, Message):
        st.caption(tr(subject))
        return
    start, draft = subject.start, _draft(subject)
    is_changed = bool(draft.corrections(start))
    widget = remember("editor", (subject, language()), lambda: Widget(start))
    # Streamlit forgets a widget when the fold closes or the page changes.
    if not widget.key or widget.key not in st.session_state:
        widget.given, widget.key = draft.over(start), f"editor-{secrets.token_hex(4)}"

    key = widget.key

    def note() -> None:
        # A cell that was still being typed arrives with a press, and its own callback may come after it.
        if widget.key == key:
            draft.note(start, widget.given.changed(st.session_state[key]))

    def discard() -> None:
        draft.note(start, start)
        widget.key, widget.refused = "", None

    def fit(answers: dict[str, str]) -> None:
        note()
        # A new widget gives the added rows their numbers, which a refusal may name.
        widget.key, widget.refused = "", _fit(subject, draft, answers)
        if widget.refused is None:
            discard()
            _type_afresh(False)

    tools.button(tr("Discard changes"), on_click=discard, type="tertiary", disabled=not is_changed)
    st.caption(tr("Add rows at the bottom, or a column in the empty one."))
    numbers = [tr("names") if number == NAMES_ROW else str(number) for number in widget.given.rows]
    st.data_editor(
        {"row": numbers, **widget.given.columns()},
        column_config={"row": st.column_config.TextColumn(tr("row"), width=64, disabled=True, pinned=True)},
        num_rows="dynamic",
        height=320,
        key=key,
        on_change=note,
        placeholder="",
    )
    with st.container(horizontal=True, wrap=False, key="editor-verdict"):
        st.button(tr("Fit these values"), on_click=fit, args=[{}], type="primary")
        with st.container(gap="xsmall"):
            if widget.refused:
                _refusal(widget.refused, fit)
            elif is_changed:
                st.caption(tr("These changes are not fitted yet."))
            elif subject.attempt and subject.attempt is own.pending():
                st.caption(tr("This table is not fitted yet."))
            elif subject.attempt and subject.attempt is own.at_hand():
                st.caption(reading.rows_used(subject.attempt))


def _type_afresh(on: bool) -> None:
    st.session_state["typing afresh"] = on


def _draft(subject: EditedTable) -> Draft:
    """It outlives the widget. That of the visitor's own table stays with its sheet, even on the shelf."""
    attempt = subject.attempt
    if attempt and attempt.table and attempt is own.at_hand():
        return attempt.file.drafts.setdefault((attempt.sheet, attempt.table.sideways), Draft())
    drafts: dict[str | None, Draft] = st.session_state.setdefault("drafts", {})
    return drafts.setdefault(source() if attempt else None, Draft())


def _subject() -> EditedTable | Message:
    """The table at hand, or why it cannot be edited."""
    too_large = Message(
        "Tables of up to {most} cells can be edited here. Edit a larger one in a spreadsheet.",
        most=f"{MOST_CELLS:,}",
    )
    attempt = own.at_hand()
    if attempt is None:
        dataset = unedited_data()
        if dataset.x.size + dataset.y.size > MOST_CELLS:
            return too_large
        attempt = remember("copy", dataset, _copy)
    if attempt.table is None:
        return Message("There is no table to edit. Dismiss the message above to edit the earlier data.")
    if len(attempt.table.rows) * len(attempt.table.names) > MOST_CELLS:
        return too_large

    def with_edits() -> EditedTable:
        whole = attempt.reading_with(edits)
        table = table_of(attempt.file, whole, session.memory())
        return EditedTable(grid.of_table(table, attempt.next_row(whole)), attempt, whole)

    edits = session.get(EDITS) if attempt.points else []
    return remember("subject", (attempt, edits), with_edits)


def _copy() -> Attempt:
    dataset = unedited_data()
    name, text = Message("Copy of {name}", name=NAMES[source()]), write_rows(portable.as_rows(dataset))
    return own.read(File(name, text, source()), portable.plain_reading(len(dataset.x_names) + 1))


def _fit(subject: EditedTable, draft: Draft, answers: dict[str, str]) -> Attempt | None:
    """Make these cells the data of every page, or return why they cannot be."""
    before, typed = subject.attempt, draft.corrections(subject.start)
    options = subject.reading | {"answers": subject.reading.get("answers", {}) | answers}
    if before is None:
        cells = draft.over(subject.start)
        file = File(Message("Typed table"), cells.text(), TYPED)
        if sum(bool("".join(row).strip()) for number, row in cells.rows.items() if number != NAMES_ROW) < 2:
            return Attempt(file, {}, problem=Message("Type at least two rows of numbers."))
    elif typed or before.problem:
        file = before.file
        options["typed"] = merged(options.get("typed", {}), typed)
        # What is typed over a placed point takes its place.
        options["placed"] = {
            row: cells and {at: value for at, value in cells.items() if at not in (typed.get(row) or {})}
            for row, cells in options.get("placed", {}).items()
        }
    else:
        return None
    attempt = own.read(file, options)
    if attempt.problem:
        return attempt
    if before and before.dataset:
        own.amend(file, attempt.reading)
    else:
        own.load(file, attempt.reading)
    forget("copy")  # it is the visitor's own now
    return None


def _refusal(attempt: Attempt, fit: Callable[[dict[str, str]], None]) -> None:
    """Beside the button, since the top of the page is out of sight from here."""
    question = attempt.open_question
    if question is None:
        st.error(tr_markdown(attempt.problem or ""))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(tr_markdown(question.prompt))
        for id, label in question.options.items():
            st.button(
                tr_markdown(label), on_click=fit, args=[attempt.reading["answers"] | {question.key: id}]
            )
