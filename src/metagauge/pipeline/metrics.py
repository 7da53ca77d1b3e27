"""From trials to rows of the metrics table: for one model, and across models."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from metagauge.config.schema import Config
from metagauge.core.layout import MODEL
from metagauge.core.study import all_studies
from metagauge.measures.rows import table
from metagauge.pipeline.trial_files import read_trials
from metagauge.studies.analysis_data import CrossModelData


def model_metrics(config: Config, model: str, study: str, folder: Path, output: Path) -> None:
    run, trials = config.run(model, study), read_trials([folder])
    metrics = all_studies()[study].module("metrics")
    rows = metrics.model_rows(trials, run)
    table(rows, study, run.model.origin, model).to_parquet(output, index=False)
    if all_studies()[study].model_files:
        for name, text in metrics.model_files(trials, run).items():
            Path(MODEL.format(model=model), name).write_text(text, encoding="utf-8")


def panel_metrics(
    config: Config, study: str, folders: Iterable[str], metrics: Iterable[str], output: Path
) -> None:
    panel = CrossModelData(
        config.analysis(study), config.models, read_trials(folders), read_metrics(metrics)
    )
    all_studies()[study].module("metrics").panel_table(panel).to_parquet(output, index=False)


def read_metrics(paths: Iterable[str | Path]) -> pd.DataFrame:
    parts = [pd.read_parquet(path) for path in paths]
    filled = [part for part in parts if len(part)]
    return pd.concat(filled, ignore_index=True) if filled else table([], "", "queried", "")
