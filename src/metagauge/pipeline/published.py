"""A study's reanalysis of published data, kept as a folder."""

import json
import shutil
from pathlib import Path

import pandas as pd

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.core.metric_table import MetricTable
from metagauge.core.study import STUDIES
from metagauge.pipeline.metrics import all_metrics, read_metrics, write_metrics
from metagauge.pipeline.sources import source_problem
from metagauge.sources.fetch import obtain
from metagauge.studies.analysis_data import Published, PublishedCheck


def reanalyse(config: Config, study: str) -> None:
    """The study is given the folders of those of its sources that could be had, if any could."""
    definition, folder = STUDIES[study], layout.path(layout.PUBLISHED, study=study)
    folders = {s.name: obtain(s.name) for s in definition.sources if not source_problem(s.name)}
    published = Published(MetricTable())
    if folders and definition.reanalyse:
        published = definition.reanalyse(folders, config.analysis(study))
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "tables").mkdir(parents=True, exist_ok=True)
    write_metrics(published.metrics, study, folder / "metrics.parquet")
    for name, frame in published.tables.items():
        frame.to_parquet(folder / "tables" / f"{name}.parquet", index=False)
    notes = {"comparisons": published.comparisons, "checks": published.checks}
    text = json.dumps(notes | {"sizes": dict(published.sizes)}, default=lambda numpy: numpy.item())
    (folder / "notes.json").write_text(text)


def read_published(config: Config, tables: bool = False) -> dict[str, Published]:
    """By study. The tables are needed only for figures."""
    return {
        study: _read(layout.path(layout.PUBLISHED, study=study), tables)
        for study in config.published_studies
    }


def gather(config: Config) -> MetricTable:
    """The whole metrics table."""
    theirs = (row for each in read_published(config).values() for row in each.metrics)
    return MetricTable([*all_metrics(config), *theirs])


def _read(folder: Path, tables: bool) -> Published:
    notes = json.loads((folder / "notes.json").read_text())
    files = sorted(folder.glob("tables/*.parquet")) if tables else []
    return Published(
        read_metrics([folder / "metrics.parquet"]),
        tuple(PublishedCheck(*row) for row in notes["comparisons"]),
        {path.stem: pd.read_parquet(path) for path in files},
        tuple((model, finding) for model, finding in notes["checks"]),
        {model: (family, size) for model, (family, size) in notes["sizes"].items()},
    )
