"""The derivative lesson's mathematics: secants, tangents, and steps along them."""

from .curves import Curve, height_range, sample_curve, sample_slices, sample_windows
from .grids import paper_sum, round_grid, round_steps, shrinking_steps, with_stop, without_noise
from .loss_slice import LossSlice
from .quadratics import flat_point
from .reasons import why_no_derivative
from .secants import Secants
from .stepping import Walk, first_with_slope, follow_tangents, telling_rates, walk_downhill
from .windows import ordered, showing, widened_to
