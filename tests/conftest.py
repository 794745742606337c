import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def outside_data():
    """The folder of public data sets that may not be redistributed: nist/, clean/ and messy/."""
    folder = os.environ.get("DESCENT_LAB_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("DESCENT_LAB_TEST_DATA does not name a folder of outside data")
    return Path(folder)
