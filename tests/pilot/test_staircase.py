"""The pilot, on simulated observers whose skill depends on the level."""

import asyncio

from benchmarks.pilot import PROFILES, observer
from metagauge.models.session import Session
from metagauge.studies.pilot import Pilot, Score, run_pilot


def piloted(model, stores, send=True):
    async def work():
        async with Session(model, stores, send) as session:
            return await run_pilot(session, 0)

    return asyncio.run(work())


def test_it_lands_within_the_range_in_nine_runs_of_ten(tmp_path):
    for name in ("small", "frontier"):
        accuracies = PROFILES[name]
        found = [
            piloted(observer(accuracies, seed), tmp_path / f"{name}{seed}") for seed in range(10)
        ]
        assert all(each.usage.counts["sent"] <= 200 and not each.problem for each in found)
        assert sum(0.6 <= accuracies[each.level - 1] <= 0.85 for each in found) >= 9, name


def test_where_no_level_suits_a_lucky_round_does_not_decide():
    assert Pilot({1: Score(66, 144), 2: Score(14, 24), 4: Score(8, 24)}).level == 1
    assert Pilot({4: Score(24, 24), 6: Score(21, 24), 8: Score(136, 144)}).level == 8


def test_the_choice_outlasts_a_change_of_grading(tmp_path, monkeypatch):
    model = observer(PROFILES["small"], 0)
    first = piloted(model, tmp_path)
    monkeypatch.setattr("metagauge.studies.trial.is_correct", lambda *_: True)
    again = piloted(model, tmp_path)
    assert (again.level, again.scores) == (first.level, first.scores)
    assert not again.usage.counts["sent"]
