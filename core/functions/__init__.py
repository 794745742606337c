"""Functions that people type: read by our own parser, differentiated by SymPy, never run as Python."""

from .constants import Constant, parse_number
from .function import Derivative, Function, parse_function
from .limits import Shape, Slope
