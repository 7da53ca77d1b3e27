"""The committed replies, which also pin every released prompt, item and store key."""

from pathlib import Path

import pytest

from metagauge.config.load import load_config
from metagauge.pipeline.items import make_items
from metagauge.pipeline.runner import run_protocol

ROOT = Path(__file__).parents[2]
CONFIG = load_config(ROOT / "config.yaml")


def replayed(model, study):
    return run_protocol(CONFIG, model, study, make_items(CONFIG, model, study), send=False)


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize(("model", "study"), CONFIG.branches)
def test_the_default_config_has_nothing_to_send(model, study):
    trials, tally = replayed(model, study)
    assert trials
    assert tally.counts["failed"] == 0
    assert not tally.changed_decisions


def test_the_largest_model_makes_enough_errors_and_not_too_many():
    trials = [t for t in replayed("smollm2-1.7b", "rescaling")[0] if t.condition == "0-100"]
    assert len(trials) >= 200
    assert sum(trial.form == "two_option" for trial in trials) >= 0.75 * len(trials)
    assert 0.60 <= sum(trial.correct is True for trial in trials) / len(trials) <= 0.85
