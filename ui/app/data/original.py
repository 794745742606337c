"""The notice that the data was edited by hand, and the way back to the original."""

import streamlit as st

from ui.app import session
from ui.data.attempt import TYPED, Attempt
from ui.settings.data import DEGREE, EDITS, INTERCEPT, SOURCE
from ui.translation import tr

from . import own
from .choice import NAMES, current_data, source


def edited_notice() -> None:
    if not current_data().edited:
        return
    with st.container(horizontal=True, vertical_alignment="center", width="content", key="edited"):
        st.caption(tr("Edited"), width="content")
        attempt = _own_table()
        # A link brings corrected data without its original.
        if attempt is None or attempt.is_corrected or session.get(EDITS):
            hint = tr("The data was edited by hand. Go back to the original.")
            st.button(tr("Restore"), on_click=restore, type="tertiary", help=hint)


def restore() -> None:
    """The model stays as it is, and so do the answers and the choice of rows."""
    attempt = _own_table()
    origin = attempt.file.origin if attempt else None
    if origin in NAMES:
        model = session.current([DEGREE.id, INTERCEPT.id])
        session.apply_preset({SOURCE.id: origin, **model})
    elif origin == TYPED:
        own.take_back("placed")
    else:
        own.take_back("placed", "typed")


def _own_table() -> Attempt | None:
    return own.in_use() if source() == "own" else None
