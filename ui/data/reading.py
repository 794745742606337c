"""Controls for how the visitor's table is read: its columns, its open questions and its layout."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import streamlit as st

from core.time_axis import TIME_UNITS, unit_name
from ui import controls
from ui.translation import tr, tr_markdown

from . import own
from .choice import source
from .dataset import short_name
from .own import Attempt

if TYPE_CHECKING:
    from core.tables import Table


def at_hand() -> Attempt | None:
    """The table that these controls work on: one that needs putting right, or else the one on show."""
    return own.pending() or (own.in_use() if source() == "own" else None)


def _bind(attempt: Attempt, name: str, shown: object, change: Callable[[Any], own.Reading]) -> dict[str, Any]:
    return controls.bound(
        f"reading-{name}", shown, lambda value: own.load(attempt.file, attempt.reading | change(value))
    )


def _column_labels(table: "Table") -> dict[int, str]:
    """A shortened name gets its column's number, since Streamlit tells options apart by their labels."""
    names = {index: table.names[index] for index in table.numeric}
    return {
        index: name if short_name(name) == name else f"{short_name(name)} [{index + 1}]"
        for index, name in names.items()
    }


def _bind_columns(
    attempt: Attempt, name: str, shown: object, change: Callable[[Any], own.Reading]
) -> dict[str, Any]:
    """Other names need another widget, or the browser goes on showing the old ones."""
    return _bind(
        attempt,
        f"{name}-{hash(tuple(attempt.table.names + attempt.table.sheets if attempt.table else ()))}",
        shown,
        change,
    )


def column_controls(attempt: Attempt) -> None:
    """Choosing a column that already has another part makes the two swap."""
    if attempt.table is None:
        return
    labels = _column_labels(attempt.table)
    chosen = [*attempt.reading["x"], attempt.reading["y"]]
    for name, label, place in (("x", tr("x column"), 0), ("y", tr("y column"), -1)):

        def swap(column: int, old: int = chosen[place]) -> own.Reading:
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
    table = attempt.table
    if table is not None and len(table.sheets) > 1:
        afresh = dict.fromkeys(["x", "y", "answers", "first_row", "sideways"])
        binding = _bind_columns(attempt, "sheet", table.sheet, lambda sheet: afresh | {"sheet": sheet})
        st.selectbox(tr("Sheet"), table.sheets, width=width, **binding)


def question_controls(attempt: Attempt) -> None:
    """Every question about the chosen columns, with the answer in force if there is one."""
    if attempt.table is None:
        return
    answers = attempt.reading.get("answers", {})
    for column in dict.fromkeys([*attempt.reading["x"], attempt.reading["y"]]):
        for question in attempt.table.read(column).questions:
            labels = {id: tr_markdown(label) for id, label in question.options.items()}

            def answer(id: str, key: str = question.key) -> own.Reading:
                return {"answers": answers | {key: id}}

            with st.container(
                horizontal=True, vertical_alignment="center", key=f"question-{column}-{question.key[:3]}"
            ):
                st.markdown(tr_markdown(question.prompt), width="content")
                st.segmented_control(
                    tr_markdown(question.prompt),
                    list(labels),
                    format_func=labels.__getitem__,
                    required=True,
                    label_visibility="collapsed",
                    **_bind(attempt, question.key, question.answer, answer),
                )


def problem_notice(attempt: Attempt) -> None:
    if attempt.problem is None:
        return
    name = attempt.file.name
    with st.container(horizontal=True, vertical_alignment="center", key="problem"):
        if _asks(attempt):
            st.warning(
                tr_markdown("{file} can be read in two ways. Please choose:", file=name),
                icon=":material/help:",
            )
        else:
            text = tr_markdown(
                "{file}: {problem} The earlier data is still in use.", file=name, problem=attempt.problem
            )
            st.error(text, icon=":material/error:")
        st.button(tr("Dismiss"), on_click=own.dismiss, type="tertiary")


def _asks(attempt: Attempt) -> bool:
    table = attempt.table
    columns = (
        []
        if table is None
        else [table.read(index) for index in (*attempt.reading["x"], attempt.reading["y"])]
    )
    return any(question.answer is None for column in columns for question in column.questions)


def totals_control(attempt: Attempt) -> None:
    if attempt.table is not None and attempt.table.totals:
        kept = attempt.reading.get("keep_totals", False)
        st.toggle(tr("Put totals back"), **_bind(attempt, "totals", kept, lambda on: {"keep_totals": on}))


def time_unit_control(attempt: Attempt) -> None:
    dataset = attempt.dataset
    times = [time for time in (*dataset.x_times.values(), dataset.y_time) if time] if dataset else []
    if times:
        labels = {unit: tr(unit_name(unit)) for unit in TIME_UNITS}
        binding = _bind(attempt, "unit", times[0].unit, lambda unit: {"time_unit": unit})
        st.selectbox(
            tr("Count time in"),
            list(labels),
            format_func=labels.__getitem__,
            filter_mode=None,
            **binding,
        )


def layout_controls(attempt: Attempt) -> None:
    """For when the preview looks wrong. Each is worked out from the file until it is set."""
    from core.tables import ENCODINGS

    table, reading = attempt.table, attempt.reading
    afresh = dict.fromkeys(["x", "y", "answers"])
    if table is None or table.encoding:
        shown = reading.get("encoding", table and table.encoding)
        st.selectbox(
            tr("Encoding"),
            list(ENCODINGS),
            None,
            ENCODINGS.__getitem__,
            placeholder=tr("automatic"),
            filter_mode=None,
            width=170,
            help=tr("Choose another if names or signs look garbled."),
            **_bind(attempt, "encoding", shown, lambda encoding: afresh | {"encoding": encoding}),
        )
    binding = _bind(attempt, "first-row", reading.get("first_row"), lambda row: afresh | {"first_row": row})
    st.number_input(
        tr("Data starts at row"), 1, 1000, None, placeholder=tr("automatic"), width=170, **binding
    )
    sideways = reading.get("sideways", bool(table and table.sideways))
    binding = _bind(attempt, "sideways", sideways, lambda on: afresh | {"sideways": on, "first_row": None})
    st.toggle(tr("Each variable is a row"), **binding)


def rows_used(attempt: Attempt) -> str:
    """As Markdown."""
    if attempt.points is None:
        return ""
    used, left_out = len(attempt.points.y), sum(len(group.rows) for group in attempt.points.left_out)
    if not left_out:
        return tr("All {n} rows are used.", n=f"{used:,}")
    groups = [
        tr_markdown("row {row}: {reason}", row=group.rows[0], reason=group.reason)
        if len(group.rows) == 1
        else tr_markdown(
            "rows {rows}: {reason}", rows=row_ranges(group.rows.tolist(), 4), reason=group.reason
        )
        for group in attempt.points.left_out
    ]
    count = tr("**{used}** rows used, **{left_out}** left out", used=f"{used:,}", left_out=f"{left_out:,}")
    return " · ".join([count, *groups])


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
