"""Write `results/tables`."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from metagauge.config.schema import Config
from metagauge.core.layout import TABLES
from metagauge.pipeline.results import gather, read_results, with_models
from metagauge.report.results import Results, index_metrics
from metagauge.report.tables.accounting import outcomes, usage
from metagauge.report.tables.files import write_metrics, write_table
from metagauge.report.tables.published import comparisons, data_checks
from metagauge.report.tables.ranking import agreement, leaderboard
from metagauge.report.tables.studies import breakdown_table, summary_table


def metrics_table(metrics: Iterable[str], published: Iterable[str]) -> None:
    write_metrics(gather(metrics, published), "metrics", Path(TABLES))


def study_tables(
    config: Config, study: str, metrics: Iterable[str], published: Iterable[str]
) -> None:
    rows = gather(metrics, published)
    write_metrics(rows, study, Path(TABLES))
    results = Results(_shown(config), index_metrics(rows))
    for build in (summary_table, breakdown_table):
        write_table(build(results, study), Path(TABLES))


def run_tables(config: Config, metrics: Iterable[str], published: Iterable[str]) -> None:
    """The tables that span the studies."""
    results = replace(read_results(config, metrics, published), config=_shown(config))
    for build in (leaderboard, agreement, comparisons, data_checks, outcomes, usage):
        write_table(build(results), Path(TABLES))


def _shown(config: Config) -> Config:
    return with_models(config, config.general.figures.models or config.models)
