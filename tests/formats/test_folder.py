"""A study's folder as the first release left it."""

import shutil
from pathlib import Path

import pytest

import metagauge

FOLDER = Path(__file__).parent / "folder-1"


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_runs_without_one_new_request(tmp_path, monkeypatch):
    folder = shutil.copytree(FOLDER, tmp_path / "study")

    def sent(model):
        raise AssertionError("a request was sent")

    monkeypatch.setattr("metagauge.models.providers.hosted.provider.HostedProvider", sent)
    results = metagauge.run(folder=folder)
    assert not results.incomplete
    assert set(results.trials["study"]) == {"rescaling", "battery", "probe", "mirror"}
    assert (results.trials["status"] == "ok").mean() > 0.5
