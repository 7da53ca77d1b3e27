import pytest

from metagauge.models.providers.hosted import provider
from tests.hosted.client import KEY
from tests.hosted.server import Server


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("TEST_KEY", KEY)
    monkeypatch.setattr(provider, "FIRST_BACKOFF", 0.002)
