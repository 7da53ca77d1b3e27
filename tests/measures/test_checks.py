import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.measures.checks import data_checks
from metagauge.studies.battery.published_data import read_battery

SCALE = (0, 100)


def run(model, seed, n=300, values=(60, 70, 80, 90, 95, 100)):
    rng = np.random.default_rng(seed)
    confidence = rng.choice(values, n).astype(float)
    correct = rng.random(n) < confidence / max(values)
    return pd.DataFrame(
        {"model": model, "item_id": range(n), "confidence": confidence, "correct": correct}
    )


def only_finding(*runs, scale=SCALE):
    ((model, finding),) = data_checks(pd.concat(runs), scale)
    return f"{model}: {finding}"


@given(
    st.integers(0, 10**6),
    st.sampled_from([(range(101), SCALE), (range(1, 6), (1, 5)), ((85, 95, 95, 95, 100), SCALE)]),
)
def test_sound_trials_raise_nothing(seed, design):
    values, scale = design
    trials = pd.concat([run(name, seed + at, values=values) for at, name in enumerate("abc")])
    assert data_checks(trials, scale) == []


@pytest.mark.parametrize(("default", "unit"), [(50, 1), (0, 1), (50, 0.01)])
def test_a_default_put_in_for_missing_confidences_is_flagged(default, unit):
    trials = run("a", 0, values=(80, 90, 95, 100))
    trials.loc[:99, "confidence"] = default
    found = only_finding(trials.assign(confidence=trials.confidence * unit), scale=(0, 100 * unit))
    assert f"100 of 300 confidences (33%) are exactly {default * unit:g}" in found


def test_a_pile_that_accuracy_bears_out_is_not_flagged():
    assert data_checks(run("a", 0, values=(50, 95, 100)), SCALE) == []


def test_a_nearly_constant_confidence_is_flagged():
    assert "exactly 95, which leaves little" in only_finding(run("a", 0, values=(95,)))


def test_a_partial_run_is_flagged():
    found = only_finding(run("a", 0), run("b", 1, n=120))
    assert found == "b: Partial run: 120 trials, where the fullest has 300."


def test_duplicated_rows_are_flagged_and_make_no_other_run_partial():
    first = run("a", 0)
    assert "a: 40 duplicated rows" in only_finding(first, first[:40], run("b", 1))


def test_repeats_and_ids_that_restart_are_not_duplicates():
    first = run("a", 0)
    assert data_checks(pd.concat([first.assign(repeat=0), first.assign(repeat=1)]), SCALE) == []
    assert data_checks(pd.concat([first, run("a", 1)]), SCALE) == []


def test_one_models_file_under_two_names_is_flagged():
    first = run("a", 0)
    found = only_finding(first, first.assign(model="b")[::-1], run("c", 1))
    assert found.startswith("a: The same replies as b on all 300 shared trials. One may be a copy")
    unnumbered = first.drop(columns="item_id")
    assert only_finding(unnumbered, unnumbered.assign(model="b")) == found


def test_any_column_may_be_missing_or_empty():
    trials = pd.concat([run("a", 0), run("b", 1)])
    for column in ("item_id", "confidence", "correct"):
        assert data_checks(trials.drop(columns=column), SCALE) == []
        assert data_checks(trials.assign(**{column: None}), SCALE) == []
    assert data_checks(trials.drop(columns="model"), SCALE) == []
    assert data_checks(trials[:0], SCALE) == []
    assert data_checks(trials[["model"]], SCALE) == []


def test_the_batterys_copied_files_are_found(sources):
    found = data_checks(read_battery(sources / "battery"), by=["track"])
    copies = {(model, finding.split(" on all")[0]) for model, finding in found if "copy" in finding}
    assert ("GPT-5.4", "T6: The same replies as GPT-5.4 mini") in copies
    assert any(model.startswith("Gemma") and text.startswith("T2") for model, text in copies)
