"""The frame around every page: navigation, the heading row, and errors shown as messages."""

from contextvars import ContextVar
from typing import Any

import streamlit as st

from core import InputError, Message
from ui.app import controls, guide, navigation, preferences
from ui.app.sharing import address
from ui.app.sharing.menu import share_menu
from ui.translation import tr, tr_markdown

from .window import dress_window

_inside = ContextVar("inside the shell", default=False)


def run_app() -> None:
    st.set_page_config(page_title="Descent Lab", page_icon="📉", layout="wide")
    address.open_once()
    page = navigation.navigate()
    if destination := st.session_state.pop("destination", None):
        navigation.go_to(destination)
    guide.end_if_left()
    dress_window()
    # One place that is always there, or the page would shift and lose its player whenever a message came.
    with st.container(key="messages"):
        controls.show_messages()
        if note := st.session_state.pop("arrival note", None):
            st.warning(tr_markdown(note), icon=":material/link_off:")
    token = _inside.set(True)
    try:
        page.run()
    except InputError as error:
        st.error(tr_markdown(error.message), icon=":material/error:")
    finally:
        _inside.reset(token)


def enter(heading: str | Message) -> Any:
    """Every page's first call. It draws the heading row and returns the place in it for the page's own menus.

    A cold server runs a deep-linked page without streamlit_app.py, so this starts the shell if need be.
    """
    if not _inside.get():
        run_app()
        st.stop()
    with st.container(key="top", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", key="heading"):
            st.subheader(guide.heading() or tr(heading), anchor=False)
            menus = st.container(horizontal=True, vertical_alignment="center", width="content", key="menus")
            with st.container(horizontal=True, vertical_alignment="center", width="content", key="tools"):
                share_menu()
                preferences.presenter_switch()
                preferences.menu()
        guide.show()
    return menus
