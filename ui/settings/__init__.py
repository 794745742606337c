"""Everything that a visitor can choose. Importing any part declares all of it, so every link can be read."""

from . import app, data, derivative, descent, fitting, optimizers, practice, residuals, scale
from .kinds import REGISTRY, check, defaults
