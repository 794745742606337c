"""A small spreadsheet for typing or correcting values."""

import streamlit as st

from core import Message
from core.tables import write_rows
from core.tables.names import letter
from ui import data
from ui.data import own
from ui.data.choice import source
from ui.data.portable import as_rows
from ui.session import remember
from ui.translation import tr

MOST_CELLS = 50_000


def show_editor() -> None:
    dataset = data.current_data()
    # Points dragged on another page are part of what is edited here, so then the file's cells are not.
    attempt = own.in_use() if source() == "own" else None
    attempt = attempt if attempt and attempt.dataset is dataset else None
    blank = st.toggle(tr("Start from an empty table"), key="editor-blank")
    table = attempt and attempt.table
    size = len(table.rows) * len(table.names) if table else dataset.x.size + dataset.y.size
    if size > MOST_CELLS and not blank:
        st.caption(
            tr(
                "Tables of up to {most} cells can be edited here. Edit a larger one in a spreadsheet.",
                most=f"{MOST_CELLS:,}",
            )
        )
        return
    reading: own.Reading = {"encoding": "utf_8", "first_row": 2, "sideways": False}
    separator = ","
    if blank:
        rows = [["x", "y"], *[["", ""]] * 8]
    elif attempt and table:
        columns = [
            table.cells(index, range(len(table.rows))).to_pylist() for index in range(len(table.names))
        ]
        rows = [table.names, *map(list, zip(*columns, strict=True))]
        reading = attempt.reading | reading | {"sheet": None}
        separator = table.separator if table.separator in (";", "\t") else ","
    else:
        rows = [list(row) for row in as_rows(dataset)]
        reading |= {"x": list(range(len(dataset.x_names))), "y": len(dataset.x_names)}

    st.caption(tr("The first row names the columns. Add rows at the bottom, or a column in the empty one."))
    cells = {
        letter(index): list(column)
        for index, column in enumerate(zip(*([*row, ""] for row in rows), strict=True))
    }
    # The widget keeps its edits as changes to the table it was given, so another table needs another widget.
    edition = remember("editor", (dataset, blank), lambda: st.session_state.get("editions", 0) + 1)
    st.session_state["editions"] = edition
    with st.form("editor", border=False):
        edited = st.data_editor(
            cells, num_rows="dynamic", height=320, key=f"editor-{edition}", placeholder=""
        )
        if st.form_submit_button(tr("Fit these values"), type="primary"):
            texts = [[cell if isinstance(cell, str) else "" for cell in column] for column in edited.values()]
            own.load(
                own.File(Message("Edited table"), write_rows(zip(*texts, strict=True), separator)), reading
            )
            if not own.pending():
                del st.session_state["editor-blank"]
            st.rerun()
