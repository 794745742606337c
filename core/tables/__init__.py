"""From the bytes of a file, as people really save it, to points that can be fitted.

table = read_table(data)                  # split into cells, find the table among them
points = choose_points(table, x=0, y=1)   # keep the usable rows, and say why the others are not
"""

from .cells import shorten
from .corrections import NAMES_ROW, Corrections, correct, merged
from .files.text import ENCODINGS
from .files.workbook import sheet_names
from .names import letter
from .points import Points, choose_points
from .questions import AmbiguityError, Question
from .reader import read_table
from .suggestion import suggest_columns
from .table import LeftOut, Table
from .typed import read_value, write_rows, write_value
