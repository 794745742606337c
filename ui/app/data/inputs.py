"""The ways in for the visitor's own data: a file, or pasted cells."""

import streamlit as st

from core import Message
from ui.app.internals import release_upload
from ui.data.attempt import File
from ui.translation import tr

from . import own

MOST_MEGABYTES = 200


def uploader(place: str) -> None:
    """The widget is replaced after each upload: the file lives on in the session, not in the widget."""
    key = f"upload-{place}-{st.session_state.get('uploads', 0)}"

    def receive() -> None:
        upload = st.session_state[key]
        if upload is None:
            return
        st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
        release_upload(upload.file_id)
        own.load(File(upload.name, upload.getvalue()), {})

    # Any extension is let in, since the contents decide and a wrong name should get our own message.
    st.file_uploader(
        tr("Upload a CSV, text or Excel file"),
        key=key,
        on_change=receive,
        max_upload_size=MOST_MEGABYTES,
        label_visibility="collapsed" if place == "page" else "visible",
        width="stretch" if place == "menu" else 98,
    )


def paste_menu() -> None:
    def receive() -> None:
        text = st.session_state["pasted"]
        own.load(File(Message("Pasted cells"), text.encode(errors="replace")), {"encoding": "utf_8"})
        st.session_state["paste-menu"] = False

    menu = st.popover(tr("Paste"), icon=":material/content_paste:", key="paste-menu", on_change="rerun")
    with menu, st.form("paste", border=False, width=420):
        label = tr("Cells copied from a spreadsheet, a web page or a text file")
        st.text_area(label, key="pasted", height=200, placeholder="x\ty\n1\t2.9\n2\t5.1\n3\t7.2")
        st.form_submit_button(tr("Use these cells"), on_click=receive, type="primary")
