"""The one choice of data, and of the model fitted to it, that all pages share."""

from .choice import DEGREE, INTERCEPT, SOURCE, current_data, current_regression
from .dataset import Dataset
from .picker import picker

__all__ = ["DEGREE", "INTERCEPT", "SOURCE", "Dataset", "current_data", "current_regression", "picker"]
