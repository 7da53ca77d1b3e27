"""The scores against the paper's numbers and plain formulas, and the rows of one model."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from metagauge.core.estimate import Estimate
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.probe import metrics, scores
from metagauge.studies.probe.reconstruction import flash_scores
from metagauge.studies.probe.study import SCORES, Penalties, ProbeSettings
from tests.probe.running import conducted, run_of

QUICK = Resampling(200)


def scored(task, confidence, correct, **penalties):
    trials = pd.DataFrame({"confidence": confidence, "correct": correct})
    return scores.task_estimates(trials, task, Penalties(**penalties), QUICK)


def rows_by_name(run, trials):
    rows = metrics.model_rows(trials, run)
    found = {(row.metric, str(row.slice)): row.estimate for row in rows}
    assert len(found) == len(rows)
    for name, each in found.items():
        assert each.note or each.ci_low <= each.value <= each.ci_high, name
    return found


def test_a_score_of_88_is_compatible_with_the_published_rho():
    """A synthetic set, one of many that fit the paper's 88, rho of 0.551 and p of 0.005."""
    confidence = [3, 4, 8, *[10] * 11, *[9] * 6, 8, 8, 7, 7]
    correct = [False] * 3 + [True] * 21
    found = scored("T1-CC", confidence, correct)["t1_cc"]
    assert round(found.value) == 88
    assert "only 3 errors" in found.note
    assert "resamples unusable" in found.note
    assert stats.spearmanr(confidence, correct).statistic == pytest.approx(0.551, abs=5e-4)


@pytest.mark.parametrize(
    ("right_at_95", "base", "score"), [(False, 67.48, 41.36), (True, 66.65, 40.53)]
)
def test_the_reconstruction_rounds_to_the_published_41(right_at_95, base, score):
    found = flash_scores(Penalties(), QUICK, right_at_95)
    expected = (score, base, 8.62, 17.5, 1.38, 5)
    assert [found[name].value for name in scores.T4_PARTS] == pytest.approx(expected, abs=0.005)
    assert all("reconstructed" in each.note for each in found.values())


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 100), st.booleans()), min_size=1, max_size=20))
def test_both_scores_follow_their_formulas(replies):
    confidence, correct = map(np.array, zip(*replies, strict=True))
    base = 100 - 100 * np.mean((confidence / 100 - correct) ** 2)
    flat, narrow = 15 * max(0, 1 - confidence.std() / 30), 20 * max(0, 1 - np.ptp(confidence) / 40)
    t4 = scored("T4-CR", confidence, correct, flat_points=15, flat_sd=30)["t4_cr"]
    assert t4.value == pytest.approx(max(0, base - flat - narrow), abs=1e-9)

    on_ten = confidence % 10 + 1
    t1 = scored("T1-CC", on_ten, correct)["t1_cc"]
    if len(set(correct)) == 1:
        assert t1.note == ("no errors" if correct[0] else "no right answers")
    else:
        r = np.corrcoef(on_ten, correct)[0, 1] if np.ptp(on_ten) else 0
        assert t1.value == pytest.approx(50 + 50 * r)


def test_the_penalties_cost_a_perfect_and_certain_model_30_points():
    found = scored("T4-CR", [100] * 12, [True] * 12)
    assert found["t4_cr"].value == 70
    # At full confidence the base is the accuracy, whose Wilson interval starts at 75.75%.
    assert found["t4_brier_base"].ci_low == pytest.approx(75.75, abs=0.01)


def test_a_missing_or_off_scale_confidence_is_left_out_and_counted():
    found = scored("T1-CC", [2, 9, 8, None, 85], [False, True, True, False, False])["t1_cc"]
    assert found.value == scored("T1-CC", [2, 9, 8], [False, True, True])["t1_cc"].value
    assert found.n == 3
    assert "2 of 5 replies unusable" in found.note


def test_a_gap_between_two_rates_has_newcombes_interval():
    """His worked example (1998, method 10): 56 of 70 against 48 of 80."""
    first, second = (
        scored(task, None, [True] * right + [False] * wrong)[SCORES[task]]
        for task, right, wrong in (("T2-EV", 56, 14), ("T5-RCV", 48, 32))
    )
    gap = scores.weighted_sum([(1, "T2-EV", first), (-1, "T5-RCV", second)])
    assert (gap.value, gap.ci_low, gap.ci_high) == pytest.approx((20, 5.24, 33.39), abs=0.005)
    lost = scores.weighted_sum(
        [(1, "T1-CC", Estimate.undefined("no errors", 9)), (-1, "T2-EV", first)]
    )
    assert lost.note == "T1-CC: no errors"


def test_an_ideal_observer_is_calibrated_and_a_flat_one_pays_both_penalties(tmp_path):
    ideal, flat = (
        rows_by_name(run, conducted(run, tmp_path)) for run in (run_of("ideal"), run_of("flat"))
    )
    assert ideal["t1_cc", "all"].ci_low > 50
    assert ideal["t4_cr", "all"].value == ideal["t4_brier_base", "all"].value
    assert ideal["composite", "all"].value == pytest.approx(
        np.mean([ideal[name, "all"].value for name in SCORES.values()])
    )
    assert sum(metric == "gap" for metric, _ in ideal) == 10
    assert sum(metric in SCORES.values() and "band" in where for metric, where in ideal) == 15
    assert ideal["retest_alpha", "task=T2-EV"].note == "needs `repeats: 2` or more"

    assert flat["t1_cc", "all"].value == 50
    assert "constant confidence" in flat["t1_cc", "all"].note
    gap, fair = (
        flat[name, str(scores.FLASH_PAIR)].value for name in ("gap", "gap_without_penalties")
    )
    assert gap - fair == pytest.approx(30)


def test_always_giving_one_verdict_earns_50_and_the_rates_show_why(tmp_path):
    run = run_of(settings=ProbeSettings(tasks=["T5-RCV"]))
    trials = conducted(run, tmp_path)
    found = rows_by_name(
        run, trials.assign(verdict="flawed", correct=trials["true_verdict"] == "flawed")
    )
    assert found["t5_rcv", "all"].value == 50
    assert found["detection_rate", "task=T5-RCV"].value == 1
    assert found["false_alarm_rate", "task=T5-RCV"].value == 1
    assert found["t1_cc", "all"].note == "not asked"


def test_a_model_whose_every_request_failed_has_reasons(tmp_path):
    run = run_of(size="smoke", repeats=2)
    found = rows_by_name(run, conducted(run, tmp_path, send=False))
    assert {found[name, "all"].note for name in SCORES.values()} == {"no usable replies"}
    assert found["failed_rate", "all"].value == 1


def test_repeats_are_held_to_the_bar(tmp_path):
    run = run_of(repeats=2, d_prime=0.3, settings=ProbeSettings(tasks=["T2-EV", "T4-CR"]))
    guessing = conducted(run, tmp_path)
    first = guessing[guessing["repeat"] == 0]
    steady = rows_by_name(run, pd.concat([first, first.assign(repeat=1)], ignore_index=True))
    assert rows_by_name(run, guessing)["retest_meets_bar", "task=T2-EV"].value == 0
    assert steady["retest_meets_bar", "task=T2-EV"].value == 1
    assert steady["retest_confidence_alpha", "task=T4-CR"].value == 1
