"""What differs between NumPy and TensorFlow: where arrays live, where gradients come from, and the loop."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec

from ..arrays import choose
from ..memory import available_memory
from ..messages import InputError, Message
from .interface import Backend, Slope

__all__ = ["BACKENDS", "Backend", "Slope", "device_name", "get_backend", "tensorflow_problem"]

BACKENDS = {"numpy": "NumPy", "tensorflow": "TensorFlow"}
_TENSORFLOW_BYTES = 900_000_000


def tensorflow_problem() -> Message | None:
    """Why TensorFlow cannot be used here, or None if it can. This does not import it."""
    if sys.modules.get("tensorflow") is not None:
        return None
    if find_spec("tensorflow") is None:
        return Message("TensorFlow is not installed here. NumPy gives the same results.")
    free = available_memory()
    if free < _TENSORFLOW_BYTES:
        return Message(
            "TensorFlow needs about {needed} MB of memory and only {free} MB is free. "
            "NumPy gives the same results.",
            needed=_TENSORFLOW_BYTES // 10**6,
            free=free // 10**6,
        )
    return None


def get_backend(name: str) -> Backend:
    choose(BACKENDS, name)
    if name == "tensorflow":
        problem = tensorflow_problem()
        if problem:
            raise InputError(problem.template, **problem.values)
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
    try:
        backend: Backend = import_module(f".{name}_backend", __name__).BACKEND
    except ImportError as error:
        raise InputError("TensorFlow is installed but could not be loaded: {reason}", reason=error) from error
    return backend


def device_name(backend: str) -> str:
    """ "CPU", or the name of the GPU in use. Asking about TensorFlow loads it."""
    return get_backend(backend).device
