"""The exact least-squares fit."""

from .regression import MAX_COLUMNS, MAX_DEGREE, Fit, Regression, least_squares

__all__ = ["MAX_COLUMNS", "MAX_DEGREE", "Fit", "Regression", "least_squares"]
