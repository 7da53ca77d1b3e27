"""Studies' folders as the first release left them. They may need only what CHANGELOG.md lists."""

import shutil
from pathlib import Path

import pytest

import metagauge
from metagauge.config.load import load_config
from metagauge.core.study import DEFAULT_STUDIES
from metagauge.models.exchange import Reply
from metagauge.pipeline.items import make_items
from metagauge.pipeline.runner import run_protocol

FOLDER = Path(__file__).parent / "folder-1"
ROOT = Path(__file__).parents[2]
RELEASED_BEFORE = "20261225T15"
"""A store's files are named by when they were written."""


def asked_again(study, trial, guided):
    """The table in CHANGELOG.md."""
    if study == "battery":
        return trial.track == "T1"
    if study != "mirror":
        return False
    if trial.experiment == 2 or trial.subcategory == "missed_goal":
        return True
    if trial.experiment == 9:
        return trial.arm in ("C3", "control") or (guided and trial.arm == "C2")
    return guided and trial.channel in ("natural", "stated")


def missing(config, model, study, stores):
    trials, _ = run_protocol(config, model, study, make_items(config, model, study), False, stores)
    return [trial for trial in trials if trial.status == "failed"]


@pytest.mark.parametrize("study", DEFAULT_STUDIES)
def test_a_hosted_model_is_asked_only_what_the_changelog_lists(study, monkeypatch):
    monkeypatch.chdir(FOLDER)
    config = load_config(FOLDER / "config.yaml")
    for trial in missing(config, "scripted", study, FOLDER / "data/raw/responses"):
        assert asked_again(study, trial, guided=False), trial.item_id


@pytest.mark.parametrize(("study", "most"), [("battery", 20), ("mirror", 650)])
def test_so_is_a_guided_local_model(study, most, tmp_path):
    model = "smollm2-1.7b"
    (tmp_path / model).mkdir()
    for file in (ROOT / "data/raw/responses" / model).glob("*.parquet"):
        if file.name < RELEASED_BEFORE:
            shutil.copy(file, tmp_path / model)
    trials = missing(load_config(ROOT / "config.yaml"), model, study, tmp_path)
    assert 0 < len(trials) <= most
    assert all(asked_again(study, trial, guided=True) for trial in trials)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_it_runs_to_the_end_and_leaves_its_files_as_they_were(tmp_path, monkeypatch):
    class Answering:
        def __init__(self, model):
            pass

        async def complete(self, request):
            return Reply("Answer: 1")

        async def close(self):
            pass

    folder = shutil.copytree(FOLDER, tmp_path / "study")
    monkeypatch.setattr("metagauge.models.providers.hosted.provider.HostedProvider", Answering)
    results = metagauge.run(folder=folder)
    assert not results.incomplete
    assert set(results.trials["study"]) == set(DEFAULT_STUDIES)
    assert (results.trials["status"] == "ok").mean() > 0.5
    for file in FOLDER.rglob("*.parquet"):
        assert (folder / file.relative_to(FOLDER)).read_bytes() == file.read_bytes()
