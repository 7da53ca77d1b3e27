"""The pilot, on simulated observers whose skill depends on the level."""

import asyncio
from statistics import NormalDist

from metagauge.models.providers.simulated.settings import SimulatedSettings
from metagauge.models.session import Session
from metagauge.studies.pilot import run_pilot

PROFILES = {
    "frontier": [0.99, 0.99, 0.99, 0.99, 0.98, 0.86, 0.75, 0.65],
    "steep": [0.99, 0.93, 0.78, 0.57, 0.52, 0.52, 0.51, 0.51],
    "small": [0.75, 0.58, 0.54, 0.52, 0.51, 0.52, 0.51, 0.51],
}
"""Accuracy with two options, by level."""


def observer(accuracies, seed=0):
    skills = {level: 2 * NormalDist().inv_cdf(p) for level, p in enumerate(accuracies, 1)}
    return SimulatedSettings(name="m", level_d_prime=skills, seed=seed)


def piloted(model, stores, send=True):
    async def work():
        async with Session(model, stores, send) as session:
            return await run_pilot(session, 0)

    return asyncio.run(work())


def test_it_lands_within_the_range_in_nine_runs_of_ten(tmp_path):
    for name, accuracies in PROFILES.items():
        found = [
            piloted(observer(accuracies, seed), tmp_path / f"{name}{seed}") for seed in range(10)
        ]
        assert all(each.usage.counts["sent"] <= 200 and not each.problem for each in found)
        assert sum(0.6 <= accuracies[each.level - 1] <= 0.85 for each in found) >= 9, name


def test_the_choice_outlasts_a_change_of_grading(tmp_path, monkeypatch):
    model = observer(PROFILES["small"])
    first = piloted(model, tmp_path)
    monkeypatch.setattr("metagauge.studies.trial.is_correct", lambda *_: True)
    again = piloted(model, tmp_path)
    assert (again.level, again.scores) == (first.level, first.scores)
    assert not again.usage.counts["sent"]
