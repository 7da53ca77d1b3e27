"""Run the checks on every study's rows: those of one model, and those that span models."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from metagauge.checks.across_models import with_shared_counts, with_warnings
from metagauge.checks.findings import Checked
from metagauge.checks.versions import by_version
from metagauge.config.schema import Config
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import CONFIGURED, Row, rows_for
from metagauge.core.slice import SHARED, Slice
from metagauge.core.study import STUDIES, Run, Study
from metagauge.measures.outcomes import OUTCOME_RATES
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.analysis_data import CrossModelData

_READ = ("answer", "correct", "stated", "confidence", "answer_probability", "option_mass")
_NEEDS_ALL_TRIALS = (ArithmeticError, LookupError, ValueError)
"""What a study's metrics may raise on a part of its trials."""


def checked_rows(
    rows: Iterable[Row], trials: pd.DataFrame, study: Study, run: Run[Any]
) -> list[Row]:
    """One model's rows with their warnings, the checks' own rows, and the rows of each version."""
    checked = Checked(trials, study.responses)
    found = [*checked.noted(rows), *checked.rows(Resampling(run.resamples, run.seed))]
    for version, part in by_version(trials).items():
        own = Checked(part, study.responses).noted(_rows_of_part(part, trials, study, run))
        found += [row._replace(slice=row.slice | Slice(version=version)) for row in own]
    return found


def checked_panel_rows(
    rows: Sequence[Row], panel: CrossModelData[Any], config: Config, study: str
) -> list[Row]:
    if not any(row.slice.get("items") == "shared" for row in rows):
        rows = [*rows, *_shared_rows(panel, config, study)]
    checked = {
        name: Checked(panel.trials[panel.trials["model"] == name], STUDIES[study].responses)
        for name in panel.models
    }
    found = []
    for row in with_shared_counts(rows, panel.metrics):
        origin = row.slice.get("models", row.origin)
        members = [name for name, model in panel.models.items() if model.origin == origin]
        family = [name for name in members if row.model == f"{panel.models[name].family} family"]
        ours = row.origin in CONFIGURED or row.model not in checked
        found.append(with_warnings(row, checked, family or members) if ours else row)
    return found


def _shared_rows(panel: CrossModelData[Any], config: Config, study: str) -> Iterator[Row]:
    """For a study that gives none. Without unusable trials, its models' own rows are ranked."""
    for origin, names in panel.by_origin().items():
        trials = panel.trials[panel.trials["model"].isin(names)]
        if len(names) > 1 and trials["status"].ne("ok").any():
            for name, part in panel.on_shared_items(names, trials).items():
                whole = trials[trials["model"] == name]
                own = _rows_of_part(part, whole, STUDIES[study], config.run(name, study))
                shared = (row._replace(slice=row.slice | SHARED) for row in own)
                yield from rows_for(origin, name, shared)


def _rows_of_part(
    trials: pd.DataFrame, whole: pd.DataFrame, study: Study, run: Run[Any]
) -> list[Row]:
    if study.reply_columns:
        inside = pd.Series(whole.index.isin(trials.index), whole.index)
        blanked = {name: whole[name].where(inside) for name in (*_READ, *study.reply_columns)}
        trials = whole.assign(**blanked, status=whole["status"].where(inside, "failed"))
    try:
        rows = study.model_rows(trials.reset_index(drop=True), run) if len(trials) else ()
    except _NEEDS_ALL_TRIALS as error:
        reason = f"the study's metrics fail on these trials alone ({type(error).__name__})"
        return [Row("accuracy", Slice(), Estimate.undefined(reason, len(trials)))]
    return [row for row in rows if row.estimate.n and row.metric not in OUTCOME_RATES]
