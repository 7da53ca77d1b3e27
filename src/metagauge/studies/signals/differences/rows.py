"""Each model minus the baseline, on the trials that they share."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from metagauge.checks.across_models import MOST_OF_ITS_OWN
from metagauge.core.caveat import Caveat, Fault
from metagauge.core.estimate import Estimate, counted
from metagauge.core.metric_table import Row, rows_for, rows_of
from metagauge.core.slice import ALL, Slice
from metagauge.measures.basic import PairedTest, numbers, paired_difference, shared_trials
from metagauge.measures.verdicts import FEWEST_TRIALS
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.correction import corrected
from metagauge.studies.analysis_data import CrossModelData
from metagauge.studies.signals.differences.comparison import (
    ALPHA,
    INCOMPLETE,
    LACKING,
    OF_A_SIGNAL,
    TOO_FEW_RESAMPLES,
    UNSHARED,
)
from metagauge.studies.signals.metrics import paired_tests
from metagauge.studies.signals.names import asked_wordings, in_wording
from metagauge.studies.signals.scores import Signal, signals_of
from metagauge.studies.signals.settings import Settings

_OF_A_RANKING = ("auroc2", "aurc")
_Tests = dict[tuple[Slice, str], PairedTest]
"""By slice and metric."""


class _Side(NamedTuple):
    model: str
    trials: pd.DataFrame
    signals: dict[str, Signal]


def difference_rows(panel: CrossModelData[Settings]) -> list[Row]:
    """Where no model of an origin is the `baseline`, the first stands in for it."""
    rows: list[Row] = []
    settings = panel.analysis.settings
    resampling = Resampling(panel.analysis.resamples, panel.analysis.seed)
    for origin, names in panel.by_origin().items():
        if len(names) < 2:
            continue
        baseline = settings.baseline if settings.baseline in names else names[0]
        for wording in asked_wordings(settings):
            sides = {name: _side(panel, name, wording) for name in names}
            reference = sides.pop(baseline)
            tests = {name: _tests(side, reference, resampling) for name, side in sides.items()}
            where = in_wording(wording, settings.wordings[0].name) | Slice(versus_model=baseline)
            rows += _corrected_rows(origin, tests, where, resampling)
    return rows


def _side(panel: CrossModelData[Settings], model: str, wording: str) -> _Side:
    every = panel.trials
    trials = every[every["model"].eq(model) & every["condition"].eq(wording)].reset_index(drop=True)
    return _Side(model, trials, signals_of(trials, panel.analysis.settings.methods))


def _tests(side: _Side, reference: _Side, resampling: Resampling) -> _Tests:
    """On other items, a difference between the models would also be one between the items."""
    ours, theirs = shared_trials(side.trials, reference.trials)
    shared = ours["item_id"].nunique()
    if shared < FEWEST_TRIALS:
        few = f"only {counted(shared, 'question')}, and a comparison needs {FEWEST_TRIALS}"
        why = f"{UNSHARED} {few if shared else 'no questions'}"
        return {(ALL, "accuracy"): _untested(why, len(ours))}
    both = (side.trials, reference.trials)
    incomplete = INCOMPLETE * any(each["status"].eq("failed").any() for each in both)
    accuracy = paired_difference(ours, "correct", numbers(theirs, "correct"), resampling)
    if not accuracy.difference.defined:
        ungraded = _untested("no question has a graded answer from both", 0)
        return {(ALL, "accuracy"): _noted(ungraded, incomplete)}
    tests = {(ALL, "accuracy"): accuracy}
    for name in side.signals:
        own = _signal_tests(name, side, reference, resampling)
        tests |= {
            (Slice(method=name), metric): own[metric] for metric in OF_A_SIGNAL if metric in own
        }
    asked = max(each["item_id"].nunique() for each in both) * (len(ours) // shared)
    return {
        key: _noted(test, incomplete, _if_few(test.difference, asked))
        for key, test in tests.items()
    }


def _signal_tests(
    name: str, side: _Side, reference: _Side, resampling: Resampling
) -> dict[str, PairedTest]:
    first, second = side.signals[name], reference.signals[name]
    wanted = OF_A_SIGNAL if first.calibration.probability else _OF_A_RANKING
    if first.absent and second.absent:
        return {}
    if first.absent or second.absent:
        lacking = side.model if first.absent else reference.model
        return dict.fromkeys(wanted, _untested(f"{LACKING} {lacking}", 0))
    found = paired_tests((side.trials, reference.trials), (first, second), resampling, wanted)
    unlike = "the two combine different signals" * (first.parts != second.parts)
    return {metric: _noted(test, unlike) for metric, test in found.items()}


def _noted(test: PairedTest, *notes: str) -> PairedTest:
    return PairedTest(*(each.noted(*notes) for each in test))


def _untested(reason: str, n: int) -> PairedTest:
    return PairedTest(*[Estimate.undefined(reason, n)] * 2)


def _if_few(estimate: Estimate, asked: int) -> str:
    few = estimate.defined and estimate.n < MOST_OF_ITS_OWN * asked
    evidence = f"{estimate.n:,} of {asked:,} trials are usable for both models"
    return Caveat(Fault.FEW_SHARED, evidence).remark if few else ""


def _corrected_rows(
    origin: str, tests: dict[str, _Tests], where: Slice, resampling: Resampling
) -> Iterator[Row]:
    """The table's tests are one family, since a reader will take any of them for a change."""
    family = [(model, *key, test) for model, own in tests.items() for key, test in own.items()]
    p_values = corrected([test.p for *_, test in family], "holm")
    hopeless = sum(p.defined for p in p_values) / (resampling.resamples + 1) >= ALPHA
    for (model, inner, metric, test), p in zip(family, p_values, strict=True):
        found = test.named(metric) | {f"{metric}_p_holm": p.noted(TOO_FEW_RESAMPLES * hopeless)}
        yield from rows_for(origin, model, rows_of(found, inner | where))
