import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from metagauge.errors import UserError
from metagauge.measures.confidence import METRICS, confidence_metrics, reliability
from metagauge.measures.sensitivity import rounded_onto, rows_with_sensitivity
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.meta_d import meta_d
from metagauge.validation.observers import Observer

DRAWS = Resampling(200)
PERCENT = (0, 100)


def measure(scale=PERCENT, **columns):
    return confidence_metrics(pd.DataFrame(columns), scale, DRAWS)


@pytest.fixture
def trials():
    return Observer(family_size=3).trials(300, np.random.default_rng(0))


@pytest.mark.parametrize(("confidence", "ece"), [([0.95, 1.0], 0.475), ([0.7, 0.75], 0.225)])
@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_ece_bin_edges(confidence, ece, dtype):
    found = measure((0, 1), confidence=np.array(confidence, dtype), correct=[1, 0])
    assert found["ece"].value == pytest.approx(ece)


def test_values_agree_with_independent_formulas(trials):
    found = {name: e.value for name, e in confidence_metrics(trials, PERCENT, DRAWS).items()}
    stated, right = trials.confidence / 100, trials.correct
    pairs = right.sum() * (~right).sum()
    shares = stated.value_counts(normalize=True)
    gaps = (right - stated).groupby(np.minimum(trials.confidence // 10, 9)).sum()
    expected = {
        "auroc2": stats.mannwhitneyu(stated[right], stated[~right]).statistic / pairs,
        "brier": ((stated - right) ** 2).mean(),
        "ece": gaps.abs().sum() / 300,
        "top1_share": shares.iloc[0],
        "top3_share": shares.iloc[:3].sum(),
        "distinct_values": len(shares),
        "entropy": stats.entropy(shares, base=2),
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


def test_two_option_trials_get_the_two_class_model():
    s1, s2 = [30, 25, 22, 20, 14, 9, 5, 3], [2, 4, 6, 9, 17, 23, 26, 25]
    cell = np.concatenate([np.repeat(np.arange(8), counts) for counts in (s1, s2)])
    second = np.arange(len(cell)) >= sum(s1)
    found = measure(
        key=np.where(second, "B", "A"),
        correct=second == (cell >= 4),
        confidence=np.array([90, 80, 70, 60, 60, 70, 80, 90])[cell],
    )
    expected = meta_d(s1, s2)
    for name in ("d_prime", "meta_d", "m_ratio"):
        assert found[name].value == pytest.approx(getattr(expected, name))
        assert "symmetric" not in found[name].note


@pytest.mark.parametrize(
    ("two_option", "n", "note"),
    [(200, 200, "two-option trials only"), (20, 300, "symmetric"), (0, 300, "symmetric")],
)
def test_the_note_names_the_model(trials, two_option, n, note):
    trials["form"] = np.where(trials.index < two_option, "two_option", "multiple_choice")
    estimate = confidence_metrics(trials, PERCENT, DRAWS, ["m_ratio"])["m_ratio"]
    assert estimate.defined
    assert estimate.n == n
    assert note in estimate.note


def test_neither_row_order_nor_the_choice_of_metrics_matters(trials):
    everything = confidence_metrics(trials, PERCENT, DRAWS)
    shuffled = trials.sample(frac=1, random_state=1)
    for name in METRICS:
        assert confidence_metrics(shuffled, PERCENT, DRAWS, [name]) == {name: everything[name]}


def test_missing_is_never_wrong():
    found = measure(
        (3, 38),
        correct=pd.array([True, True, False, None, True]),
        confidence=[35, None, None, None, 12.5],
        stated=[35, None, 90, None, 12.5],
    )
    assert (found["accuracy"].value, found["accuracy"].n) == (0.75, 4)
    assert found["brier"].n == 2
    assert (found["violation_rate"].value, found["violation_rate"].n) == (1 / 3, 3)
    assert found["non_integer_rate"].value == 1 / 3
    assert found["round_share"].value == 0.5


@pytest.mark.parametrize(
    ("scale", "chance"), [((0, 5), 2 / 6), ((0, 20), 5 / 21), ((3, 38), 7 / 36), ((0, 1), 21 / 101)]
)
def test_chance_of_a_round_number(scale, chance):
    assert measure(scale, correct=[1], confidence=[scale[1]])["round_chance"].value == chance


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"correct": True}, "no errors"),
        ({"correct": False}, "no right answers"),
        ({"confidence": 100}, "constant confidence"),
        ({"confidence": None}, "no trials with a confidence"),
        ({"key": "A"}, "one stimulus class"),
        ({"correct": np.arange(300) > 8}, "only 9 errors"),
        ({"correct": np.arange(300) % 4 < 2}, "d' is"),
    ],
)
def test_degenerate_trials_are_named(trials, change, reason):
    estimate = confidence_metrics(trials.assign(**change), PERCENT, DRAWS)["m_ratio"]
    assert not estimate.defined
    assert reason in estimate.note


def test_one_error_in_twenty_keeps_a_wide_interval_and_counts_unusable_draws():
    auroc2 = measure(correct=np.arange(20) > 0, confidence=np.arange(20) * 5)["auroc2"]
    assert auroc2.value == 1
    assert auroc2.ci_low < 0.6
    assert "resamples unusable" in auroc2.note


def test_constant_confidence_is_chance_discrimination(trials):
    auroc2 = confidence_metrics(trials.assign(confidence=80), PERCENT, DRAWS)["auroc2"]
    assert auroc2.ci_low < auroc2.value == 0.5 < auroc2.ci_high
    assert auroc2.note == "constant confidence"


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([True, False, None]),
            st.sampled_from([0, 50, 72.5, 100, 130, np.inf, None]),
            st.sampled_from(["A", "B", None]),
            st.sampled_from([*range(12), None]),
        ),
        max_size=60,
    )
)
@pytest.mark.filterwarnings("error")
def test_every_metric_has_an_interval_or_a_reason(rows):
    frame = pd.DataFrame(rows, columns=["correct", "confidence", "key", "family"])
    for estimate in confidence_metrics(frame, PERCENT, Resampling(30)).values():
        assert estimate.ci_low <= estimate.value <= estimate.ci_high or (
            np.isnan(estimate.ci_low) and estimate.note
        )


def test_continuous_confidence_is_exact_in_value_and_grouped_for_resampling():
    rng = np.random.default_rng(0)
    stated = rng.random(6000)
    right = rng.random(6000) < stated
    found = measure((0, 1), correct=right, confidence=stated)
    losses = (stated - right) ** 2
    assert found["brier"].value == pytest.approx(losses.mean())
    reach = (found["brier"].ci_high - found["brier"].ci_low) / 2
    assert reach == pytest.approx(1.96 * stats.sem(losses), rel=0.2)
    assert "grouped" in found["brier"].note
    assert found["ece"].ci_low == 0


def test_a_backward_scale_is_refused():
    with pytest.raises(UserError, match="100:0"):
        measure((100, 0), correct=[1], confidence=[5])


def test_reliability_bins():
    frame = pd.DataFrame({"confidence": [90, 100, 100, 100, 20], "correct": [1, 1, 0, 1, 0]})
    points = [(at, e.value, e.n) for at, e in reliability(frame, PERCENT)]
    assert points == [(0.2, 0, 1), (0.975, 0.75, 4)]


def test_sensitivity_rows_rebin_and_clip(trials):
    trials["stated"] = trials.confidence.where(trials.index >= 30, 150)
    trials["confidence"] = trials.confidence.where(trials.index >= 30)
    rows = rows_with_sensitivity(trials, PERCENT, DRAWS)
    found = {str(row.slice): row.estimate for row in rows if row.metric == "m_ratio"}
    assert {where: e.n for where, e in found.items()} == {
        "all": 270,
        "bins=3": 270,
        "bins=6": 270,
        "bins=4-equal-width": 270,
        "violations=clipped": 300,
    }
    assert len({e.value for e in found.values()}) == 5
    assert found["all"] == confidence_metrics(trials, PERCENT, DRAWS, ["m_ratio"])["m_ratio"]


def test_rounding_onto_another_scale():
    frame = pd.DataFrame({"confidence": [0, 2, 3, 97.5, 100, None]})
    rounded = rounded_onto(frame, PERCENT, (0, 20)).confidence.tolist()
    assert rounded == pytest.approx([0, 0, 1, 20, 20, np.nan], nan_ok=True)


@pytest.mark.parametrize(("others", "defined"), [(2, False), (9, False), (10, True)])
def test_a_few_stray_confidences_give_no_meta_d(others, defined):
    order = np.arange(200)
    found = measure(correct=order % 4 > 0, confidence=np.where(order < others, 60, 90))
    assert found["m_ratio"].defined == found["meta_d"].defined == defined
    assert defined or f"one confidence in all but {others} trials" in found["m_ratio"].note
    assert found["auroc2"].defined and found["d_prime"].defined
