"""What a visitor can choose on the scale page. A link sets the race up, but never starts it."""

from core.contenders import BATCH_SIZES, MOST_EVER, RACE_LOSSES
from core.contenders.limits import FEWEST_POINTS
from ui.settings import Choice, Integer, Setting, is_integer

POINTS = Integer("scale.points", 1_000_000, FEWEST_POINTS, MOST_EVER)
LOSS = Choice("scale.loss", "mse", RACE_LOSSES)
BATCH: Setting[int] = Setting(
    "scale.batch", 0, lambda size: is_integer(size, 0, max(BATCH_SIZES)) and size in BATCH_SIZES
)
