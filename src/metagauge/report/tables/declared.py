"""The tables that studies declare for themselves."""

from collections.abc import Iterator
from typing import NamedTuple

from metagauge.core.metric_table import CONFIGURED
from metagauge.core.study import STUDIES
from metagauge.core.study_table import StudyTable, TableInputs
from metagauge.report.results import ReportInputs
from metagauge.report.tables.table import MODEL, ORIGIN, Column, ResultTable


class DeclaredTable(NamedTuple):
    given: StudyTable
    table: ResultTable


def declared_tables(results: ReportInputs) -> Iterator[DeclaredTable]:
    for study, settings in results.config.studies.items():
        for name, build in STUDIES[study].tables.items():
            rows = results.metrics.select(
                study=study, origin=CONFIGURED, model=results.config.models
            )
            given = build(TableInputs(rows, settings, results.labels))
            yield DeclaredTable(given, _laid_out(name, given, results))


def _laid_out(name: str, given: StudyTable, results: ReportInputs) -> ResultTable:
    columns = [
        Column(key, each) if isinstance(each, str) else Column.of(key, each)
        for key, each in given.columns.items()
    ]
    rows = [
        (row.origin, row.model, *(row.cells.get(key, "") for key in given.columns))
        for row in given.rows
    ]
    leading = 2 + given.grouped_by if given.grouped_by else 1
    every = (ORIGIN, MODEL, *columns)
    return ResultTable(
        name, given.caption, every, rows, results.labels, leading, given.if_empty, given.narrow
    )
