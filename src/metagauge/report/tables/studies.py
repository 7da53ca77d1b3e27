"""Each study's two compact tables, and those that it declares for itself."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from metagauge.core.estimate import NOT_MEASURED, Estimate
from metagauge.core.metric_table import ANY, CONFIGURED, MetricTable
from metagauge.core.study import STUDIES
from metagauge.core.study_report import Measure, StudyReport
from metagauge.core.study_table import StudyTable, TableInputs
from metagauge.measures.approximation import unless_approximate
from metagauge.report.results import ReportInputs
from metagauge.report.tables.table import DOUBT, MODEL, ORIGIN, STUDY, Cells, Column, ResultTable

INCOMPLETE = "incomplete: some requests have no reply"
_OTHER_ORIGINS = ("imported", "reconstructed")


def summary_table(results: ReportInputs, study: str) -> ResultTable:
    """A row for each model, on its own items, and for whoever else has the same measures."""
    report = results.reports[study]
    others = [key[1:] for key in results.tables if key[0] == study and key[1] in _OTHER_ORIGINS]
    rows: list[Cells] = []
    for origin, model in (*results.subjects(), *sorted(others, key=lambda other: other[0])):
        if numbers := results.tables.get((study, origin, model)):
            cells = _cells(numbers, report.summary)
            if origin not in _OTHER_ORIGINS or any(cell is not NOT_MEASURED for cell in cells):
                rows.append((origin, model, *cells))
    opening = f"{STUDIES[study].title}, each model on its own items. {report.summary_note}"
    caption = _caption(opening, report, (measure.metric for measure in report.summary))
    columns = (ORIGIN, MODEL, *columns_of(report, report.summary))
    return ResultTable(f"{study}_summary", caption, columns, rows, results.labels)


def breakdown_table(results: ReportInputs, study: str) -> ResultTable:
    report = results.reports[study]
    rows: list[Cells] = []
    for origin, model in results.subjects():
        numbers = results.numbers(model, study)
        for row in numbers.select(report.breakdown[:1], **{report.by: ANY}):
            cells = _cells(numbers, [Measure(metric, row.slice) for metric in report.breakdown])
            rows.append((origin, model, row.slice[report.by], *cells))
    opening = f"{STUDIES[study].title}, by {report.by}. {report.breakdown_note}"
    measured = columns_of(report, [Measure(metric) for metric in report.breakdown])
    columns = (ORIGIN, MODEL, Column(report.by, report.by.title(), words=report.words), *measured)
    caption = _caption(opening, report, report.breakdown)
    return ResultTable(f"{study}_breakdown", caption, columns, rows, results.labels, leading=2)


def declared_tables(results: ReportInputs) -> Iterator[tuple[StudyTable, ResultTable]]:
    models = results.config.models
    for study, settings in results.config.studies.items():
        for name, build in STUDIES[study].tables.items():
            rows = results.metrics.select(study=study, origin=CONFIGURED, model=models)
            given = build(TableInputs(rows, settings, results.labels))
            yield given, _laid_out(name, given, results)


def _laid_out(name: str, given: StudyTable, results: ReportInputs) -> ResultTable:
    heads = given.columns
    own = (Column(k, c) if isinstance(c, str) else Column.of(k, c) for k, c in heads.items())
    columns, leading = (ORIGIN, MODEL, *own), 2 + given.grouped_by if given.grouped_by else 1
    rows = [(r.origin, r.model, *(r.cells.get(key, "") for key in heads)) for r in given.rows]
    return ResultTable(
        name, given.caption, columns, rows, results.labels, leading, given.if_empty, given.narrow
    )


def study_column(results: ReportInputs) -> Column:
    return replace(STUDY, words={name: report.short for name, report in results.reports.items()})


def columns_of(report: StudyReport, measures: Sequence[Measure]) -> list[Column]:
    """Where a metric has several columns, each names its slice.

    The whole field's abbreviations may head a column, but not those of one paper.
    """
    counts, columns = Counter(measure.metric for measure in measures), []
    for metric, where in measures:
        column = Column.of(metric, report.metric(metric))
        named = list(where.values()) if counts[metric] > 1 else []
        name = report.catalogue[metric].name if metric in report.catalogue else column.title
        title = ", ".join([name, *(report.words.get(value, value) for value in named)])
        columns.append(replace(column, key="_".join([metric, *named]), title=title))
    return columns


def _cells(numbers: MetricTable, measures: Iterable[Measure]) -> list[Estimate]:
    incomplete = numbers.select("failed_rate").estimate.value > 0
    cells = (unless_approximate(numbers.select(*measure).estimate) for measure in measures)
    return [cell.noted(INCOMPLETE) if incomplete and cell.defined else cell for cell in cells]


def _caption(opening: str, report: StudyReport, metrics: Iterable[str]) -> str:
    terms = (report.metric(name).explanation for name in dict.fromkeys(metrics))
    return " ".join(filter(None, (opening.strip(), *terms, DOUBT)))
