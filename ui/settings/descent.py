"""What a visitor can choose on the gradient descent page."""

from ..engine import OPTIMIZERS, SCHEDULES
from .kinds import Choice, OptionalNumber, Setting, is_integer
from .training import FIT, Training

TRAINING = Training("descent", steps=300)
OPTIMIZER = Choice("descent.optimizer", "sgd", OPTIMIZERS)
SCHEDULE = Choice("descent.schedule", "constant", SCHEDULES).resets_with("data.source")
# None stands for a safe rate.
RATE = OptionalNumber("descent.rate", 1e-300, 1e300).resets_with(*FIT).in_data_units()
STOP = OptionalNumber("descent.stop", 0, 1e300).resets_with("data.source").in_data_units()
# The index of the parameter that stays at its starting value.
HELD: Setting[int | None] = Setting(
    "descent.held", None, lambda index: index is None or is_integer(index, 0, 1000)
)
HELD.resets_with(*FIT)
