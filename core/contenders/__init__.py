"""One descent written five ways, and how each is timed."""

from .entries import CONTENDERS, SHORTCUT
from .standings import Standings
from .timing import Result
from .trial import BATCH_SIZES, FEWEST_POINTS, MOST_EVER, RACE_LOSSES, Trial
