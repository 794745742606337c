import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from core.fast import backends

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def outside_data():
    """The folder of public data sets that may not be redistributed: nist/, clean/ and messy/."""
    folder = os.environ.get("DESCENT_LAB_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("DESCENT_LAB_TEST_DATA does not name a folder of outside data")
    return Path(folder)


@pytest.fixture
def break_tensorflow(tmp_path, monkeypatch):
    """Puts a module with this source in TensorFlow's place. Returns a count of the tries to import it."""

    def install(source):
        tries = tmp_path / "tries"
        tries.touch()
        note = f"with open({str(tries)!r}, 'a') as tries: tries.write('x')"
        (tmp_path / "tensorflow.py").write_text(f"{note}\n{source}\n")
        monkeypatch.syspath_prepend(tmp_path)
        for name in ("tensorflow", "core.fast.backends.tensorflow_backend"):
            monkeypatch.delitem(sys.modules, name, raising=False)
        monkeypatch.delitem(backends._loaded, "tensorflow", raising=False)
        monkeypatch.setattr(backends, "_failure", None)
        return lambda: len(tries.read_text())

    return install
