"""Descent Lab. Start it with `streamlit run streamlit_app.py`."""

from ui.app.shell import run_app

run_app()
