import itertools
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter
from scipy.special import expit
from scipy.stats import hypergeom, mannwhitneyu, norm

from metagauge.core.catalogue import GENERAL
from metagauge.measures.cross_fitting import cross_fitted, folds
from metagauge.measures.score_comparison import compare_scores
from metagauge.measures.scores import (
    CALIBRATION,
    RANKING,
    SCORE_METRICS,
    Score,
    auroc2_within,
    risk_coverage,
    score_metrics,
)
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.recalibration import Recalibration, fit_logistic, fit_recalibration

FEW = Resampling(200)
P = Score("p")
small_tables = st.lists(
    st.tuples(st.sampled_from([0, 0.3, 0.5, 0.9, 1]), st.booleans()), min_size=2, max_size=6
).filter(lambda rows: len({right for _, right in rows}) == 2)
quick = settings(max_examples=25, deadline=None, derandomize=True)


def calibrated(n, seed=0, digits=12):
    """Confidence is uniform, and is the chance of being right."""
    rng = np.random.default_rng(seed)
    p = rng.random(n).round(digits)
    return pd.DataFrame({"item_id": np.arange(n), "p": p, "correct": rng.random(n) < p})


def values(trials, *only, score=P):
    return {k: e.value for k, e in score_metrics(trials, score, Resampling(2), only).items()}


@quick
@given(small_tables)
def test_risk_areas_are_the_mean_over_all_row_orders(rows):
    def area(ordered):
        errors = np.cumsum([not right for _, right in ordered])
        return np.mean(errors / np.arange(1, len(rows) + 1))

    orders = itertools.permutations(rows)
    aurc = np.mean([area(sorted(order, key=lambda row: -row[0])) for order in orders])
    least = area(sorted(rows, key=lambda row: -row[1]))
    trials = pd.DataFrame(rows, columns=["p", "correct"])
    error_rate = 1 - trials["correct"].mean()
    prr = (error_rate - aurc) / (error_rate - least)
    expected = {"aurc": aurc, "excess_aurc": aurc - least, "prr": prr}
    assert values(trials, *expected) == pytest.approx(expected, abs=1e-9)
    assert risk_coverage(trials, P)[1].mean() == pytest.approx(aurc)


@quick
@given(small_tables)
def test_the_brier_parts_follow_the_max_min_formula(rows):
    trials = pd.DataFrame(rows, columns=["p", "correct"])
    p, y = trials["p"].to_numpy(), trials["correct"].to_numpy(float)
    fit = np.array(
        [
            max(min(y[(p >= a) & (p <= b)].mean() for b in p[p >= at]) for a in p[p <= at])
            for at in p
        ]
    )
    assert fit_recalibration(p, y, "isotonic")(p) == pytest.approx(fit)
    least = np.mean((fit - y) ** 2)
    expected = {
        "brier_miscalibration": np.mean((p - y) ** 2) - least,
        "brier_discrimination": y.var() - least,
        "brier_uncertainty": y.var(),
    }
    assert values(trials, *expected) == pytest.approx(expected, abs=1e-9)


def test_smooth_ece_is_the_fixed_point_of_its_definition():
    trials = calibrated(60).assign(p=lambda t: (1.6 * t["p"] - 0.3).clip(0, 1))
    width = values(trials, "smooth_ece")["smooth_ece"]
    p, grid = trials["p"].to_numpy(), (np.arange(1000)[:, None] + 0.5) / 1000
    kernel = sum(norm.pdf(grid, image, width) for image in (p, -p, 2 - p))
    smoothed = kernel @ (p - trials["correct"].to_numpy()) / len(p)
    assert np.abs(smoothed).mean() == pytest.approx(width, abs=1e-4)


@pytest.mark.parametrize(("stated", "gap"), [(1.0, 0.2), (0.999, 0.199), (0.0, 0.8), (0.8, 0)])
def test_smooth_ece_gives_the_ends_of_the_scale_their_weight(stated, gap):
    trials = pd.DataFrame({"p": stated, "correct": np.arange(50) < 40})
    assert values(trials, "smooth_ece")["smooth_ece"] == pytest.approx(gap, abs=1e-8)


def test_a_calibrated_observer_gets_its_true_values():
    # The risk at coverage c is c / 2, and the quartiles' accuracies are 1/8, 3/8, 5/8 and 7/8.
    least = 0.5 + 0.5 * np.log(0.5)
    left = -sum(a * np.log2(a) for a in (1 / 8, 3 / 8, 5 / 8, 7 / 8)) / 2
    truth = dict.fromkeys(("ece", "smooth_ece", "brier_miscalibration", "ece_isotonic"), 0.0)
    truth |= {"auroc2": 5 / 6, "aurc": 1 / 4, "excess_aurc": 1 / 4 - least, "brier": 1 / 6}
    truth |= {"prr": 1 / 4 / (1 / 2 - least), "meta_i_ratio": 1 - left, "brier_isotonic": 1 / 6}
    truth |= {"brier_discrimination": 1 / 12, "brier_uncertainty": 1 / 4}
    found = score_metrics(calibrated(20_000), P, FEW)
    assert {name: found[name].value for name in truth} == pytest.approx(truth, abs=0.015)
    assert [name for name, e in found.items() if not e.ci_low <= e.value <= e.ci_high] == []
    for name in ("smooth_ece", "brier_miscalibration"):
        assert found[name].ci_low == 0 < found[name].value
    assert set(SCORE_METRICS) <= GENERAL.keys()


def test_the_intervals_of_biased_measures_reach_zero_only_when_they_should():
    names = ("smooth_ece", "brier_miscalibration", "brier_discrimination")
    reached = []
    for trials in (calibrated(300, seed) for seed in range(20)):
        fair = score_metrics(trials, P, FEW, names)
        guesses = score_metrics(trials, Score(np.roll(trials["p"], 1)), FEW, names)
        reached.append([e[name].ci_low == 0 for e in (fair, guesses) for name in names])
    assert np.mean(reached, axis=0) == pytest.approx([1, 1, 0, 0, 0, 1], abs=0.1)


def test_neither_row_order_nor_other_metrics_change_anything():
    trials = calibrated(150, digits=1).assign(
        family=lambda t: (t["item_id"] % 30).map("f{}".format)
    )
    trials["level"] = trials["item_id"] % 4
    shuffled, found = trials.sample(frac=1, random_state=1), score_metrics(trials, P, FEW)
    assert score_metrics(shuffled, P, FEW) == found
    assert auroc2_within(shuffled, P, "level", FEW) == auroc2_within(trials, P, "level", FEW)
    assert score_metrics(trials, P, FEW, ["prr", "ece_logistic"]).items() <= found.items()
    assert (folds(shuffled) == folds(trials)[shuffled.index]).all()
    assert (pd.Series(folds(trials)).groupby(trials["family"]).nunique() == 1).all()


def test_a_score_that_is_no_probability_has_no_calibration():
    trials = calibrated(100, digits=2)
    found = values(trials, *SCORE_METRICS, score=Score(3 * trials["p"] - 7, probability=False))
    same = {k: v for k, v in values(trials, *SCORE_METRICS).items() if k not in CALIBRATION}
    assert found == pytest.approx(same, abs=1e-6)
    tiny = Score(1e-100 ** (1 - trials["p"]), probability=False)
    assert values(trials, *RANKING, score=tiny) == pytest.approx(values(trials, *RANKING))


def test_a_recalibration_is_not_scored_on_what_it_saw():
    """Each family has a confidence of its own, and only that family's grades follow from it."""
    family = np.repeat(np.arange(20), 5)
    trials = pd.DataFrame({"family": family, "confidence": family / 20, "correct": family == 19})
    assert (cross_fitted([trials], "isotonic")[0][family == 19] == 0).all()


def test_logistic_fits_agree_with_statsmodels():
    from statsmodels.discrete.discrete_model import Logit

    rng = np.random.default_rng(0)
    x = rng.normal(size=(500, 2)) * [1, 100]
    y = rng.random(500) < expit(1 + x @ [1, -0.005])
    expected = Logit(y, np.column_stack([np.ones(500), x])).fit(disp=False).params
    intercept, weights = fit_logistic(x, y)
    assert [intercept, *weights] == pytest.approx(expected, rel=1e-3)
    separated = fit_recalibration([0, 1, 2, 3], [0, 0, 1, 1], "logistic")
    assert separated([0, 1.5, 3]) == pytest.approx([0, 0.5, 1], abs=0.01)
    assert fit_recalibration([0.9] * 4, [0, 1, 1, 1], "logistic")(0) == pytest.approx(0.75, 0.01)


@pytest.mark.parametrize("method", ["isotonic", "logistic"])
def test_a_recalibration_can_be_saved(method):
    trials = calibrated(50)
    fit = fit_recalibration(trials["p"], trials["correct"], method)
    assert TypeAdapter(Recalibration).validate_python(asdict(fit)) == fit
    assert np.isnan(fit(np.nan))


def test_auroc2_within_counts_only_pairs_of_one_group():
    trials = calibrated(400).assign(level=lambda t: (4 * t["p"]).astype(int).astype(str))
    trials.loc[:9, "level"] = ["", None] * 5
    won = pairs = 0
    for _, part in trials[10:].groupby("level"):
        right, wrong = (part["p"][part["correct"] == side] for side in (True, False))
        won, pairs = won + mannwhitneyu(right, wrong).statistic, pairs + len(right) * len(wrong)
    found = auroc2_within(trials, P, "level", FEW)
    assert (found.value, found.n) == (pytest.approx(won / pairs), 390)
    assert found.ci_high < values(trials, "auroc2")["auroc2"]
    assert auroc2_within(trials, P, "item_id", FEW).note.startswith("no group has both")


def test_the_null_of_meta_i_is_exact_and_repeats_add_nothing():
    trials = pd.DataFrame({"item_id": range(40), "p": [0.9] * 20 + [0.6] * 20})
    trials["correct"] = [1] * 16 + [0] * 4 + [1] * 11 + [0] * 9

    def p_of(frame):
        return score_metrics(frame, P, Resampling(4000), ["meta_i_ratio"])["meta_i_ratio_p"].value

    assert p_of(trials) == pytest.approx(2 * hypergeom.cdf(4, 40, 13, 20), abs=0.02)
    assert p_of(pd.concat([trials] * 10)) > 0.07


@pytest.mark.parametrize(
    ("p", "correct", "name", "note"),
    [
        ([None, None], [0, 1], "aurc", "no trials with a confidence"),
        ([0.2, 0.9], [1, 1], "prr", "no errors"),
        ([0.9, 0.9], [0, 1], "meta_i_ratio", "constant confidence"),
        ([0.2, 0.9], [0, 1], "ece_isotonic", "too few independent observations to cross-fit"),
    ],
)
def test_an_empty_metric_says_why(p, correct, name, note):
    trials = pd.DataFrame({"p": p, "correct": correct, "item_id": [0, 1]})
    found = score_metrics(trials, P, FEW)[name]
    assert (found.defined, found.note) == (False, note)
    test = compare_scores(trials, trials, (P, P), FEW, within="item_id")[name]
    assert not test.p.defined


def test_risk_areas_warn_of_few_errors():
    trials = calibrated(100).assign(correct=np.arange(100) >= 20)
    found = score_metrics(trials, P, FEW, ["prr", "brier_uncertainty"])
    assert ["too narrow" in e.note for e in found.values()] == [True, False]


def test_a_paired_test_finds_the_better_score_and_no_gap_between_equals():
    trials = calibrated(400, digits=2).assign(level=lambda t: t["item_id"] % 2)
    guess = Score(np.roll(trials["p"], 1))
    tests = compare_scores(trials, trials[::-1], (P, P), FEW, within="level")
    assert {(test.difference.value, test.p.value) for test in tests.values()} == {(0, 1)}
    tests = compare_scores(trials, trials, (P, guess), FEW, within="level")
    good, bad = (values(trials, *SCORE_METRICS, score=score) for score in (P, guess))
    for name in good.keys() & tests.keys():
        assert tests[name].difference.value == pytest.approx(good[name] - bad[name], abs=1e-9)
    unshown = {name for name, test in tests.items() if test.p.value > 0.05}
    assert unshown == {"accuracy", "brier_uncertainty", "ece_isotonic", "ece_logistic"}
