"""Controls with which the visitor overrules what was decided about single rows."""

import re

import streamlit as st

from core import InputError
from ui.app import controls
from ui.data.attempt import BROUGHT, Attempt
from ui.settings.reading import MOST_CHOSEN_ROWS
from ui.translation import tr

from . import own
from .reading import row_ranges


def row_controls(attempt: Attempt) -> None:
    table, reading = attempt.table, attempt.reading
    if table is None:
        return
    from core.tables.cells import shorten

    left_out = reading.get("leave_out", [])

    # An entry that is refused stays in the box, to be put right.
    owner, refused = st.session_state.get("refused rows", (None, None))
    refused = refused if owner == (attempt.file.id, attempt.sheet, left_out) else None

    def leave_out(text: str) -> None:
        st.session_state["refused rows"] = ((attempt.file.id, attempt.sheet, left_out), text)
        rows = parse_rows(text)
        placed = own.whole_reading(attempt).get("placed", {})
        known, absent = {*left_out, *table.optional_rows, *placed}, table.absent(rows)
        if strays := [row for row in absent if row not in known]:
            raise InputError("Row {row} is not a row of data in this table.", row=strays[0])
        if len(table.rows) - len(rows) + len(absent) + len({*left_out} - {*rows}) < 2:
            raise InputError("A fit needs at least two rows. Leave out fewer.")
        del st.session_state["refused rows"]
        own.change({"leave_out": rows})

    def put_back(rows: list[int]) -> None:
        own.change({"put_back": rows})

    shown = row_ranges(left_out, len(left_out)) if refused is None else refused
    with st.container(horizontal=True):
        st.text_input(
            tr("Leave out rows"),
            placeholder=tr("such as {value}", value=table.rows[len(table.rows) // 2]),
            help=tr("Rows are numbered as in the file. Write several like 4, 9-11."),
            width=220,
            **controls.bound("leave-out", shown, leave_out, in_view=True),
        )
        labels = {
            row: f"{row}: {shorten(', '.join(filter(str.strip, cells)), 50)}"
            for row, cells in table.optional_rows.items()
        }
        if labels and not reading.get("keep_totals") and attempt.file.origin == BROUGHT:
            chosen = [row for row in reading.get("put_back", []) if row in labels]
            st.multiselect(
                tr("Put rows back"),
                list(labels),
                format_func=labels.__getitem__,
                placeholder=tr("Choose one"),
                width=420,
                **controls.bound(f"put-back-{hash(tuple(labels.values()))}", chosen, put_back),
            )
    if refused is not None:
        st.caption(tr("This entry has not been applied."))


def parse_rows(text: str) -> list[int]:
    """4, 9-11 as 4, 9, 10, 11."""
    rows: set[int] = set()
    for part in filter(None, re.split(r"[\s,;，、；]+", re.sub(r"\s*[-–—~～]\s*", "-", text))):
        ends = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", part)
        if ends is None:
            raise InputError("“{text}” is not a row number. Write rows like 4, 9-11.", text=part[:20])
        first, last = sorted([int(ends[1]), int(ends[2] or ends[1])])
        if len(rows) + last - first >= MOST_CHOSEN_ROWS:
            raise InputError("Up to {most} rows can be left out here.", most=f"{MOST_CHOSEN_ROWS:,}")
        rows.update(range(first, last + 1))
    return sorted(rows)
