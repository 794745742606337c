"""The frame around every page: navigation, the heading row, and errors shown as messages."""

from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from core import InputError, Message
from ui import controls, preferences
from ui.translation import tr, tr_markdown

ROOT = Path(__file__).parent.parent

# A page's address is its file's name, so a cold server finds it before this navigation has ever run.
PAGES = {
    "residuals": Message("Residuals"),
    "derivative": Message("Derivative"),
    "descent": Message("Gradient descent"),
    "optimizers": Message("Optimizers"),
    "data": Message("Your data"),
    "scale": Message("Scale"),
    "practice": Message("Practice"),
}

_inside = ContextVar("inside the shell", default=False)


def page_path(name: str) -> Path:
    return ROOT / "pages" / f"{name}.py"


def run_app() -> None:
    st.set_page_config(page_title="Descent Lab", page_icon="📉", layout="wide")
    pages = [st.Page(page_path("start"), title="Descent Lab", default=True)]
    pages += [
        st.Page(page_path(name), title=tr(title), url_path=name)
        for name, title in PAGES.items()
        if page_path(name).exists()
    ]
    page = st.navigation(pages, position="top")
    st.html(_style())
    controls.show_refusal()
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
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.subheader(tr(heading), anchor=False)
        menus = st.container(horizontal=True, vertical_alignment="center", width="content", key="menus")
        preferences.menu()
    return menus


@cache
def _style() -> str:
    return f"<style>{(ROOT / 'ui' / 'shell.css').read_text(encoding='utf-8')}</style>"
