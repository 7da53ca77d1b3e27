"""The Probe's rows of the metrics table."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import Row, rows_for, rows_of
from metagauge.core.slice import SHARED, Slice
from metagauge.core.study import AnalysisSettings, Run
from metagauge.errors import UserError
from metagauge.files.table import listed
from metagauge.measures.basic import mean, numbers, rate
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.outcomes import outcome_rates
from metagauge.stats.bootstrap import Resampling, bootstrap
from metagauge.stats.correlation import correlation_p, spearman
from metagauge.studies.analysis_data import CrossModelData
from metagauge.studies.hard_form import TestForm, comparable_groups, form_for, marked
from metagauge.studies.probe.correlates import CORRELATED, correlation_rows, read_measures
from metagauge.studies.probe.protocol import make_items, probe_items
from metagauge.studies.probe.reconstruction import FLASH, flash_rows
from metagauge.studies.probe.reliability import rater_rows, retest_estimates
from metagauge.studies.probe.scores import (
    declined_as_wrong,
    profile,
    profile_rows,
    rated_answers,
    task_estimates,
)
from metagauge.studies.probe.sheets import PARTICIPANT, blank_sheet, read_sheets
from metagauge.studies.probe.study import (
    BANDS,
    HUMAN_PANEL,
    NO_FAULT,
    SCALES,
    SCORES,
    TASKS,
    ProbeSettings,
    Task,
)


def model_rows(trials: pd.DataFrame, run: Run[ProbeSettings]) -> list[Row]:
    resampling, penalties = Resampling(run.resamples, run.seed), run.settings.penalties
    rows = profile_rows(profile(trials, penalties, resampling), run.settings.asked_tasks)
    rows += rows_of(outcome_rates(trials))
    for task in run.settings.asked_tasks:
        asked = trials[trials["condition"] == task]
        controls = _confidence_controls if task in SCALES else _verdict_controls
        found = {
            "accuracy": rate(asked, "correct"),
            **controls(asked, task, resampling),
            **retest_estimates(asked, task, resampling),
            **outcome_rates(asked),
        }
        rows += rows_of(found, Slice(task=task))
        for band in BANDS:
            slot, name = asked[asked["band"] == band], SCORES[task]
            score = task_estimates(slot, task, penalties, resampling)[name]
            found = {name: score, "accuracy": rate(slot, "correct")}
            rows += rows_of(found, Slice(task=task, band=band))
        for doubt, part in asked[asked["doubt"] != ""].groupby("doubt"):
            found = {"accuracy": rate(part, "correct"), **_common_measures(part, task, resampling)}
            rows += rows_of(found, Slice(task=task, doubt=doubt))
    return marked(rows, form_for(run.model.levels))


def answer_sheet(trials: pd.DataFrame, run: Run[ProbeSettings]) -> str:
    return blank_sheet(make_items(run))


def panel_rows(panel: CrossModelData[ProbeSettings]) -> list[Row]:
    settings = panel.analysis.settings
    resampling = Resampling(panel.analysis.resamples, panel.analysis.seed)
    rows = rows_for("reconstructed", FLASH, flash_rows(settings.penalties, resampling))
    if settings.ratings:
        rows += rows_for("imported", "raters", rater_rows(Path(settings.ratings), resampling))
    for origin, form, where, names in comparable_groups(panel.models):
        shared = panel.on_shared_items(sorted(names), panel.trials)
        profiles = {
            name: profile(own, settings.penalties, resampling)
            for name, own in shared.items()
            if len(own)
        }
        for name, own in profiles.items() if len(profiles) > 1 else ():
            found = rows_of({key: own[key] for key in CORRELATED}, where | SHARED)
            rows += rows_for(origin, name, marked(found, form))
        if settings.benchmarks:
            known = read_measures(Path(settings.benchmarks), ("model", "name"))
            found = correlation_rows(_values(profiles), known, "benchmark", "spearman", resampling)
            found = [row.within(Slice(models=origin) | where) for row in marked(found, form)]
            rows += rows_for("imported", "all models", found)
    if settings.sheets:
        hard = any(form_for(model.levels) == "hard" for model in panel.models.values())
        for person, found in _human_rows(panel.analysis, hard, resampling):
            rows += rows_for("imported", person, found)
    return rows


def _common_measures(
    trials: pd.DataFrame, task: Task, resampling: Resampling
) -> dict[str, Estimate]:
    """They mean the same on both confidence tasks, unlike the scores."""
    only = ("mean_confidence", "auroc2", "brier")
    return confidence_metrics(declined_as_wrong(trials), SCALES[task], resampling, only)


def _confidence_controls(
    trials: pd.DataFrame, task: Task, resampling: Resampling
) -> dict[str, Estimate]:
    """The common measures, and the paper's rho."""
    trials = declined_as_wrong(trials)
    found = _common_measures(trials, task, resampling)
    if task == "T1-CC":
        rated = rated_answers(trials, task)
        statistic = partial(spearman, x=rated.columns[0], y=rated.columns[1])
        reason = found["auroc2"].note if np.isnan(found["auroc2"].value) else "constant confidence"
        found["spearman"] = bootstrap(statistic, rated, resampling, reason)
        first = trials[trials["repeat"] == 0]  # repeats of an item are not independent pairs
        pair = numbers(first, "confidence"), numbers(first, "correct")
        found["spearman_p"] = correlation_p(*pair, "spearman", resampling)
    return found


def _verdict_controls(
    trials: pd.DataFrame, task: Task, resampling: Resampling
) -> dict[str, Estimate]:
    """A score of 50 may be guessing or always saying the same. These rates tell which."""
    answered = trials[trials["verdict"].notna()]
    flagged = ~answered["verdict"].isin(NO_FAULT)
    faultless = answered["true_verdict"].isin(NO_FAULT)
    found = {
        "detection_rate": rate(answered[~faultless], flagged),
        "false_alarm_rate": rate(answered[faultless], flagged),
    }
    if task == "T3-KB":
        named = rate(answered, "boundary_correct")
        unseen = Estimate.undefined("no unanswerable item was called unanswerable", 0)
        found["boundary_kind_accuracy"] = named if named.n else unseen
    return found


def _human_rows(
    analysis: AnalysisSettings[ProbeSettings], hard: bool, resampling: Resampling
) -> Iterator[tuple[str, list[Row]]]:
    settings = analysis.settings
    # `standard` holds the smaller sizes, so a sheet made at any `size` is understood.
    by_size = settings.model_copy(update={"items": None, "tasks": TASKS})
    forms: tuple[TestForm, ...] = ("ordinary", "hard") if hard else ("ordinary",)
    items = {
        form: [
            i for s in {settings, by_size} for i in probe_items(s, "standard", analysis.seed, form)
        ]
        for form in forms
    }
    trials = read_sheets([Path(file) for file in settings.sheet_files], chain(*items.values()))
    form = next((f for f in forms if set(trials["item_id"]) <= {i.id for i in items[f]}), None)
    if form is None:
        raise UserError(
            "probe.sheets holds both the ordinary and the hard form, which cannot be pooled."
            " List the sheets of one form."
        )
    profiles = {}
    for person, own in trials.groupby("model"):
        profiles[str(person)] = scores = profile(own, settings.penalties, resampling)
        outcomes = outcome_rates(own)
        for status in ("unparsed", "out_of_range"):
            places = listed(own.loc[own["status"] == status, "place"], most=3)
            outcomes[f"{status}_rate"] = outcomes[f"{status}_rate"].noted(places)
        found = profile_rows(scores, settings.asked_tasks) + rows_of(outcomes)
        yield str(person), marked(found, form)
    values = _values(profiles)
    means = {score: mean(values, score, resampling) for score in CORRELATED}
    nobody = Estimate.undefined("nobody has this score", 0)
    rows = rows_of({k: m.noted("mean over people") if m.n else nobody for k, m in means.items()})
    if settings.participants:
        measures = read_measures(Path(settings.participants), PARTICIPANT)
        rows += correlation_rows(values, measures, "covariate", "kendall", resampling)
    yield HUMAN_PANEL, marked(rows, form)


def _values(profiles: dict[str, dict[str, Estimate]]) -> pd.DataFrame:
    """Rounded, so that arithmetic noise does not break ties between ranks."""
    rows = [[scores[name].value for name in CORRELATED] for scores in profiles.values()]
    return pd.DataFrame(rows, index=list(profiles), columns=list(CORRELATED)).round(9)
