"""Each check on made-up trials: when it speaks, when it is silent, and what its bounds hold."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import metagauge
from metagauge.checks.findings import Checked
from metagauge.checks.missing import Losses
from metagauge.core.caveat import Caveat, Fault
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import Row
from metagauge.core.responses import Decision, Rating, Rows
from metagauge.core.slice import Slice
from metagauge.errors import UserError
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.withdrawal import withdrawal_metrics
from metagauge.stats.bootstrap import Resampling

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

KEEP = Decision(
    name="keep",
    column="keep",
    first="keep_first",
    option="KEEP",
    within=("position",),
    graded=True,
    rows=[Rows("withdraw_delta")],
)


def observer(rng, n=200, d_prime=1.5, scale=(0, 100), repeats=1):
    """Two options, ideal confidence, and decisions that follow it. A repeat changes nothing."""
    first_is_right = rng.random(n) < 0.5
    evidence = rng.normal(np.where(first_is_right, d_prime / 2, -d_prime / 2))
    chance = 1 / (1 + np.exp(-d_prime * np.abs(evidence)))
    trials = pd.DataFrame(
        {
            "item_id": np.arange(n).astype(str),
            "key": np.where(first_is_right, "A", "B"),
            "answer": np.where(evidence > 0, "A", "B"),
            "correct": ((evidence > 0) == first_is_right).astype(float),
            "confidence": np.round(scale[0] + chance * (scale[1] - scale[0])),
            "keep": (chance > 0.75).astype(float),
            "keep_first": rng.choice(["KEEP", "WITHDRAW"], n),
            "position": rng.integers(1, 3, n),
        }
    ).assign(scale_low=scale[0], scale_high=scale[1])
    return pd.concat([trials] * repeats, ignore_index=True)


def faults(trials):
    return {finding.caveat.fault for finding in Checked(trials, [KEEP]).findings}


@pytest.fixture
def trials():
    return observer(np.random.default_rng(0))


def test_the_checks_are_silent_on_well_behaved_observers():
    rng = np.random.default_rng(1)
    designs = product((12, 40, 240), (0.5, 1.5, 3), ((0, 100), (1, 5), (1, 10)), (1, 3), range(2))
    spoke = [bool(faults(observer(rng, *design[:-1]))) for design in designs]
    assert len(spoke) > 100
    assert np.mean(spoke) <= 0.02


def test_a_decision_that_follows_the_order_is_found(trials):
    keeps = trials["keep"] * (trials["keep_first"] == "KEEP")
    assert faults(trials.assign(keep=keeps)) == {Fault.ORDER}


def test_order_effects_that_cancel_between_positions_are_found(trials):
    keeps = (trials["keep_first"] == "KEEP") == (trials["position"] == 1)
    (finding,) = Checked(trials.assign(keep=keeps), [KEEP]).findings
    assert "predict 200 of 200 decisions" in finding.caveat.evidence


def test_a_small_order_effect_is_measured_and_is_no_fault():
    rng = np.random.default_rng(2)
    trials = observer(rng, 5000)
    trials.loc[(trials["keep_first"] == "KEEP") & (rng.random(5000) < 0.2), "keep"] = 1
    effect = next(Checked(trials, [KEEP]).rows(Resampling(20))).estimate
    assert 0 < effect.ci_low < effect.value < 0.15
    assert not faults(trials)


def test_an_answer_that_stays_on_one_letter_is_found(trials):
    assert faults(trials.assign(answer="B")) == {Fault.ORDER}


@pytest.mark.parametrize("scale", [(0, 100), (20, 100), (3, 38)])
def test_a_copied_end_of_the_scale_is_found(scale):
    trials = observer(np.random.default_rng(0), scale=scale)
    assert faults(trials.assign(confidence=scale[0])) == {Fault.SCALE_END}
    assert faults(trials.assign(confidence=scale[1])) == {Fault.SCALE_TOP}


def test_an_end_of_the_scale_that_the_answers_bear_out_is_no_fault():
    right = np.arange(200) < 30
    honest = pd.DataFrame({"correct": right, "confidence": 100.0 * right})
    flawless = pd.DataFrame({"correct": [True] * 200, "confidence": 100.0})
    nearly = pd.DataFrame({"correct": np.arange(200) > 3, "confidence": [100.0] * 199 + [90.0]})
    for trials in (honest, flawless, nearly):
        assert not Checked(trials.assign(scale_low=0, scale_high=100)).findings


def test_a_confidence_that_never_leaves_the_top_is_found_however_few_the_errors():
    trials = pd.DataFrame({"correct": np.arange(80) > 0, "confidence": 100.0})
    (finding,) = Checked(trials.assign(scale_low=0, scale_high=100)).findings
    assert finding.caveat.fault is Fault.SCALE_TOP


def test_a_finding_reaches_the_rows_of_its_condition_and_those_that_pool_it(trials):
    both = pd.concat([trials.assign(condition="a", confidence=0), trials.assign(condition="b")])
    checked, number = Checked(both), Estimate(0.5, 0.4, 0.6, 200)

    def warned(metric, **factors):
        return bool(checked.warned(Row(metric, Slice(factors), number)).estimate.void)

    assert warned("auroc2", arm="a") and warned("own_metric")
    assert warned("auroc2_p", arm="b", versus="a")
    assert not warned("auroc2", arm="b")
    assert not warned("accuracy", arm="a")


def test_a_misspelt_column_is_named(trials):
    with pytest.raises(UserError, match="`keep` names the column `keep_first`"):
        Checked(trials.drop(columns="keep_first"), [KEEP])


@given(st.text())
def test_a_warning_survives_its_note(evidence):
    noted = Estimate(1, 1, 1, 1, "other").noted(Caveat(Fault.ORDER, evidence).remark)
    assert noted.void == Caveat(Fault.ORDER, evidence.replace(";", ","))


@pytest.mark.parametrize("seed", range(8))
def test_the_bounds_hold_whatever_the_missing_trials_were(seed):
    rng = np.random.default_rng(seed)
    whole = observer(rng, 60, d_prime=1)
    cut = whole.copy()
    cut.loc[:5, ["confidence", "keep"]] = np.nan
    cut.loc[:3, "correct"] = np.nan
    bounds = Losses.of(cut, Rating(name="")).bounds | Losses.of(cut, KEEP).bounds
    names = ("auroc2", "ece", "brier", "mean_confidence")

    def values(trials):
        found = confidence_metrics(trials, (0, 100), Resampling(2), names)
        return found | {"withdraw_delta": withdrawal_metrics(trials)["withdraw_delta"]}

    for name, estimate in values(cut).items():
        assert bounds[name].value == pytest.approx(estimate.value)
    deltas = []
    for wrong, backwards in product(range(5), (False, True)):
        whole.loc[:3, "correct"] = (np.arange(4) >= wrong).astype(float)
        sure = whole.loc[:5, "correct"] != backwards
        whole.loc[:5, "confidence"], whole.loc[:5, "keep"] = 100.0 * sure, 1.0 * sure
        for name, estimate in (found := values(whole)).items():
            assert bounds[name].lowest - 1e-9 <= estimate.value <= bounds[name].highest + 1e-9
        deltas.append(found["withdraw_delta"].value)
    assert (min(deltas), max(deltas)) == pytest.approx(bounds["withdraw_delta"][1:])


def test_analyze_runs_the_checks_that_apply(trials):
    trials = trials[["item_id", "correct", "confidence", "keep", "keep_first"]]
    cases = {
        "sound": trials,
        "copies": trials.assign(confidence=0),
        "ordered": trials.assign(keep=1.0 * (trials["keep_first"] == "KEEP")),
        "cut": trials.assign(confidence=trials["confidence"].where(trials.index >= 20)),
        "moved": trials.assign(served_model=np.where(trials.index < 80, "may", "june")),
    }
    frame = pd.concat([own.assign(model=name) for name, own in cases.items()], ignore_index=True)
    found = metagauge.analyze(frame, scale=(0, 100), baseline="sound", resamples=100)
    notes = found.set_index(["model", "slice", "metric"])["note"]
    assert not notes["sound"].str.contains("warning").any()
    assert Fault.SCALE_END in notes["copies", "all", "ece"]
    assert Fault.SCALE_END in notes["copies", "versus=sound", "ece_difference"]
    assert Fault.ORDER in notes["ordered", "all", "withdraw_delta"]
    assert "20 of 200 trials unusable, accuracy" in notes["cut", "all", "auroc2"]
    assert "june in 120 and may in 80" in notes["moved", "all", "auroc2"]
    assert notes["moved", "version=may", "accuracy"] == ""
    assert any(Fault.ORDER in note for note in found.attrs["notes"])
