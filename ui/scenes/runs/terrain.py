"""The surface that the settings describe: the data's loss, or a landscape."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import engine
from ...engine import LANDSCAPES, LOSSES, Hyperparameter, Landscape, Objective, bowl
from ...settings.optimizers import CONDITION, FORMULA, LANDSCAPE, TRAINING, WINDOW
from ...settings.training import Training
from ..figures.equations import parameter_names
from ..setup import Setup

if TYPE_CHECKING:
    from ...engine import functions

Terrain = Objective | Landscape

# Places to try for a typed landscape's start, as shares of its window. f may be undefined at some.
_STARTS = np.array([[0.85, 0.8], [0.15, 0.8], [0.85, 0.2], [0.15, 0.2], [0.6, 0.58], [0.53, 0.52]])


def standardized(setup: Setup, training: Training) -> bool:
    chosen = setup[training.standardize]
    return setup.dataset.measured or setup.regression.degree > 1 if chosen is None else chosen


def automatic(setup: Setup, setting: Hyperparameter) -> float:
    """The value of a loss's setting until the visitor gives one."""
    typical = float(f"{setup.regression.residual_scale:.2g}") if setting.in_units_of_y else None
    return typical or setting.default


def objective_of(setup: Setup, training: Training, held: Mapping[int, float] | None = None) -> Objective:
    loss = setup[training.loss]
    own: dict[str, Any] = {name: setup[training.of_loss[name]] for name in LOSSES[loss].settings}
    own |= {name: automatic(setup, each) for name, each in LOSSES[loss].settings.items() if own[name] is None}
    own |= {"loss": loss, "standardize": standardized(setup, training), "held": held}
    own["regression"] = setup.regression
    return setup.remember(f"{training.page} objective", own, lambda: Objective(**own))


def terrain_of(setup: Setup) -> Terrain:
    choice = setup[LANDSCAPE]
    if choice == "data":
        return objective_of(setup, TRAINING)
    if choice == "bowl":
        return setup.remember("bowl", setup[CONDITION], lambda: bowl(setup[CONDITION]))
    if choice == "typed":
        return setup.remember("typed landscape", (setup[FORMULA], setup[WINDOW]), lambda: _typed(setup))
    return LANDSCAPES[choice]


def typed_function(setup: Setup) -> "functions.Function":
    return setup.remember(
        "typed formula", setup[FORMULA], lambda: engine.functions.parse_function(setup[FORMULA], inputs=2)
    )


def _typed(setup: Setup) -> Landscape:
    function, (left, right, bottom, top) = typed_function(setup), setup[WINDOW]
    starts = np.array([left, bottom]) + _STARTS * [right - left, top - bottom]
    start = starts[np.argmax(np.isfinite(function(starts[:, 0], starts[:, 1])))]
    rounded = [float(f"{value:.12g}") for value in start]
    return Landscape(function, rounded, ((left, right), (bottom, top)), formula=setup[FORMULA])


def coordinate_names(terrain: Terrain) -> list[str]:
    """The parameters that descent moves."""
    if isinstance(terrain, Objective):
        return parameter_names(terrain.regression.fit, terrain.standardize)
    return terrain.variables
