"""Descent Lab's engine: least squares, derivatives and gradient descent, on NumPy or TensorFlow."""

from importlib import import_module
from typing import TYPE_CHECKING

from .messages import InputError, Message

if TYPE_CHECKING:
    from .functions import parse_function
    from .tables import read_table

__all__ = ["InputError", "Message", "parse_function", "read_table"]

# SymPy and the file readers are slow to import, so only their callers pay for them.
_LAZY = {"parse_function": ".functions", "read_table": ".tables"}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
