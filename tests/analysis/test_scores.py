import pandas as pd
import pytest

from metagauge import analyze
from metagauge.analysis import comparisons
from metagauge.errors import UserError
from metagauge.measures.scores import CALIBRATION, Score, auroc2_within, score_metrics
from metagauge.stats.bootstrap import Resampling

NUMBERS = ["value", "ci_low", "ci_high", "n"]


@pytest.fixture
def sharp(trials):
    return trials[trials["model"] == "sharp"].assign(level=lambda t: t["item"] % 3)


def test_every_measure_of_a_score_is_given(run, sharp):
    rows = run(sharp)[0].loc["sharp", "all"]
    score, resampling = Score(sharp["confidence"] / 100), Resampling(100)
    expected = score_metrics(sharp, score, resampling)
    expected["auroc2_within"] = auroc2_within(sharp, score, "level", resampling)
    for name, e in expected.items():
        assert rows.loc[name, NUMBERS].tolist() == pytest.approx([e.value, e.ci_low, e.ci_high, 80])
    assert "within level" in rows["note"]["auroc2_within"]


def test_the_groups_of_auroc2_are_those_named_or_else_the_slices(run, sharp):
    sharp.loc[0, "topic"] = None
    named = run(sharp, "--within", "Topic")[0].loc["sharp", "all", "auroc2_within"]
    sliced = run(sharp, "--by", "Topic")[0].xs("auroc2_within", level="metric")
    assert sliced.index.tolist() == [("sharp", "all")]
    assert sliced.iloc[0].tolist() == named.tolist()
    assert named["n"] == 79
    with pytest.raises(UserError, match="no column 'grade'"):
        run(sharp, "--within", "grade")


def test_groups_that_share_items_are_compared_as_models_are(run, trials):
    models = run(trials)[0].loc["sharp", "versus=vague"]
    prompts = trials.rename(columns={"model": "prompt"}).sample(frac=1, random_state=0)
    table, notes = run(prompts, "--by", "prompt")
    groups = table.loc["trials", "prompt=sharp;versus_prompt=vague"]
    pd.testing.assert_frame_equal(groups, models)
    assert groups["value"]["aurc_difference"] < 0
    assert "Groups of prompt are compared" in notes


def test_an_item_in_several_groups_can_be_resampled_as_one(run, sharp):
    once = sharp.assign(keep=sharp["confidence"] > 60).drop(columns="confidence")
    twice = pd.concat(once.assign(prompt=prompt) for prompt in "ab")
    apart, notes = run(twice, "--by", "prompt")
    assert "may be too narrow. To allow" in notes
    assert "--model COLUMN" in notes
    together, notes = run(twice, "--by", "prompt", "--cluster", "item")
    assert "may be too narrow. To allow" not in notes
    assert "are compared" in notes
    lows = [table["ci_low"]["sharp", "all", "accuracy"] for table in (together, apart)]
    assert lows[0] < lows[1] - 0.02


def test_crossed_groups_are_compared_along_one_column(run, trials, monkeypatch):
    prompts = trials.rename(columns={"model": "prompt"}).assign(keep=trials["confidence"] > 60)
    prompts, by = prompts.drop(columns="confidence"), ("--by", "prompt", "--by", "topic")
    tests = run(prompts, *by)[0].loc["trials"].xs("accuracy_p_holm", level="metric")
    assert tests.index.tolist() == [f"prompt=sharp;topic={t};versus_prompt=vague" for t in "xy"]
    assert set(tests["note"]) == {"Holm over 2 tests"}
    repeated = run(pd.concat([prompts] * 2), *by)[1]
    assert "in which item ids repeat are not compared" in repeated
    monkeypatch.setattr(comparisons, "MOST_SLICED_COMPARISONS", 1)
    notes = run(prompts, *by)[1]
    assert "too many" in notes
    assert "are compared" not in notes


def test_a_score_that_is_no_probability(run, trials):
    trials = trials[trials["item"] < 40]
    stated = run(trials)[0]
    doubts = trials.assign(entropy=3 - trials["confidence"] / 40).drop(columns="confidence")
    with pytest.raises(UserError, match="--surer lower"):
        run(doubts, "--confidence", "entropy")
    table, _ = run(doubts, "--confidence", "entropy", "--surer", "lower", "--out", "out")
    metrics = set(table.index.get_level_values("metric"))
    assert {"auroc2", "prr", "brier_logistic", "auroc2_p", "aurc_p"} <= metrics
    assert not metrics.intersection(CALIBRATION)
    assert table["value"].tolist() == pytest.approx(stated["value"][table.index].tolist())
    with pytest.raises(ValueError, match="higher or lower"):
        analyze(trials, surer="up")
    with pytest.raises(ValueError, match="only one of the two"):
        analyze(trials, (0, 100), surer="higher")
