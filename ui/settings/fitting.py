"""What a visitor can choose on the data page, beyond the data and the model."""

from .data import SOURCE, X_COLUMNS
from .kinds import Flag, Integer, Setting

HOLD_OUT = Flag("fitting.hold_out", False)
TEST_PERCENT = Integer("fitting.test_percent", 30, 5, 90)
SPLIT_SEED = Integer("fitting.split_seed", 0, 0, 2**32 - 1)

LONGEST_VALUE = 60
# As typed, one for each x column, since a date is as good as a number.
PREDICT_AT = Setting[list[str]](
    "fitting.predict_at",
    [],
    lambda texts: (
        isinstance(texts, list)
        and len(texts) <= 100
        and all(isinstance(text, str) and len(text) <= LONGEST_VALUE for text in texts)
    ),
).resets_with(SOURCE.id, X_COLUMNS)
PREDICT_AT.in_data_units()
