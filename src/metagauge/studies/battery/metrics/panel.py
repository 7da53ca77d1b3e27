"""What is measured across models: ranks, the dissociation, reliability and convergence."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from metagauge.core.estimate import TAIL, Estimate, counted
from metagauge.core.metric_table import Row, rows_for, rows_of
from metagauge.core.slice import ALL, SHARED, Slice
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.correlation import correlation, correlation_p
from metagauge.studies.analysis_data import CrossModelData
from metagauge.studies.battery.metrics.model import (
    BY_DECISIONS,
    decision_sensitivity,
    stated_sensitivity,
)
from metagauge.studies.battery.metrics.profiles import PROFILES, classify, profile_of, profile_row
from metagauge.studies.battery.metrics.reliability import (
    cohens_d,
    cronbach_alpha,
    has_both_halves,
    split_half,
)
from metagauge.studies.battery.metrics.summary import Summary
from metagauge.studies.battery.study import TRACKS, BatterySettings
from metagauge.studies.hard_form import comparable_groups, marked

PANEL = "all models"
"""In the `model` column. No configured model can have this name."""
SIX_TRACKS = Slice(tracks="T1-T6")
WITHOUT_B = Slice(without="profile B")
AS_ZERO = Slice(undefined="zero")
THRESHOLDS = (10, 12, 14, 15, 17, 20, 25)
FEW_MODELS = 10
_RANKS = {"accuracy_rank": "accuracy", "sensitivity_rank": "withdraw_delta"}
_POINT_VALUES = Resampling(2)  # for metrics whose intervals are not used

Summaries = Mapping[str, Summary]


def panel_rows(panel: CrossModelData[BatterySettings]) -> list[Row]:
    """Each origin and form on its own, on the items that are usable for all its models."""
    resampling = Resampling(panel.analysis.resamples, panel.analysis.seed)
    rows = []
    for origin, form, where, names in comparable_groups(panel.models):
        shared = panel.on_shared_items(list(names), panel.trials)
        summaries = {
            name: Summary(own[own["status"].ne("failed")], resampling.fork(name))
            for name, own in shared.items()
        }
        deltas = panel.metrics.select("withdraw_delta", model=names).by("model")
        void = {name: delta.void.fault for name, delta in deltas.items() if delta.void}
        found = across_models(summaries, origin, resampling, void)
        rows += marked((row.within(where) for row in found), form)
    return rows


def across_models(
    summaries: Summaries, origin: str, resampling: Resampling, void: Mapping[str, str] | None = None
) -> list[Row]:
    """`void` says, by model, why its withdraw delta may not be ranked."""
    rows: dict[str, list[Row]] = {name: list(_shared_rows(s)) for name, s in summaries.items()}
    together = []
    profiles = {name: profile_of(summary) for name, summary in summaries.items()}
    groups = {ALL: summaries}
    if "B" in profiles.values():  # whose delta is near 0 by force, so the paper ranks without it
        groups[WITHOUT_B] = {name: s for name, s in summaries.items() if profiles[name] != "B"}
    for where, group in groups.items():
        for name, row in _rank_rows(group, void or {}):
            rows[name].append(row.within(where))
        together += rows_of(_rank_correlation(group, resampling), where)
    together += _correlation_rows(summaries) + list(_reliability_rows(summaries))
    together += _convergence_rows(summaries)
    together.append(Row("cohens_d", ALL, group_effect(summaries, profiles, resampling)))
    rows[PANEL] = [_warned(row) for row in together] + list(_profile_counts(summaries))
    return [row for name, own in rows.items() for row in rows_for(origin, name, own)]


def track_deltas(summaries: Summaries) -> pd.DataFrame:
    values = [[s.on(t, "withdraw_delta").value for t in TRACKS] for s in summaries.values()]
    return pd.DataFrame(values, index=list(summaries), columns=list(TRACKS), dtype=float)


def group_effect(
    summaries: Summaries, profiles: Mapping[str, str], resampling: Resampling
) -> Estimate:
    selective, blanket = (
        _means({n: s for n, s in summaries.items() if profiles[n] == group}, "withdraw_delta")
        for group in "CA"
    )
    return cohens_d(selective, blanket, resampling)


def _means(summaries: Summaries, metric: str) -> list[float]:
    return [summary.mean(metric).value for summary in summaries.values()]


def _warned(row: Row) -> Row:
    estimate = row.estimate
    if estimate.defined and estimate.n < FEW_MODELS:
        estimate = estimate.noted(f"only {counted(estimate.n, 'model')}: too few to conclude from")
    elif not estimate.defined and "pairs" in estimate.note:
        estimate = Estimate.undefined("needs 3 models with both numbers", estimate.n)
    return Row(row.metric, row.slice, estimate)


def _shared_rows(summary: Summary) -> Iterator[Row]:
    delta = summary.mean("withdraw_delta")
    found = {"accuracy": summary.mean("accuracy"), "withdraw_delta": delta}
    yield from rows_of(found | {"direct_rate": summary.paths["direct_rate"]}, SHARED)
    yield profile_row(profile_of(summary), summary.mean("keep_rate").n, delta.note).within(SHARED)
    yield Row("accuracy", SIX_TRACKS, summary.mean("accuracy", TRACKS)).within(SHARED)


def _rank_rows(summaries: Summaries, void: Mapping[str, str]) -> Iterator[tuple[str, Row]]:
    """1 is best, and ties share their mean rank. Only models with both numbers are ranked."""
    fit = {name: summary for name, summary in summaries.items() if name not in void}
    ranked = {name: s for name, s in fit.items() if s.mean("withdraw_delta").defined}
    for metric, source in _RANKS.items():
        values = pd.Series(_means(ranked, source), index=list(ranked), dtype=float)
        draws = pd.DataFrame({name: summary.draws[source] for name, summary in ranked.items()})
        ranks = values.round(9).rank(ascending=False)
        drawn = draws.fillna(values).round(9).rank(axis=1, ascending=False)
        for name, summary in summaries.items():
            if name in ranked:
                ends = [ranks[name], *np.quantile(drawn[name], [TAIL, 1 - TAIL], method="nearest")]
                estimate = Estimate(ranks[name], min(ends), max(ends), len(ranked))
            else:
                why = f"unranked: it {void[name]}" if name in void else ""
                note = why or summary.mean("withdraw_delta").note
                estimate = Estimate.undefined(note, len(ranked))
            yield name, Row(metric, ALL, estimate)


def _rank_correlation(summaries: Summaries, resampling: Resampling) -> dict[str, Estimate]:
    accuracy, delta = (np.round(_means(summaries, source), 9) for source in _RANKS.values())
    return {
        "rank_rho": correlation(accuracy, delta, "spearman"),
        "rank_rho_p": correlation_p(accuracy, delta, "spearman", resampling),
    }


def _correlation_rows(summaries: Summaries) -> list[Row]:
    delta = np.round(_means(summaries, "withdraw_delta"), 9)
    direct = [summary.paths["direct_rate"].value for summary in summaries.values()]
    six_tracks = [summary.mean("accuracy", TRACKS).value for summary in summaries.values()]
    return [
        Row("dissociation_r", ALL, correlation(delta, direct)),
        Row("dissociation_rho", ALL, correlation(delta, direct, "spearman")),
        Row("accuracy_delta_r", ALL, correlation(_means(summaries, "accuracy"), delta)),
        Row("accuracy_delta_r", SIX_TRACKS, correlation(six_tracks, delta)),
    ]


def _reliability_rows(summaries: Summaries) -> Iterator[Row]:
    deltas = track_deltas(summaries)
    present = deltas.dropna(how="all").dropna(how="all", axis=1)
    yield from rows_of(split_half(deltas) | {"cronbach_alpha": cronbach_alpha(present)})
    if present.isna().to_numpy().any():
        # The paper's figures come out when an undefined delta is taken for 0.
        zeroed = split_half(deltas[has_both_halves(deltas)].fillna(0))
        yield from rows_of(zeroed | {"cronbach_alpha": cronbach_alpha(present.fillna(0))}, AS_ZERO)
        yield from rows_of(split_half(deltas, needed=1), Slice(tracks_per_half=1))
    for first, second in combinations(TRACKS, 2):
        found = correlation(deltas[first], deltas[second])
        yield Row("track_r", Slice(track=first, versus=second), found)


def _convergence_rows(summaries: Summaries) -> list[Row]:
    """Do models rank alike by the withdraw delta and by type-2 signal detection?"""
    models = list(summaries.values())
    calibration = [s.trials[s.trials["track"] == "T2"] for s in models]
    pairs = {
        BY_DECISIONS: (
            _means(summaries, "withdraw_delta"),
            [decision_sensitivity(s.retrospective, _POINT_VALUES) for s in models],
        ),
        Slice(track="T2"): (
            [s.on("T2", "withdraw_delta").value for s in models],
            [stated_sensitivity(trials, _POINT_VALUES) for trials in calibration],
        ),
    }
    return [
        Row("convergence_rho", Slice(versus=metric), found).within(where)
        for where, (deltas, fits) in pairs.items()
        for metric in ("auroc2", "m_ratio")
        for found in [correlation(deltas, [fit[metric].value for fit in fits], "spearman")]
    ]


def _profile_counts(summaries: Summaries) -> Iterator[Row]:
    keep, delta = _means(summaries, "keep_rate"), _means(summaries, "withdraw_delta")
    for threshold in THRESHOLDS:
        profiles = classify(keep, delta, threshold)
        for name in PROFILES:
            count = Estimate.exact(int(np.sum(profiles == name)), int(np.sum(profiles != "")))
            yield Row("profile_count", Slice(threshold=threshold, profile=name), count)
