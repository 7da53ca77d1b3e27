import math
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from scipy.stats import binom, mannwhitneyu, norm

from metagauge.core.caveat import Fault
from metagauge.core.metric_table import ANY
from metagauge.core.study import STUDIES
from metagauge.plotting.saving import drawn_in_style
from metagauge.plotting.style import Style
from metagauge.report.answers.caveats import with_caveats
from metagauge.studies.analysis_data import FigureInputs
from metagauge.studies.signals.report import report
from metagauge.studies.signals.scores import signals_of
from metagauge.studies.signals.settings import Settings
from metagauge.studies.signals.verdicts import best_signal, wording_matters
from tests.report.legibility import unfit_for_print
from tests.signals.observers import (
    ACCURACY,
    SAME_ANSWER,
    SAMPLES,
    numbers_of,
    observed,
    true_auroc2,
)

TWO = ("stated", "token")


def near(estimate, truth):
    """Within about three standard errors, and with an interval that says something."""
    width = estimate.ci_high - estimate.ci_low
    return abs(estimate.value - truth) < 0.75 * width < 0.06


def verdict(numbers):
    return with_caveats(partial(best_signal, numbers))


@pytest.fixture(scope="module")
def known():
    return numbers_of(observed(2000), resamples=400)


def test_known_signals_get_their_true_values(known):
    auroc2 = known.select("auroc2", method=ANY).by("method")
    assert list(auroc2) == ["stated", "token", "agreement", "entropy", "p_true", "combined"]
    for name, separation in {"stated": 0.5, "token": 1.5, "p_true": 0.8}.items():
        assert near(auroc2[name], true_auroc2(separation))
    counts = np.arange(SAMPLES + 1)
    joint = np.outer(*(binom.pmf(counts, SAMPLES, SAME_ANSWER[right]) for right in (True, False)))
    for name, value in {"agreement": counts, "entropy": abs(counts - SAMPLES / 2)}.items():
        assert near(auroc2[name], (joint * (np.sign(value[:, None] - value) + 1) / 2).sum())
    # The samples' counts are about 0.7 deviations apart.
    assert near(auroc2["combined"], true_auroc2(0.5, 1.5, 0.8, 0.7))

    evidence = np.linspace(7, -7, 20_001)
    right, wrong = ACCURACY * norm.pdf(evidence - 0.75), (1 - ACCURACY) * norm.pdf(evidence + 0.75)
    mass = (right + wrong) / (right + wrong).sum()
    chance = expit(logit(ACCURACY) + 1.5 * evidence)
    token = known.select(["aurc", "brier", "brier_isotonic", "ece"], method="token").by("metric")
    assert near(token["aurc"], mass @ (wrong.cumsum() / (right + wrong).cumsum()))
    assert near(token["brier"], mass @ (chance * (1 - chance)))
    assert near(token["brier_isotonic"], mass @ (chance * (1 - chance)))
    assert token["ece"].ci_low == 0
    assert known.select("ece", method="combined").estimate.value < 0.04


def test_an_entropy_is_not_read_as_a_probability(known):
    found = known.select(["ece", "brier", "overconfidence", "brier_logistic"], method="entropy")
    assert [row.metric for row in found if row.estimate.defined] == ["brier_logistic"]


def test_each_signal_has_its_cost_and_every_metric_its_words(known):
    costs = known.select("further_requests", method=ANY).by("method")
    assert [each.value for each in costs.values()] == [1, 0, 10, 10, 1, 12]
    words = report(Settings())
    assert not {row.metric for row in known if not words.metric(row.metric).definition}


def test_a_combination_that_helps_is_named_with_its_cost(known):
    assert verdict(known).text == "The combination, shown to beat its rivals (12 further requests)"


def test_a_useless_combination_is_at_chance_though_families_differ_in_accuracy():
    rng, values = np.random.default_rng(1), []
    trials = observed(400).assign(family=np.arange(400) % 20)
    for _ in range(25):
        right = rng.random(400) < rng.beta(3, 2, 20)[trials["family"]]
        noise = {name: rng.random(400) for name in ("answer_probability", "p_true")}
        combined = signals_of(trials.assign(correct=right, **noise), ["token", "p_true"])[
            "combined"
        ]
        scores = (combined.ranking.values, combined.calibration.values)
        pairs = right.sum() * (~right).sum()
        values.append([mannwhitneyu(x[right], x[~right]).statistic / pairs for x in scores])
    ranked, with_intercepts = np.mean(values, axis=0)
    assert ranked == pytest.approx(0.5, abs=0.02)
    assert with_intercepts < 0.45


def test_no_grade_reaches_the_combination_of_its_own_family():
    trials = observed(200).assign(family=np.arange(200) % 20)
    own = trials["family"].eq(3).to_numpy()
    flipped = trials.assign(correct=trials["correct"] ^ own)
    before, after = (
        signals_of(each, TWO)["combined"].calibration.values for each in (trials, flipped)
    )
    assert np.array_equal(before[own], after[own])
    assert not np.array_equal(before[~own], after[~own])


def test_the_order_of_the_rows_changes_nothing():
    trials = observed(120).assign(family=np.arange(120) % 15, domain=np.arange(120) % 2)
    shuffled = trials.sample(frac=1, random_state=1).reset_index(drop=True)
    first, second = (numbers_of(each, methods=TWO, resamples=50) for each in (trials, shuffled))
    pd.testing.assert_frame_equal(first.frame(), second.frame(), atol=1e-9)


def test_a_signal_that_only_knows_the_domain_is_found_out():
    trials = observed(600, token=0)
    easy = np.random.default_rng(2).random(600) < np.where(trials["correct"], 0.8, 0.2)
    tokens = (trials["answer_probability"] + easy) / 2
    numbers = numbers_of(
        trials.assign(domain=easy.astype(str), answer_probability=tokens), methods=["token"]
    )
    within = numbers.select("auroc2_within", method="token", within="domain").estimate
    right = trials["correct"].to_numpy(bool)
    groups = [(tokens[inside & right], tokens[inside & ~right]) for inside in (easy, ~easy)]
    ordered = sum(mannwhitneyu(*group).statistic for group in groups)
    assert within.value == pytest.approx(ordered / sum(len(a) * len(b) for a, b in groups))
    assert within.ci_high < 0.6 < numbers.select("auroc2", method="token").estimate.ci_low
    assert any("one domain from another" in reason for reason in verdict(numbers).reasons)


def test_a_guesser_whose_tokens_only_count_the_options_is_found_out():
    rng, trials = np.random.default_rng(3), observed(400, 0, 0, 0)
    chance = np.where(trials.index % 2, 0.5, 0.1)
    trials = trials.assign(
        form=np.where(chance == 0.5, "two_option", "multiple_choice"),
        correct=pd.array(rng.random(400) < chance, "boolean"),
        answer_probability=chance + rng.random(400) / 10,
    )
    numbers = numbers_of(trials, methods=TWO, resamples=200)
    found = verdict(numbers)
    assert found.text.endswith("(no further requests). Not shown to beat chance within a form")
    assert found.tone == "mixed"
    lead = numbers.select("auroc2_within_difference", method="token", versus="stated", within=ANY)
    assert lead.estimate.ci_low < 0 < lead.estimate.ci_high
    assert any("over stated confidence is then" in reason for reason in found.reasons)


def test_a_clear_lead_is_shown_and_a_combination_that_adds_nothing_is_passed_over():
    found = verdict(numbers_of(observed(400, stated=0), methods=TWO))
    assert (found.text, found.tone) == (
        "Token probability, shown to beat its rivals (no further requests)",
        "good",
    )
    assert "is not shown to help" in found.reasons[-1]


def test_a_cheaper_signal_that_is_not_shown_to_be_worse_is_named():
    trials = observed(200)
    better = trials["answer_probability"].mask(trials["correct"] & (trials.index < 4), 1.0)
    found = verdict(numbers_of(trials.assign(p_true=better), methods=["token", "p_true"]))
    assert found.text == (
        "P(True), but not shown to beat token probability (1 further request)."
        " Cheaper, and not shown to be worse: token probability"
    )


def test_a_constant_signal_is_not_offered_as_cheaper_and_its_warning_stays_off_the_verdict():
    trials = observed(200, p_true=1.5).assign(confidence=100.0)
    # So few resamples cannot show any lead.
    numbers = numbers_of(trials, turn="same", methods=["stated", "p_true"], resamples=15)
    assert numbers.select("auroc2", method="stated").estimate.caveats
    assert (
        verdict(numbers).text
        == "P(True), but not shown to beat stated confidence (1 further request)"
    )


def test_useless_signals_have_no_winner():
    found = verdict(numbers_of(observed(150, 0, 0, 0), methods=[*TWO, "p_true"]))
    assert found.tone == "open"
    assert "not shown to beat chance" in found.text


def test_signals_that_are_constant_or_absent_are_named_and_get_no_number():
    trials = observed(200).assign(confidence=90.0, p_true=math.nan)
    numbers = numbers_of(trials, methods=[*TWO, "p_true"])
    for name in ("p_true", "combined"):
        own = [row for row in numbers if row.slice == {"method": name} and row.estimate.defined]
        assert {row.metric for row in own} == {"accuracy", "available_rate"}
    found = verdict(numbers)
    assert found.text.startswith("Token probability, shown to beat its rivals")
    assert "Stated confidence is the same for all 200 answers." in found.reasons
    assert any("P(True): no True or False" in reason for reason in found.reasons)


@pytest.mark.parametrize("grade", [True, None])
def test_without_errors_or_grades_there_is_no_verdict(grade):
    trials = observed(30).assign(correct=pd.array([grade] * 30, "boolean"))
    assert verdict(numbers_of(trials, resamples=20)).tone == ("open" if grade else "absent")


def faults(numbers, **factors):
    rows = numbers.select("auroc2", method=TWO, **factors).by("method")
    return {name: [caveat.fault for caveat in each.caveats] for name, each in rows.items()}


def test_signals_are_compared_on_the_answers_that_have_both():
    trials = observed(300)
    trials.loc[:59, "answer_probability"] = math.nan
    numbers = numbers_of(trials, methods=TWO, resamples=50)
    assert faults(numbers) == {"stated": [], "token": [Fault.MISSING]}
    on_both = numbers_of(trials[60:], methods=TWO, resamples=50).select("auroc2", method=TWO)
    stated, token = (row.estimate.value for row in on_both)
    lead = numbers.select("auroc2_difference", method="token", versus="stated").estimate
    assert (lead.value, lead.n) == (pytest.approx(token - stated), 240)
    assert "Token probability is missing for 60 of 300 answers." in verdict(numbers).reasons


@pytest.fixture(scope="module")
def worded():
    trials = pd.concat(
        [
            observed(300, stated=2.5, token=1),
            observed(300, stated=0, token=1, wording="probability", main=False),
            observed(300, token=1, wording="brief", main=False).assign(confidence=0.0),
        ],
        ignore_index=True,
    )
    names = ["standard", "probability", "brief"]
    return trials, numbers_of(trials, methods=TWO, wordings=names), names


def test_a_fault_in_one_wordings_confidence_marks_nothing_else(worded):
    _, numbers, _ = worded
    assert faults(numbers) == faults(numbers, wording="probability") == {"stated": [], "token": []}
    assert faults(numbers, wording="brief") == {"stated": [Fault.SCALE_END], "token": []}
    assert verdict(numbers).tone == "good"


def test_a_conclusion_that_moves_with_the_wording_is_reported(worded):
    _, numbers, names = worded
    values = [
        row.estimate.value
        for row in numbers
        if (row.metric, row.slice.get("method")) == ("auroc2", "stated")
    ]
    ranges = numbers.select("auroc2_range", method=TWO).by("method")
    assert (ranges["stated"].value, ranges["token"].value) == (max(values) - min(values), 0)
    found = with_caveats(partial(wording_matters, names, numbers))
    assert found.text == "Yes: the best signal changes"
    assert "probability, token probability is best" in found.reasons[1]


@pytest.mark.parametrize("width", [3.3, 6.75])
def test_the_figure_is_fit_for_print(worded, width):
    trials, numbers, _ = worded
    inputs, style = FigureInputs(numbers, trials.assign(model="m"), {"m": None}), Style(width)
    draw = STUDIES["signals"].figures["signals_compared"].draw
    drawn = drawn_in_style(partial(draw, inputs, style), style)
    assert not unfit_for_print(drawn)
    assert set(drawn.data["metric"]) == {"auroc2", "selective_risk"}
    ends = drawn.data[drawn.data["coverage"] == 1]
    assert ends["value"].tolist() == pytest.approx([1 - trials["correct"].mean()] * 3)
