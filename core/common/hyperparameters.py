"""How a loss or an optimizer declares the numbers that it uses."""

import math
from typing import NamedTuple

from .messages import Message


class Hyperparameter(NamedTuple):
    """A number that the user may set. It is at least 0, and less than `below`."""

    symbol: str
    default: float
    below: float = math.inf
    positive: bool = False  # it may not be 0
    in_units_of_y: bool = False  # the pages then start it at a typical residual


class Term(NamedTuple):
    """A quantity that a rule works out. The pages give it a line of its own if it has a meaning."""

    symbol: str
    meaning: Message | None = None
    first: float | None = None  # its value before the first step, if the rule remembers it
