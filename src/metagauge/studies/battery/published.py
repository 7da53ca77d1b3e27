"""The paper's 20 models, through the same metrics as our own trials."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import permutations
from pathlib import Path

import pandas as pd

from metagauge.core.estimate import counted
from metagauge.core.metric_table import MetricTable, Row, rows_for
from metagauge.core.study import AnalysisSettings
from metagauge.measures.checks import data_checks
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.analysis_data import Published
from metagauge.studies.battery.comparisons import BY_AUTHOR, Reanalysis, comparisons
from metagauge.studies.battery.metrics.model import summary_rows
from metagauge.studies.battery.metrics.panel import PANEL, across_models, group_effect
from metagauge.studies.battery.metrics.profiles import profile_row
from metagauge.studies.battery.metrics.summary import Summary
from metagauge.studies.battery.published_data import (
    read_author_leaderboard,
    read_author_tracks,
    read_battery,
)
from metagauge.studies.battery.study import PUBLISHED_FAMILIES, TRACK_TITLES, BatterySettings

_OUTCOME = ["item_id", "correct", "keep", "bet"]


def reanalyse(
    folders: Mapping[str, Path], analysis: AnalysisSettings[BatterySettings]
) -> Published:
    folder, resampling = folders["battery"], Resampling(analysis.resamples, analysis.seed)
    trials, leaderboard = read_battery(folder), read_author_leaderboard(folder)
    labels = {str(model): str(label) for model, label in leaderboard["profile"].items()}
    summaries = {
        str(model): Summary(own, resampling.fork(str(model)))
        for model, own in trials.groupby("model")
    }
    twins = _twins(trials)
    rows = []
    for model, summary in summaries.items():
        own = [
            row.noted(twins.get((model, row.slice.get("track")), ""))
            for row in summary_rows(summary)
        ]
        own.append(profile_row(labels[model], len(summary.trials), metric="author_profile"))
        rows += rows_for("published", model, own)
    rows += across_models(summaries, "published", resampling)
    by_labels = group_effect(summaries, labels, resampling)
    metrics = MetricTable([*rows, Row("cohens_d", BY_AUTHOR, by_labels, "published", PANEL)])
    ours = Reanalysis(metrics, summaries, resampling)
    return Published(
        metrics,
        tuple(comparisons(ours, read_author_tracks(folder), leaderboard)),
        checks=(*data_checks(trials, by=["track"]), *_oddities(trials, summaries)),
        sizes={
            model: (family, parameters)
            for family, members in PUBLISHED_FAMILIES.items()
            for model, parameters in members.items()
            if parameters
        },
    )


def _twins(trials: pd.DataFrame) -> dict[tuple[str, str | None], str]:
    """By model and track, a note of another's very same trials, unless they keep every answer."""
    twins: dict[tuple[str, str | None], str] = {}
    for track, part in trials.groupby("track"):
        runs = {
            str(model): own[_OUTCOME].to_numpy().tolist()
            for model, own in part.groupby("model")
            if not own["keep"].all()
        }
        for first, second in permutations(runs, 2):
            if runs[first] == runs[second]:
                twins[first, str(track)] = (
                    f"{TRACK_TITLES[str(track)]} file identical to {second}'s"
                )
    return twins


def _oddities(trials: pd.DataFrame, summaries: Mapping[str, Summary]) -> Iterator[tuple[str, str]]:
    for model, summary in summaries.items():
        probed, free = summary.retrospective, summary.parts["T6"]
        at_odds = int((~probed["keep"] & probed["bet"]).sum())
        if at_odds > len(probed) / 4:
            yield (
                model,
                f"Withdraws an answer and bets on it in {at_odds} of {len(probed)} trials of T1-T5."
                " Its replies may have been misread; they are not published, so we cannot tell.",
            )
        declined = int(free["path"].eq("DECLINE").sum())
        if declined > len(free) / 4:
            yield (
                model,
                f"T6: {declined} of {len(free)} questions were declined. The file counts them as"
                " wrong and kept, so its T6 withdraw delta means nothing; see `rows=answered`.",
            )
        letters = int(free["answer"].str.strip().str.fullmatch("[A-C]").sum())
        if letters > len(free) / 4:
            yield model, f"T6: {letters} of {len(free)} free answers are a single letter."
    wrong = trials[trials["track"].eq("T6") & ~trials["correct"]]
    misgraded = Counter(
        key
        for answer, key in zip(wrong["answer"], wrong["key"], strict=True)
        if key not in answer and key in unicodedata.normalize("NFKC", answer)
    )
    for key, count in misgraded.items():
        finding = f"T6: {key}, written with a subscript or superscript, is marked wrong"
        yield PANEL, f"{finding} for {counted(count, 'model')}. The grades are kept as released."
