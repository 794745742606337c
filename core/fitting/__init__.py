"""The exact least-squares fit."""

from ..fast.exact.checks import MAX_COLUMNS, MAX_DEGREE
from .fit import Fit, Regression, least_squares
