"""Nearly constant confidence, heavy ties and few errors."""

import math

import numpy as np
import pandas as pd
import pytest

from metagauge.measures.basic import mean, paired_difference
from metagauge.measures.comparison import compare, comparison_rows
from metagauge.measures.confidence import confidence_metrics
from metagauge.stats.bootstrap import Resampling, interval
from metagauge.stats.cell_counts import tally
from metagauge.stats.ratings import Binning
from metagauge.validation.edge_cases import nulls, p_values
from metagauge.validation.observers import Observer

PERCENT = (0, 100)
DRAWS = Resampling(499)
NULLS = {(null.case, null.metrics[0]): null for null in nulls()}


def observed(n=240, **traits):
    return Observer(**traits).trials(n, np.random.default_rng(0))


def has_interval(estimate):
    return not (math.isnan(estimate.ci_low) or math.isnan(estimate.ci_high))


def test_no_p_value_rests_on_two_trials():
    spread = observed()
    flat = spread.assign(confidence=100.0)
    flat.loc[flat.index[~flat.correct][:2], "confidence"] = 0.0
    found = compare(flat, spread, (PERCENT, PERCENT), DRAWS, ["auroc2", "meta_i"])
    rows = {row.metric: row.estimate for row in comparison_rows({"pair": found})}
    assert rows["meta_i_difference"].defined
    assert not rows["meta_i_p_holm"].defined
    assert "all but 2 trials (first of the pair), too few for a test" in rows["meta_i_p"].note
    assert rows["auroc2_p"].value < 0.05  # it rests on the other side


def test_few_errors_leave_only_the_exact_test():
    pair = Observer(d_prime=3.3).paired_with(Observer(), 100, np.random.default_rng(0))
    found = compare(*pair, (PERCENT, PERCENT), DRAWS)
    assert [name for name, test in found.items() if test.p.defined] == ["accuracy"]
    assert "errors (first of the pair), too few for a test" in found["brier"].p.note


def test_a_nearly_constant_difference_is_not_tested():
    trials = pd.DataFrame({"before": 50.0, "after": [51.0] * 97 + [10.0, 20.0, 30.0]})
    assert not paired_difference(trials, "after", "before", DRAWS).p.defined
    assert paired_difference(
        trials[-8:] * np.arange(1, 9)[:, None], "after", "before", DRAWS
    ).p.defined


@pytest.mark.parametrize(
    ("case", "metric"),
    [
        ("nearly constant (92%), uninformative", "meta_i"),
        ("two values, uninformative", "meta_i"),
        ("constant, both calibrated", "ece"),
    ],
)
def test_measures_at_their_noise_floor_keep_the_level(case, metric):
    """With no allowance for noise, 14 to 32% of these are significant."""
    null = NULLS[case, "accuracy" if metric == "meta_i" else metric]._replace(metrics=(metric,))
    rng = np.random.default_rng(0)
    found = [p_values(null, 400, rng, Resampling(99, run))[metric] for run in range(80)]
    assert all(p.defined for p in found)
    assert sum(p.value <= 0.05 for p in found) <= 4


def test_every_edge_case_is_a_true_null():
    for null in NULLS.values():
        for metric in set(null.metrics) & set(null.first.truth):
            assert null.first.truth[metric] == pytest.approx(null.second.truth[metric], abs=1e-8)


def test_the_minimum_counts_hold_after_binning():
    """Forty trials differ from the commonest confidence, but all except one share its bin."""
    trials = observed().assign(confidence=[100.0] * 200 + [90.0] * 39 + [10.0])
    found = confidence_metrics(trials, PERCENT, DRAWS, binning=Binning(4, equal_width=True))
    assert found["d_prime"].defined
    for name in ("meta_d", "m_ratio"):
        assert not found[name].defined
        assert "one confidence bin in all but 1 trial" in found[name].note
    assert confidence_metrics(trials, PERCENT, DRAWS)["m_ratio"].defined


def test_meta_i_needs_two_bins():
    trials = observed().assign(confidence=[100.0] * 230 + [90.0] * 10)
    found = confidence_metrics(trials, PERCENT, DRAWS, ["meta_i"], Binning(4, equal_width=True))
    assert found["meta_i"].note == "one confidence bin in all trials"


@pytest.mark.parametrize(("lost", "kept"), [(0, True), (50, True), (51, False), (1000, False)])
def test_an_interval_that_lost_many_resamples_is_empty(lost, kept):
    draws = np.r_[np.full(lost, np.nan), np.linspace(0, 1, 1000 - lost)]
    found = interval(0.5, draws, tally(np.arange(50)))
    assert (found.value, has_interval(found)) == (0.5, kept)
    assert (f"{lost} of 1000 resamples unusable" in found.note) == bool(lost)


def test_an_m_ratio_whose_d_prime_may_be_too_low_has_no_interval():
    found = confidence_metrics(observed(d_prime=0.15), PERCENT, DRAWS)
    assert found["m_ratio"].defined
    assert not has_interval(found["m_ratio"])
    assert has_interval(found["d_prime"])


def test_an_interval_of_no_width_is_empty():
    trials = observed().assign(confidence=90.0, correct=True)
    for found in (
        mean(trials, "confidence", DRAWS),
        *confidence_metrics(trials, PERCENT, DRAWS, ["ece", "brier", "entropy"]).values(),
    ):
        assert found.defined
        assert not has_interval(found)
        assert "the resamples do not vary" in found.note
