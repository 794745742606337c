"""Every use of Streamlit beyond its documented interface. Check these when its version changes."""

from pathlib import Path

import streamlit
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx, script_runner

# Once TensorFlow is loaded, Streamlit would reset Keras after each visitor's every run. That stops the
# whole server for 0.2 s each time, and the app builds no Keras models.
script_runner._clean_problem_modules = lambda: None
# Its web server would pass any upload above 1 MB through a temporary file.
MultiPartParser.spool_max_size = 2**30


def run_command(arguments: list[str]) -> object:
    from streamlit.web.cli import main

    return main(arguments, prog_name="streamlit")


def is_serving() -> bool:
    return runtime.exists()


def has_visitor() -> bool:
    """Downloads are put together on threads that have none."""
    return get_script_run_ctx(suppress_warning=True) is not None


def release_upload(file_id: str) -> None:
    """Streamlit would hold every file that a visitor ever tried until they leave."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def font_file() -> Path | None:
    """The app's typeface."""
    return next(Path(streamlit.__file__).with_name("static").rglob("SourceSans*Upright*.woff2"), None)
