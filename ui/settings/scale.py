"""What a visitor can choose on the scale page. A link sets the race up, but never starts it."""

from ..engine import contenders
from .kinds import Choice, Integer, Setting, is_integer

POINTS = Integer("scale.points", 1_000_000, contenders.FEWEST_POINTS, contenders.MOST_EVER)
LOSS = Choice("scale.loss", "mse", contenders.RACE_LOSSES)
BATCH: Setting[int] = Setting(
    "scale.batch", 0, lambda size: is_integer(size, 0, 10**6) and size in contenders.BATCH_SIZES
)
