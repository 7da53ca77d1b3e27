"""Gather every row into `results/tables`."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from metagauge.pipeline.metrics import read_metrics
from metagauge.pipeline.published import read_published
from metagauge.report.spreadsheet import write_csv


def gather(metrics: Iterable[str], published: Iterable[str]) -> pd.DataFrame:
    theirs = [read_published(folder, tables=False).metrics for folder in published]
    return pd.concat([read_metrics(metrics), *theirs], ignore_index=True)


def write_tables(metrics: Iterable[str], published: Iterable[str], output: Path) -> None:
    write_csv(gather(metrics, published), output)
