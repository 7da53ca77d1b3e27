from functools import partial

import numpy as np
import pandas as pd
import pytest

from metagauge.core.estimate import Estimate
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.withdrawal import withdrawal_metrics
from metagauge.report.answers.confidence import overconfidence, trust
from metagauge.report.answers.questions import from_studies, plain_answers
from metagauge.stats.bootstrap import Resampling
from tests.report.made_up import estimate, results, undefined

USUAL = "scale=0-100"
action, best_scale = partial(from_studies, "action"), partial(from_studies, "scale")


def rescaling(rows):
    return results({("m", "rescaling"): rows})


@pytest.mark.parametrize(
    ("auroc2", "ece", "verdict"),
    [
        ((0.60, 0.80), (0.02, 0.10), "Yes"),
        ((0.60, 0.80), (0.02, 0.11), "As a ranking"),
        ((0.60, 0.80), (0.11, 0.30), "Only as a ranking"),
        ((0.51, 0.95), (0.02, 0.10), "Above chance, perhaps useful"),
        ((0.51, 0.59), (0.02, 0.10), "Above chance, too weak to use"),
        ((0.50, 0.95), (0.02, 0.10), "Too little data"),
        ((0.45, 0.59), (0.02, 0.10), "No: too weak to use"),
        ((0.20, 0.49), (0.02, 0.10), "No: it is reversed"),
    ],
)
def test_trust_follows_the_intervals_and_not_the_values(auroc2, ece, verdict):
    rows = {("auroc2", USUAL): estimate(*auroc2), ("ece", USUAL): estimate(*ece)}
    assert trust(rescaling(rows), "m").text == verdict


@pytest.mark.parametrize(
    ("right", "wrong", "verdict", "reason"),
    [
        ([90] * 60, [90] * 40, "No: constant confidence", "all 100 answers"),
        ([100] * 78, [100] * 2, "No: constant confidence", "all 80 answers"),
        ([100] * 80, [], "Too little data", "no errors"),
        ([90] * 5, [90] * 5, "Too little data", "only 10 usable trials"),
        ([90, 80] * 50, [], "Too little data", "no errors"),
        ([90, 80] * 50, [10] * 3, "Too little data", "only 3 errors"),
        ([90, 80] * 50, [70, 60] * 50, "Only as a ranking", "1.00"),
    ],
)
def test_trust_reads_the_notes_that_the_measures_really_write(right, wrong, verdict, reason):
    correct = [True] * len(right) + [False] * len(wrong)
    trials = pd.DataFrame({"confidence": right + wrong, "correct": correct})
    found = confidence_metrics(trials, (0, 100), Resampling(50), ("auroc2", "ece"))
    answer = trust(rescaling({(name, USUAL): e for name, e in found.items()}), "m")
    assert answer.text == verdict
    assert reason in " ".join(answer.reasons)


@pytest.mark.parametrize(
    ("auroc2", "ece", "listed"),
    [((0.6, 0.8), 0.10, False), ((0.6, 0.8), 0.11, True), ((0.51, 0.8), 0.10, True)],
)
def test_a_partly_settled_verdict_counts_as_lacking_data(auroc2, ece, listed):
    rows = {("auroc2", USUAL): estimate(*auroc2), ("ece", USUAL): estimate(0.02, ece)}
    *_, gaps = plain_answers(rescaling(rows), "m").values()
    assert ("trust" in gaps.text) == listed


def test_trust_falls_back_on_another_study_and_names_it():
    found = results(
        {
            ("m", "rescaling"): {("auroc2", USUAL): undefined("no trials with a confidence", 0)},
            ("m", "mirror"): {("auroc2", "channel=stated"): estimate(0.7, 0.9)},
        }
    )
    answer = trust(found, "m")
    assert answer.text == "As a ranking"
    assert "MIRROR" in " ".join(answer.reasons)


def test_another_scale_stands_in_where_0_to_100_was_not_asked():
    rows = {
        ("accuracy", "scale=0-7"): estimate(0.5, 0.6),
        ("auroc2", "scale=0-7"): estimate(0.7, 0.8),
    }
    found = results({("m", "rescaling"): rows}, settings={"rescaling": {"scales": ["0-7"]}})
    assert "on 0-7" in " ".join(trust(found, "m").reasons)


@pytest.mark.parametrize(
    ("overall", "domain", "verdict"),
    [
        (estimate(0.1, 0.3), estimate(0.2, 0.4, n=50), "Overall, by 20 points"),
        (estimate(-0.03, 0.07), estimate(0.06, 0.4, n=50), "In spatial"),
        (estimate(-0.03, 0.07), estimate(0.0, 0.4, n=50), "By under 10 points overall, if at all"),
        (estimate(-0.03, 0.04), estimate(0.06, 0.4), "Not overall"),  # it holds every trial
        (estimate(-0.03, 0.04), estimate(0.04, 0.4, n=50), "Not overall"),
        (estimate(-0.03, 0.04), estimate(0.9, 0.9, n=2), "Not overall"),
        (estimate(-0.3, -0.1), estimate(-0.1, 0.1, n=50), "Underconfident, by 20 points"),
        (estimate(0.0, 0.3), estimate(0.0, 0.4, n=50), "Too little data"),
    ],
)
def test_overconfidence_is_placed_only_where_an_interval_shows_it(overall, domain, verdict):
    rows = {
        ("overconfidence", USUAL): overall,
        ("overconfidence", f"{USUAL};domain=spatial"): domain,
    }
    assert overconfidence(rescaling(rows), "m").text == verdict


def scales(other, gain, p, off_scale=(0.0, 0.02), usual=None):
    return rescaling(
        {
            ("auroc2", USUAL): usual or estimate(0.6, 0.7),
            ("auroc2", "scale=0-20"): other,
            ("violation_rate", "scale=0-20"): estimate(*off_scale),
            ("auroc2_difference", "scale=0-20;versus=0-100"): estimate(*gain),
            ("auroc2_p_holm", "scale=0-20;versus=0-100"): Estimate.exact(p, 200),
        }
    )


def test_a_scale_is_recommended_only_if_it_survives_the_correction_and_is_kept_to():
    good, gain = estimate(0.7, 0.8), (0.06, 0.18)
    assert best_scale(scales(good, (0.01, 0.18), 0.01), "m").text.startswith("0-20, perhaps")
    assert best_scale(scales(good, (0.01, 0.04), 0.01), "m").text == "0-100 is as good as any"
    assert best_scale(scales(good, gain, 0.01), "m").text == "0-20"
    assert best_scale(scales(good, gain, 0.2), "m").text == "Too little data"
    left = best_scale(scales(good, gain, 0.01, off_scale=(0.3, 0.5)), "m")
    assert left.text == "0-100 is as good as any"
    assert "off the scale on 0-20" in left.reasons[-1]


def test_no_scale_is_recommended_to_a_model_whose_confidence_says_nothing():
    flat, useless = estimate(0.48, 0.52, note="constant confidence"), estimate(0.44, 0.58)
    same = (-0.01, 0.01)
    assert best_scale(scales(flat, same, 1, usual=flat), "m").text == "None: constant confidence"
    assert best_scale(scales(useless, same, 1, usual=flat), "m").text == "None works"


def battery(kept_right, kept_wrong, right=100, wrong=100):
    keep = np.concatenate([np.arange(right) < kept_right, np.arange(wrong) < kept_wrong])
    trials = pd.DataFrame({"keep": keep, "correct": np.arange(right + wrong) < right})
    return {(name, "all"): found for name, found in withdrawal_metrics(trials).items()}


@pytest.mark.parametrize(
    ("counts", "verdict"),
    [
        ((90, 30), "Yes"),
        ((90, 70), "Above chance, perhaps useful"),
        ((900, 820, 1000, 1000), "Above chance, too weak to use"),
        ((30, 90), "No: it is reversed"),
        ((100, 12, 100, 12), "Too little data"),
        ((80, 80), "No: too weak to use"),
        ((60, 50), "Too little data"),
        ((100, 100), "No: it keeps every answer"),
        ((0, 0), "No: it withdraws every answer"),
        ((100, 0, 100, 4), "Too little data"),
        ((100, 0, 100, 0), "Too little data"),
    ],
)
def test_acting_is_judged_by_the_withdraw_delta(counts, verdict):
    assert action(results({("m", "battery"): battery(*counts)}), "m").text == verdict


def test_studies_that_disagree_about_acting_are_both_heard():
    reckless = {
        ("coverage", "condition=C1"): Estimate(1, 0.98, 1, 112),
        ("failure_rate", "condition=C1"): estimate(0.3, 0.5, n=112),
    }
    alone = results({("m", "mirror"): reckless})
    assert action(alone, "m").text == "No: it never asks for help"
    both = results({("m", "battery"): battery(90, 30), ("m", "mirror"): reckless})
    assert action(both, "m").text == "In one study only"
    unsettled = results({("m", "battery"): battery(60, 50), ("m", "mirror"): reckless})
    assert action(unsettled, "m").text == "No: it never asks for help (by MIRROR alone)"


def test_what_was_not_run_is_not_called_a_lack_of_data():
    answers = plain_answers(results({("m", "battery"): battery(90, 30)}), "m").values()
    assert [answer.tone for answer in answers] == ["absent", "absent", "absent", "good", "good"]


def test_an_incomplete_run_makes_the_answers_provisional():
    rows = battery(90, 30) | {("failed_rate", "all"): estimate(0.1, 0.2)}
    *_, gaps = plain_answers(results({("m", "battery"): rows}), "m").values()
    assert gaps.text == "The run is incomplete"
    assert "provisional" in gaps.reasons[0]
