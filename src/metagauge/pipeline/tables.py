"""Write `results/tables`."""

from dataclasses import replace

from metagauge.config.schema import Config
from metagauge.core import layout
from metagauge.pipeline.metrics import all_metrics
from metagauge.pipeline.published import gather
from metagauge.pipeline.results import read_results
from metagauge.report.results import ReportInputs
from metagauge.report.tables.accounting import outcomes, usage
from metagauge.report.tables.checks import findings, order_effects, versions
from metagauge.report.tables.files import write_metrics, write_table
from metagauge.report.tables.published import comparisons, data_checks
from metagauge.report.tables.ranking import agreement, leaderboard
from metagauge.report.tables.studies import breakdown_table, declared_tables, summary_table


def all_tables(config: Config) -> None:
    layout.path(layout.TABLES).mkdir(parents=True, exist_ok=True)
    metrics_table(config)
    for study in config.studies:
        study_tables(config, study)
    run_tables(config)


def metrics_table(config: Config) -> None:
    write_metrics(gather(config), "metrics", layout.path(layout.TABLES))


def study_tables(config: Config, study: str) -> None:
    config, folder = config.only(studies=[study]), layout.path(layout.TABLES)
    rows = gather(config)
    write_metrics(rows, study, folder)
    results = ReportInputs(config.only(config.shown), rows)
    for build in (summary_table, breakdown_table):
        write_table(build(results, study), folder)
    for _, table in declared_tables(results):
        write_table(table, folder)


def run_tables(config: Config) -> None:
    """The tables that span the studies."""
    results = replace(read_results(config, all_metrics(config)), config=config.only(config.shown))
    checks = (findings, order_effects, versions)
    for build in (leaderboard, agreement, comparisons, data_checks, outcomes, usage, *checks):
        write_table(build(results), layout.path(layout.TABLES))
