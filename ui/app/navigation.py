"""The app's pages. A page's address is its file's name, so a cold server finds it unaided."""

from pathlib import Path

import streamlit as st

from ui.experiment import PAGES
from ui.translation import tr


def page_path(name: str) -> Path:
    return Path(__file__).parents[2] / "pages" / f"{name}.py"


def navigate() -> "st.Page":
    pages = [
        st.Page(page_path(name), title=tr(title), default=name == "start") for name, title in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    st.session_state["page"] = page.url_path or "start"
    return page


def current_page() -> str:
    page: str = st.session_state.get("page", "start")
    return page


def go_to(name: str) -> None:
    if name != current_page():
        st.switch_page(page_path(name))
