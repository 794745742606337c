"""From the bytes of a file, as people really save it, to points that can be fitted.

table = read_table(data)                  # split into cells, find the table among them
points = choose_points(table, x=0, y=1)   # keep the usable rows, and say why the others are not
"""

from .points import Points, choose_points, suggest_columns
from .questions import AmbiguityError, Question
from .table import LeftOut, Table, read_table
from .text import ENCODINGS
from .time_axis import TIME_UNITS, TimeAxis

__all__ = [
    "ENCODINGS",
    "TIME_UNITS",
    "AmbiguityError",
    "LeftOut",
    "Points",
    "Question",
    "Table",
    "TimeAxis",
    "choose_points",
    "read_table",
    "suggest_columns",
]
