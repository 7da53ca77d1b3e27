import pytest

from metagauge.models.providers.hosted import provider
from metagauge.models.providers.hosted.batches import account, queue
from tests.batches.server import KEY, BatchServer


@pytest.fixture
def server():
    with BatchServer() as running:
        yield running


@pytest.fixture(autouse=True)
def _quick(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.setenv("TEST_KEY", KEY)
    monkeypatch.setattr(provider, "FIRST_BACKOFF", 0.001)
    monkeypatch.setattr(queue, "FIRST_POLL_SECONDS", 0.001)
    monkeypatch.setattr(account, "SETTLE_SECONDS", 0.02)
