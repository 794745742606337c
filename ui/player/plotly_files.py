"""The one place that knows where the installed Plotly keeps plotly.js and its sample data."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def plotly_folder() -> Path:
    spec = find_spec("plotly")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("plotly")
    return Path(spec.origin).parent / "package_data"
