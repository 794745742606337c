"""What a visitor can choose on the residuals page."""

from .data import EDITS, Edit
from .kinds import Choice, Flag, Setting, is_numbers

SHAPE = Choice("residuals.shape", "squares", ["segments", "squares"])
MEANS = Flag("residuals.means", False)
TABLE = Choice("residuals.table", "mine", ["mine", "best"])
# The two handles' heights as shares of the panel, so that my line stays in view on any data.
HANDLES: Setting[list[float]] = Setting(
    "residuals.handles",
    [0.42, 0.52],
    lambda shares: is_numbers(shares, 2) and len(shares) == 2 and all(abs(share) <= 100 for share in shares),
)


# Earlier handles and edits. They lead up to the edits in force, so they go whenever something else replaces
# those. No link can bring any, as JSON has no tuples.
HISTORY = Setting[tuple[tuple[list[float], list[Edit]], ...]](
    "undo.residuals", (), lambda steps: isinstance(steps, tuple)
).resets_with("data.", EDITS.id)
