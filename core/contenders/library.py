"""TensorFlow itself, borrowed from the one module that imports it."""

from importlib import import_module
from typing import Any

from ..fast.backends import get_backend


def import_tensorflow() -> Any:
    return import_module(type(get_backend("tensorflow")).__module__).tf
