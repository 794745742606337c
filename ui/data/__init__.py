"""The one choice of data, and of the model fitted to it, that all pages share."""

from .choice import DEGREE, INTERCEPT, current_data, current_regression
from .dataset import Dataset
from .own import SOURCE
from .picker import picker

__all__ = ["DEGREE", "INTERCEPT", "SOURCE", "Dataset", "current_data", "current_regression", "picker"]
