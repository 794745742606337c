import numpy as np
import pytest

from core import tensorflow_problem


@pytest.fixture
def tf():
    if problem := tensorflow_problem():
        pytest.skip(str(problem))
    import tensorflow

    return tensorflow


@pytest.fixture(params=["numpy", "tensorflow"])
def backend(request):
    if request.param == "tensorflow":
        request.getfixturevalue("tf")
    return request.param


def _lesson_data(seed):
    x = np.linspace(-10, 10, 20)
    return x, 0.5 * x + 3 - np.random.RandomState(seed).randint(-5, 5, 20)


@pytest.fixture
def data_a():
    return _lesson_data(42)


@pytest.fixture
def data_b():
    return _lesson_data(1)
