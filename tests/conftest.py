import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def _folder(variable, needed):
    folder = os.environ.get(variable)
    if not folder or not (Path(folder) / needed).exists():
        pytest.skip(f"{variable} does not name a folder with {needed} in it")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def sources():
    """The public data sets, laid out as the `sources` target leaves them."""
    return _folder("METAGAUGE_SOURCES", "atlas")


@pytest.fixture(scope="session")
def samples():
    """Real replies, reference fits and other harnesses' logs."""
    return _folder("METAGAUGE_SAMPLES", "replies")
