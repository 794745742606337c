"""NumPy and TensorFlow, and loading TensorFlow only when it is asked for."""

import logging
import os
import sys
import threading
from importlib import import_module
from importlib.util import find_spec

from ...common.memory import available_memory
from ...common.messages import InputError, Message
from ...settings import choose
from .faults import cause_of
from .numpy_backend import Backend

BACKENDS = {"numpy": "NumPy", "tensorflow": "TensorFlow"}
_TENSORFLOW_BYTES = 900_000_000

_loaded = {"numpy": Backend()}
_loading = threading.Lock()
# A failed import takes seconds and leaves half a library behind, so it is tried only once.
_failure: Message | None = None


def tensorflow_problem() -> Message | None:
    """Why TensorFlow cannot be used here, or None if nothing is known against it. This does not import it."""
    if _failure or sys.modules.get("tensorflow") is not None:
        return _failure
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


def load_tensorflow() -> Message | None:
    """Import TensorFlow and try it out. Returns why it cannot be used, or None if it works."""
    global _failure
    with _loading:
        if (problem := tensorflow_problem()) or is_loaded("tensorflow"):
            return problem
        os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
        try:
            _loaded["tensorflow"] = import_module(".tensorflow_backend", __name__).BACKEND
        except (Exception, SystemExit) as error:
            logging.getLogger(__name__).warning("TensorFlow could not be loaded.", exc_info=True)
            _failure = Message(
                "TensorFlow is installed but could not be loaded: {reason}", reason=cause_of(error)
            )
        return _failure


def get_backend(name: str) -> Backend:
    choose(BACKENDS, name)
    if name == "tensorflow" and (problem := load_tensorflow()):
        raise InputError(problem.template, **problem.values)
    return _loaded[name]


def is_loaded(name: str) -> bool:
    return name in _loaded


def device_name(backend: str) -> str:
    """ "CPU", or the name of the GPU in use. Asking about TensorFlow loads it."""
    return get_backend(backend).device
