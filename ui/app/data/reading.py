"""Controls for how the visitor's table is read: its columns, its open questions and its layout."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import streamlit as st

from core import InputError, Message
from core.common.time_axis import TIME_UNITS, unit_name
from ui.app import controls
from ui.app.session import remember
from ui.data.attempt import BROUGHT, Attempt
from ui.data.dataset import short_name
from ui.settings.reading import LAST_FIRST_ROW, Reading
from ui.translation import tr, tr_markdown

from . import own
from .choice import current_data

if TYPE_CHECKING:
    from core.tables import Table

_LONGEST_NAME = 60
# What holds for one arrangement of the columns only.
_AFRESH = dict.fromkeys(["x", "y", "answers", "names", "put_back", "leave_out"])


def _bind(name: str, shown: object, change: Callable[[Any], Reading]) -> dict[str, Any]:
    return controls.bound(f"reading-{name}", shown, lambda value: own.change(change(value)))


def _column_labels(table: "Table") -> dict[int, str]:
    """A shortened name gets its column's number, since Streamlit tells options apart by their labels."""
    names = {index: table.names[index] for index in table.numeric}
    return {
        index: name if short_name(name) == name else f"{short_name(name)} [{index + 1}]"
        for index, name in names.items()
    }


def _bind_columns(
    attempt: Attempt, name: str, shown: object, change: Callable[[Any], Reading]
) -> dict[str, Any]:
    """Other names need another widget, or the browser goes on showing the old ones."""
    return _bind(f"{name}-{hash(tuple(attempt.table.names if attempt.table else ()))}", shown, change)


def column_controls(attempt: Attempt) -> None:
    """Choosing a column that already has another part makes the two swap."""
    if attempt.table is None:
        return
    labels = _column_labels(attempt.table)
    chosen = attempt.chosen
    for name, label, place in (("x", tr("x column"), 0), ("y", tr("y column"), -1)):

        def swap(column: int, old: int = chosen[place]) -> Reading:
            *x, y = ({old: column, column: old}.get(other, other) for other in chosen)
            return {"x": x, "y": y}

        binding = _bind_columns(attempt, name, chosen[place], swap)
        st.selectbox(label, list(labels), format_func=labels.__getitem__, **binding)


def more_columns_control(attempt: Attempt) -> None:
    if attempt.table is None or len(attempt.table.numeric) < 3:
        return
    first, *more = attempt.reading["x"]
    labels = _column_labels(attempt.table)
    st.multiselect(
        tr("More x columns"),
        [index for index in labels if index not in (first, attempt.reading["y"])],
        format_func=labels.__getitem__,
        placeholder=tr("Add one to fit a plane"),
        **_bind_columns(attempt, "more", more, lambda columns: {"x": [first, *columns]}),
    )


def sheet_control(attempt: Attempt, width: Any = "stretch") -> None:
    from core.tables import sheet_names

    if attempt.table:
        sheets = attempt.table.sheets
    else:
        sheets = remember("sheets", attempt.file.data, lambda: sheet_names(attempt.file.data))
    if len(sheets) > 1:
        binding = controls.bound(f"reading-sheet-{hash(tuple(sheets))}", attempt.sheet, own.choose_sheet)
        index = 0 if attempt.sheet else None
        st.selectbox(tr("Sheet"), sheets, index, placeholder=tr("Choose one"), width=width, **binding)


def name_controls(attempt: Attempt) -> None:
    """A box for the name of each chosen column, where no header gives one."""
    table = attempt.table
    if table is None or attempt.points is None or table.has_header:
        return
    from core.tables.names import letter

    def rename(column: int, key: str) -> None:
        name = " ".join(st.session_state[key].split()) or letter(column)
        if name in table.names[:column] + table.names[column + 1 :]:
            raise InputError("Another column is called “{name}” already.", name=name)
        names = attempt.reading.get("names", {}) | {str(column): name}
        own.amend(attempt.file, own.whole_reading(attempt) | {"names": names})

    with st.container(horizontal=True):
        for column in attempt.chosen:
            name = table.names[column]
            # A bound box would be wiped, half typed, by the answer to the box before it.
            key = f"name-{column}-{hash((attempt.file.id, attempt.sheet, name))}"
            st.text_input(
                tr("Name of column {letter}", letter=letter(column)),
                "" if name == letter(column) else name,
                _LONGEST_NAME,
                key,
                on_change=controls.guarded(partial(rename, column, key)),
                placeholder=letter(column),
                width=160,
            )


def question_controls(attempt: Attempt) -> None:
    """Every question, with the answer in force if there is one."""
    answers = attempt.reading.get("answers", {})
    for question in attempt.questions:
        labels = {id: tr_markdown(label) for id, label in question.options.items()}

        def answer(id: str, key: str = question.key) -> Reading:
            return {"answers": answers | {key: id}}

        with st.container(horizontal=True, vertical_alignment="center", key=f"question-{question.key}"):
            st.markdown(tr_markdown(question.prompt), width="content")
            binding = _bind(question.key, question.answer, answer)
            controls.buttons(tr_markdown(question.prompt), labels, label_visibility="collapsed", **binding)


def problem_notice(attempt: Attempt) -> None:
    if attempt.problem is None:
        return
    name = attempt.file.name
    if attempt.sheet and (attempt.table is None or len(attempt.table.sheets) > 1):
        name = Message("{file}, sheet “{sheet}”", file=name, sheet=attempt.sheet)
    with st.container(horizontal=True, vertical_alignment="center", key="problem"):
        if attempt.open_question:
            text = tr_markdown(
                "{file} can be read in two ways. The earlier data stays in use until you choose:", file=name
            )
            st.warning(text, icon=":material/help:")
        else:
            text = tr_markdown(
                "{file}: {problem} The earlier data is still in use.", file=name, problem=attempt.problem
            )
            st.error(text, icon=":material/error:")
        st.button(tr("Dismiss"), on_click=own.dismiss, type="tertiary")


def totals_control(attempt: Attempt) -> None:
    kept = attempt.reading.get("keep_totals", False)
    if kept or (attempt.table and attempt.table.totals and attempt.file.origin == BROUGHT):
        st.toggle(tr("Put totals back"), **_bind("totals", kept, lambda on: {"keep_totals": on}))


def time_unit_control(attempt: Attempt) -> None:
    dataset = attempt.dataset
    times = [time for time in (*dataset.x_times.values(), dataset.y_time) if time] if dataset else []
    if times:
        labels = {unit: tr(unit_name(unit)) for unit in TIME_UNITS}
        binding = _bind("unit", times[0].unit, lambda unit: {"time_unit": unit})
        controls.menu(tr("Count time in"), labels, **binding)


def layout_controls(attempt: Attempt) -> None:
    """For when the preview looks wrong. Each is worked out from the file until it is set."""
    from core.tables import ENCODINGS

    table, reading = attempt.table, attempt.reading
    if table is None or table.encoding:
        shown = reading.get("encoding", table and table.encoding)
        binding = _bind("encoding", shown, lambda encoding: {"encoding": encoding})
        label, blank = tr("Encoding"), tr("automatic")
        hint = tr("Choose another if names or signs look garbled.")
        controls.menu(label, ENCODINGS, index=None, placeholder=blank, help=hint, width=170, **binding)
    binding = _bind("first-row", reading.get("first_row"), lambda row: _AFRESH | {"first_row": row})
    label = tr("Data starts at row")
    st.number_input(label, 1, LAST_FIRST_ROW, None, placeholder=tr("automatic"), width=170, **binding)
    sideways = reading.get("sideways", bool(table and table.sideways))
    binding = _bind("sideways", sideways, lambda on: _AFRESH | {"sideways": on, "first_row": None})
    st.toggle(tr("Each variable is a row"), **binding)


def rows_used(attempt: Attempt) -> str:
    """As Markdown."""
    if attempt.points is None:
        return ""
    used, left_out = len(attempt.points.y), sum(len(group.rows) for group in attempt.points.left_out)
    if (fitted := current_data()) is not attempt.dataset:
        count = tr(
            "**{used}** rows were read, then edited on Residuals: **{n}** points are fitted",
            used=f"{used:,}",
            n=f"{len(fitted.y):,}",
        )
    elif left_out:
        count = tr(
            "**{used}** rows used, **{left_out}** left out", used=f"{used:,}", left_out=f"{left_out:,}"
        )
    else:
        count = tr("All {n} rows are used.", n=f"{used:,}")
    groups = [
        tr_markdown("row {row}: {reason}", row=group.rows[0], reason=group.reason)
        if len(group.rows) == 1
        else tr_markdown(
            "rows {rows}: {reason}", rows=row_ranges(group.rows.tolist(), 4), reason=group.reason
        )
        for group in attempt.points.left_out
    ]
    corrected = [tr("The table was edited by hand.")] if attempt.dataset and attempt.dataset.edited else []
    return " ".join([*corrected, " · ".join([count, *groups])])


def row_ranges(rows: list[int], most: int) -> str:
    """Write 3, 4, 5, 9 as 3–5, 9, and stop after `most` ranges."""
    ranges: list[list[int]] = []
    for row in rows:
        if ranges and row == ranges[-1][-1] + 1:
            ranges[-1][1:] = [row]
        elif len(ranges) > most:
            break
        else:
            ranges.append([row])
    return ", ".join("–".join(map(str, ends)) for ends in ranges[:most]) + (
        ", …" if len(ranges) > most else ""
    )
