"""Functions that people type: read by our own parser, differentiated by SymPy, never run as Python."""

from .function import Derivative, Function, parse_function
from .limits import Shape, Slope

__all__ = ["Derivative", "Function", "Shape", "Slope", "parse_function"]
