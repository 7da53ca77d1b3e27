"""From trials to rows of the metrics table: for one model, and across models."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.metric_table import MetricTable, Row, rows_for, rows_of
from metagauge.core.study import STUDIES
from metagauge.measures.outcomes import outcome_rates
from metagauge.pipeline.checks import checked_panel_rows, checked_rows
from metagauge.pipeline.trial_files import read_trials
from metagauge.studies.analysis_data import CrossModelData


def model_metrics(config: Config, model: str, study: str) -> None:
    run = config.run(model, study)
    trials = read_trials([layout.path(layout.TRIALS, model=model, study=study)])
    rows = list(STUDIES[study].model_rows(trials, run))
    if not MetricTable(rows).select("failed_rate"):  # no study may hide its unusable trials
        rows += rows_of(outcome_rates(trials))
    rows = rows_for(run.model.origin, model, checked_rows(rows, trials, STUDIES[study], run))
    write_metrics(rows, study, layout.output(layout.METRICS, model=model, study=study))
    for name, make in STUDIES[study].model_files.items():
        file = layout.output(f"{layout.MODEL}/{name}", model=model)
        file.write_text(make(trials, run), encoding="utf-8")


def panel_metrics(config: Config, study: str) -> None:
    config = config.only(studies=[study])
    trials = read_trials(config.paths(layout.TRIALS))
    own = read_metrics(config.paths(layout.METRICS))
    panel = CrossModelData(config.analysis(study), config.models, trials, own)
    panel_rows = STUDIES[study].panel_rows
    rows = checked_panel_rows(panel_rows(panel) if panel_rows else (), panel, config, study)
    write_metrics(rows, study, layout.output(layout.STATISTICS, study=study))


def all_metrics(config: Config) -> MetricTable:
    """The configured models' rows, and those that span them."""
    spanning = (layout.path(layout.STATISTICS, study=study) for study in config.studies)
    return read_metrics([*config.paths(layout.METRICS), *spanning])


def read_metrics(paths: Iterable[str | Path]) -> MetricTable:
    return MetricTable(row for p in paths for row in MetricTable.from_frame(pd.read_parquet(p)))


def write_metrics(rows: Iterable[Row], study: str, path: Path) -> None:
    MetricTable(rows, study).frame().to_parquet(path, index=False)
