"""From trials to rows of the metrics table: for one model, and across models."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.study import STUDIES
from metagauge.measures.rows import table
from metagauge.pipeline.trial_files import read_trials
from metagauge.studies.analysis_data import CrossModelData


def model_metrics(config: Config, model: str, study: str) -> None:
    run = config.run(model, study)
    trials = read_trials([layout.path(layout.TRIALS, model=model, study=study)])
    metrics = table(STUDIES[study].model_rows(trials, run), study, run.model.origin, model)
    metrics.to_parquet(layout.output(layout.METRICS, model=model, study=study), index=False)
    for name, make in STUDIES[study].model_files.items():
        file = layout.output(f"{layout.MODEL}/{name}", model=model)
        file.write_text(make(trials, run), encoding="utf-8")


def panel_metrics(config: Config, study: str) -> None:
    config, metrics = config.only(studies=[study]), read_metrics([])
    if panel_table := STUDIES[study].panel_table:
        trials = read_trials(config.paths(layout.TRIALS))
        own = read_metrics(config.paths(layout.METRICS))
        metrics = panel_table(CrossModelData(config.analysis(study), config.models, trials, own))
    metrics.to_parquet(layout.output(layout.STATISTICS, study=study), index=False)


def all_metrics(config: Config) -> pd.DataFrame:
    """The configured models' rows, and those that span them."""
    spanning = (layout.path(layout.STATISTICS, study=study) for study in config.studies)
    return read_metrics([*config.paths(layout.METRICS), *spanning])


def read_metrics(paths: Iterable[str | Path]) -> pd.DataFrame:
    parts = [pd.read_parquet(path) for path in paths]
    filled = [part for part in parts if len(part)]
    return pd.concat(filled, ignore_index=True) if filled else table([], "", "queried", "")
