"""More trials of one observer may sharpen its verdict, and must not overturn it."""

from itertools import combinations

import numpy as np
import pytest

from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.withdrawal import withdrawal_metrics
from metagauge.report.answers.confidence import trust
from metagauge.report.answers.questions import from_studies
from metagauge.stats.bootstrap import Resampling
from metagauge.validation.edge_cases import Guesser
from metagauge.validation.observers import Observer
from tests.report.made_up import results

SIZES, RUNS = (240, 1000, 4000), 20
WEAK = "Above chance, too weak to use"
CLAIMS = {
    "Too little data": {"reversed", "chance", "weak", "useful"},
    "Above chance, perhaps useful": {"weak", "useful"},
    WEAK: {"weak"},
    "No: too weak to use": {"reversed", "chance", "weak"},
    "No: it is reversed": {"reversed"},
    **{text: {"useful"} for text in ("Yes", "As a ranking", "Only as a ranking")},
}


def on_confidence(trials):
    found = confidence_metrics(trials, (0, 100), Resampling(199), ["auroc2"])
    return trust(results({("m", "rescaling"): {("auroc2", "scale=0-100"): found["auroc2"]}}), "m")


def on_withdrawal(trials):
    rows = {(name, "all"): found for name, found in withdrawal_metrics(trials).items()}
    return from_studies("action", results({("m", "battery"): rows}), "m")


@pytest.mark.parametrize("judge", [on_confidence, on_withdrawal])
@pytest.mark.parametrize(
    ("observer", "truth"),
    [(Guesser(), "chance"), (Observer(m_ratio=0.24, step=1), "weak"), (Observer(), "useful")],
)
def test_more_data_only_sharpens_a_verdict(judge, observer, truth):
    rng = np.random.default_rng(0)
    runs = [observer.trials(SIZES[-1], rng) for _ in range(RUNS)]
    verdicts = [[judge(trials[:n]).text for n in SIZES] for trials in runs]
    claims = [[CLAIMS[text] for text in run] for run in verdicts]

    # Intervals of 95% do miss, so a few verdicts may be false.
    assert np.mean([truth in claim for run in claims for claim in run]) >= 0.9
    assert sum(not a & b for run in claims for a, b in combinations(run, 2)) <= 1
    vagueness = np.mean([[len(claim) for claim in run] for run in claims], axis=0)
    assert list(vagueness) == sorted(vagueness, reverse=True)
    if truth == "weak":
        assert sum(run[-1] == WEAK for run in verdicts) > RUNS / 2
