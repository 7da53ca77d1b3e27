"""The papers' numbers beside ours, and what a careful reader should know of the data."""

from metagauge.report.results import ReportInputs
from metagauge.report.tables.studies import study_column
from metagauge.report.tables.table import MODEL, ORIGIN, Cells, Column, ResultTable


def comparisons(results: ReportInputs) -> ResultTable:
    rows: list[Cells] = [
        (study, "published", c.quantity, c.published, c.recomputed, c.outcome, c.note)
        for study, published in results.published.items()
        for c in published.comparisons
    ]
    names = ("quantity", "published", "recomputed", "agrees", "note")
    caption = (
        "Published numbers beside what we recompute from their authors' data. Two agree if ours"
        " is within half a unit of the paper's last digit. Rounding: they differ, but rounding at"
        " an earlier step gives the paper's number. Fitted: our constants were chosen to give it,"
        " so a match shows nothing. N/a: there is nothing to agree with."
    )
    columns = (study_column(results), ORIGIN, *(Column(name, name.title()) for name in names))
    return ResultTable(
        "published_against_recomputed", caption, columns, rows, leading=2, if_empty=_why(results)
    )


def data_checks(results: ReportInputs) -> ResultTable:
    rows: list[Cells] = [
        (study, "published", model, finding)
        for study, published in results.published.items()
        for model, finding in published.checks
    ]
    checked = any(len(published.metrics) for published in results.published.values())
    caption = "What the checks found in the published data. They only report, and drop no row."
    columns = (study_column(results), ORIGIN, MODEL, Column("finding", "Finding"))
    nothing = "The checks found nothing." if checked else _why(results)
    return ResultTable("data_checks", caption, columns, rows, results.labels, 2, nothing)


def _why(results: ReportInputs) -> str:
    if not results.config.general.published:
        return "The reanalysis of published data is switched off."
    if results.missing_sources:
        return "The published data could not be had."
    return "These studies have no published numbers to recompute."
