import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import (
    InputError,
    Objective,
    Plan,
    Regression,
    Runner,
    available_memory,
    descend,
    descend_on,
    device_name,
    least_squares,
    tensorflow_problem,
)
from core.fast import backends
from core.fast.compiled import CompiledLoop


def test_numpy_work_never_imports_tensorflow(request):
    script = (
        "import sys, core; core.tensorflow_problem(); core.descend([1, 2, 3], [2, 4, 7]).status;"
        "sys.exit('tensorflow' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=request.config.rootpath).returncode == 0


@pytest.mark.parametrize(
    ("installed", "free", "words"), [(None, 10**10, "not installed"), (True, 3 * 10**8, "only 300 MB")]
)
def test_a_missing_tensorflow_is_explained(installed, free, words, monkeypatch):
    monkeypatch.delitem(sys.modules, "tensorflow", raising=False)
    monkeypatch.setattr(backends, "find_spec", lambda name: installed)
    monkeypatch.setattr(backends, "available_memory", lambda: free)
    assert words in str(tensorflow_problem())
    with pytest.raises(InputError, match=words):
        least_squares([1, 2], [1, 2], backend="tensorflow")


@pytest.mark.parametrize(
    "files",
    [
        {"memory.max": "1000", "memory.current": "700", "memory.stat": "anon 500\ninactive_file 200\n"},
        {"memory/memory.limit_in_bytes": "1000", "memory/memory.usage_in_bytes": "500"},
    ],
)
def test_container_limits_count(files, tmp_path):
    (tmp_path / "memory").mkdir()
    assert available_memory(tmp_path) > 10**6
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert available_memory(tmp_path) == 500


@pytest.mark.parametrize(("loss", "batch"), [("mse", None), ("huber", None), ("mse", 5)])
def test_changed_numbers_compile_nothing(data_a, data_b, loss, batch, tf):
    def compiled(data, delta, runner, plan):
        objective = Objective(Regression(*data, backend="tensorflow"), loss, delta, standardize=delta > 1)
        descend_on(objective, runner, plan)
        program = CompiledLoop(
            objective.fast_problem(plan), [runner], np.zeros(2), None, np.ones((1, 1)), None
        ).program
        return program, program.experimental_get_tracing_count()

    first = compiled(data_a, 1, Runner("adam", 0.1), Plan(50, batch_size=batch))
    assert first[1] >= 1
    assert (
        compiled(data_b, 2.5, Runner("adam", 1, "cosine", beta_1=0.5), Plan(5000, (1, 2), batch, 3)) == first
    )


def test_the_device_is_named(data_a, backend):
    run = descend(*data_a, steps=1, backend=backend)
    assert (run.backend, run.device) == (backend, device_name(backend))
    assert device_name("numpy") == "CPU"


@pytest.mark.parametrize(("loss", "batch"), [("mse", None), ("huber", None), ("absolute", 64)])
def test_a_gpu_is_used_and_agrees_with_numpy(loss, batch, tf):
    if not tf.config.get_visible_devices("GPU"):
        pytest.skip("TensorFlow sees no GPU")
    x, y = np.random.default_rng(0).normal(1, 1, (2, 1_000_003))
    here, there = (
        descend(x, y, loss=loss, steps=50, batch_size=batch, backend=b) for b in ("numpy", "tensorflow")
    )
    assert there.device != "CPU"
    assert "GPU" in backends.get_backend("tensorflow").place((x,))[0].device
    assert_allclose(there.path, here.path, atol=1e-9)
    assert_allclose(
        there.surface.regression.fit.coefficients, here.surface.regression.fit.coefficients, 1e-12
    )
