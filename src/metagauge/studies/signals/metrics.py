"""Each signal's measures, the tests between signals, and how both move with the wording."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import expit

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.core.study import Run
from metagauge.measures.basic import PairedTest, mean, numbers, rate
from metagauge.measures.comparison import comparison_rows
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.outcomes import outcome_rates
from metagauge.measures.score_comparison import compare_scores
from metagauge.measures.scores import (
    CALIBRATION,
    RANKING,
    RECALIBRATED,
    auroc2_within,
    score_metrics,
)
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.signals.names import FROM_SAMPLES, GROUPINGS, asked_wordings, in_wording
from metagauge.studies.signals.scores import Signal, signals_of
from metagauge.studies.signals.settings import Settings
from metagauge.studies.signals.wording_rows import range_rows

MEASURES = (*RANKING, *CALIBRATION, *RECALIBRATED)
BINNED = ("meta_i", "d_prime", "meta_d", "m_ratio")
TESTED = ("auroc2", "aurc", "ece", "brier")
MOST_GROUPS = 100  # A user's `topic` may differ for every question.
NO_PROBABILITY = "an entropy is no probability: see it recalibrated"


def model_rows(trials: pd.DataFrame, run: Run[Settings]) -> list[Row]:
    resampling, methods = Resampling(run.resamples, run.seed), run.settings.methods
    wordings = asked_wordings(run.settings)
    main = wordings[0]
    parts = {name: trials[trials["condition"] == name] for name in wordings}
    signals = {wording: signals_of(part, methods) for wording, part in parts.items()}
    rows = rows_of(outcome_rates(trials))
    known: dict[tuple[str, bytes], list[Row]] = {}
    for wording, part in parts.items():
        own = []
        for name, signal in signals[wording].items():
            # Wordings that share one answer share most of its signals too.
            content = name, _content(part, signal)
            if content not in known:
                known[content] = _signal_rows(part, name, signal, run, resampling)
            own += known[content]
        own += _pair_rows(part, signals[wording], resampling, in_full=wording == main)
        where = in_wording(wording, main)
        rows += [r._replace(slice=Slice(method=r.slice["method"]) | where | r.slice) for r in own]
    rows += _group_rows(parts[main], signals[main], resampling)
    rows += _pair_rows_within_form(parts[main], signals[main], resampling)
    if len(parts) > 1:
        rows += [*range_rows(rows, main), *_wording_tests(parts, signals, resampling)]
    return rows


def measured(
    trials: pd.DataFrame, signal: Signal, resampling: Resampling, only: tuple[str, ...]
) -> dict[str, Estimate]:
    """Each measure from the score that suits it, or with the reason why there is none."""
    if signal.absent:
        return dict.fromkeys(only, Estimate.undefined(signal.absent, 0))
    if signal.ranking is signal.calibration:
        found = score_metrics(trials, signal.ranking, resampling, only)
    else:
        ranked = [metric for metric in only if metric in RANKING]
        others = [metric for metric in only if metric not in RANKING]
        found = score_metrics(trials, signal.ranking, resampling, ranked)
        found |= score_metrics(trials, signal.calibration, resampling, others)
    lacking = Estimate.undefined(NO_PROBABILITY, signal.count)
    return {
        name: e.noted(signal.note) for name, e in (dict.fromkeys(only, lacking) | found).items()
    }


def _content(trials: pd.DataFrame, signal: Signal) -> bytes:
    columns = numbers(trials, "correct"), signal.ranking.values, signal.calibration.values
    return np.column_stack(columns).tobytes() + repr(trials["item_id"].tolist()).encode()


def _signal_rows(
    trials: pd.DataFrame, name: str, signal: Signal, run: Run[Settings], resampling: Resampling
) -> list[Row]:
    graded = trials["correct"].notna().to_numpy()
    found = {
        "accuracy": rate(trials, "correct"),
        "available_rate": rate(trials[graded], signal.known[graded]),
        "further_requests": _requests(signal.parts or (name,), signal, run),
        **measured(trials, signal, resampling, MEASURES),
        "overconfidence": _overconfidence(trials, signal, resampling),
    }
    where = Slice(method=name)
    if signal.absent:
        return rows_of(found | dict.fromkeys(BINNED, found["auroc2"]), where)
    values = numbers(trials, signal.ranking.values)
    binned = trials.assign(confidence=values if signal.ranking.probability else expit(values))
    found |= confidence_metrics(binned, (0, 1), resampling, BINNED)
    rows = rows_of(found, where)
    for column in GROUPINGS:
        if len(_groups(trials, column)) > 1:
            within = auroc2_within(trials, signal.ranking, column, resampling)
            rows.append(Row("auroc2_within", where | {"within": column}, within))
    return rows


def _requests(names: tuple[str, ...], signal: Signal, run: Run[Settings]) -> Estimate:
    """For each question, beyond the one for its answer."""
    if signal.absent:
        return Estimate.undefined(signal.absent, 0)
    requests = (
        ("stated" in names and run.model.confidence_turn == "second")
        + ("p_true" in names)
        + any(name in FROM_SAMPLES for name in names) * run.settings.samples
    )
    return Estimate.exact(requests, signal.count)


def _overconfidence(trials: pd.DataFrame, signal: Signal, resampling: Resampling) -> Estimate:
    if signal.absent or not signal.calibration.probability:
        return Estimate.undefined(signal.absent or NO_PROBABILITY, signal.count)
    excess = numbers(trials, signal.calibration.values) - numbers(trials, "correct")
    return mean(trials, excess, resampling)


def _groups(trials: pd.DataFrame, column: str) -> list[object]:
    """The largest first, and equal ones by name."""
    sizes = trials[column].value_counts().drop("", errors="ignore").sort_index()
    return list(sizes.sort_values(ascending=False, kind="stable").index)


def _group_rows(
    trials: pd.DataFrame, signals: Mapping[str, Signal], resampling: Resampling
) -> Iterator[Row]:
    """Every signal by form and dataset. Domains and levels are many, so only the first by those."""
    present = [name for name, signal in signals.items() if not signal.absent]
    for column in GROUPINGS:
        groups = _groups(trials, column)[:MOST_GROUPS]
        for group in sorted(groups, key=str) if len(groups) > 1 else ():
            inside = trials[column].isin([group]).to_numpy()
            for name in present if column in ("form", "dataset") else present[:1]:
                part, signal = trials[inside], signals[name].among(inside)
                found = {
                    "accuracy": rate(part, "correct"),
                    **measured(part, signal, resampling, ("auroc2", "ece")),
                    "overconfidence": _overconfidence(part, signal, resampling),
                }
                yield from rows_of(found, Slice({"method": name, column: group}))


def _pair_rows(
    trials: pd.DataFrame, signals: Mapping[str, Signal], resampling: Resampling, in_full: bool
) -> list[Row]:
    """AUROC2 for every pair, so that Holm's correction holds whichever signal comes out best."""
    present = [name for name, signal in signals.items() if not signal.absent]
    tests = {}
    for earlier, later in combinations(present, 2):
        only = TESTED if in_full and earlier == present[0] else ("auroc2",)
        found = paired_tests((trials, trials), (signals[later], signals[earlier]), resampling, only)
        tests[Slice(method=later, versus=earlier)] = found
    return comparison_rows(tests)


def _pair_rows_within_form(
    trials: pd.DataFrame, signals: Mapping[str, Signal], resampling: Resampling
) -> list[Row]:
    """With fewer options a guess is both likelier and more often right, which flatters tokens."""
    scores = {name: signal.ranking for name, signal in signals.items() if not signal.absent}
    if len(_groups(trials, "form")) < 2 or not scores:
        return []
    first, *others = scores
    return comparison_rows(
        {
            Slice(method=name, versus=first, within="form"): compare_scores(
                trials, trials, (scores[name], scores[first]), resampling, (), within="form"
            )
            for name in others
        }
    )


def _wording_tests(
    parts: Mapping[str, pd.DataFrame],
    signals: Mapping[str, Mapping[str, Signal]],
    resampling: Resampling,
) -> list[Row]:
    """Stated confidence under each further wording, minus that under the main one."""
    main, *others = parts
    stated = {w: s for w, own in signals.items() if (s := own.get("stated")) and not s.absent}
    return comparison_rows(
        {
            Slice(method="stated", wording=wording, versus_wording=main): paired_tests(
                (parts[wording], parts[main]), (stated[wording], stated[main]), resampling, TESTED
            )
            for wording in others
            if wording in stated and main in stated
        }
    )


def paired_tests(
    trials: tuple[pd.DataFrame, pd.DataFrame],
    signals: tuple[Signal, Signal],
    resampling: Resampling,
    only: tuple[str, ...],
) -> dict[str, PairedTest]:
    first, second = signals
    ranked = [metric for metric in only if metric in RANKING]
    found = compare_scores(*trials, (first.ranking, second.ranking), resampling, ranked)
    others = [metric for metric in only if metric not in RANKING]
    if others and first.calibration.probability and second.calibration.probability:
        scores = first.calibration, second.calibration
        found |= compare_scores(*trials, scores, resampling, others)
    return found
