"""The configured models beside the published ones, which answered other items."""

from collections.abc import Callable
from dataclasses import replace
from statistics import median

from metagauge.core.estimate import NOT_MEASURED, Estimate
from metagauge.core.metric_table import MetricTable
from metagauge.core.slice import ALL, SCREENED, Slice
from metagauge.core.study_report import Measure
from metagauge.core.wording import listed
from metagauge.measures.approximation import unless_approximate
from metagauge.report.results import ReportInputs
from metagauge.report.tables.ranking import rankable
from metagauge.report.tables.studies import columns_of
from metagauge.report.tables.table import DOUBT, MODEL, ORIGIN, Cells, Column, ResultTable

_FEWEST_MODELS = 3
_RANGE: dict[str, Callable[..., float]] = {"highest": max, "median": median, "lowest": min}
_NOT_A_MODEL = "mean of models"


def shared_measures(results: ReportInputs, study: str) -> list[Measure]:
    """Those that both sides have, with the study's leading one first."""
    report = results.reports[study]
    ours = [results.numbers(model, study) for model in results.config.models]
    return [
        measure
        for measure in dict.fromkeys((*report.ranked, *report.headline, *report.summary))
        if measure.metric not in report.unlike_published
        and len(_published(results, study, measure)) >= _FEWEST_MODELS
        and any(_estimate(numbers, measure).defined for numbers in ours)
    ]


def beside_published(
    results: ReportInputs, study: str, measures: list[Measure]
) -> tuple[ResultTable, ResultTable]:
    """Our models above the range of the published ones, and then each published model."""
    columns = columns_of(results.reports[study], measures)
    theirs = [_published(results, study, measure) for measure in measures]
    values = [[estimate.value for estimate in column.values()] for column in theirs]
    rows: list[Cells] = []
    for origin, model in results.subjects():
        if numbers := results.numbers(model, study):
            cells = [_estimate(numbers, measure) for measure in measures]
            first = rankable(cells[0])
            place = _place(first.value, values[0], columns[0].better)
            placed = first.defined and not results.is_incomplete(model, study)
            rows.append((origin, model, place if placed else "not placed", *cells))
    for name, pick in _RANGE.items():
        rows.append(("published", name, "", *map(pick, values)))
    place_column = Column("place", f"{columns[0].title} against the published")
    heads = (ORIGIN, MODEL, place_column, *columns)
    caption = (
        "Our models beside the published ones, which answered other items. The place compares the"
        " values alone, and is not a test. A model is not placed if its number is undefined,"
        " incomplete or flagged by the checks."
    )
    screened = ""
    if models := _rows(results, study, measures[0], SCREENED):
        screened = (
            f" The values of {listed(models)} are screened: they leave out unread answers and any"
            " confidence that the data checks find suspicious, such as a parser's default."
        )
    beside = ResultTable(
        f"{study}_beside_published", caption + screened, heads, rows, results.labels
    )
    each: list[Cells] = [
        ("published", model, *(column.get(model, NOT_MEASURED) for column in theirs))
        for model in sorted(theirs[0], key=lambda model: -theirs[0][model].value)
    ]
    name, note, heads_of_each = f"{study}_published", DOUBT + screened, (ORIGIN, MODEL, *columns)
    return beside, replace(beside, name=name, caption=note, columns=heads_of_each, rows=each)


def _place(ours: float, theirs: list[float], better: str | None) -> str:
    if better == "lower":
        return f"lower (better) than {sum(ours < each for each in theirs)} of {len(theirs)}"
    return f"higher than {sum(ours > each for each in theirs)} of {len(theirs)}"


def _published(results: ReportInputs, study: str, measure: Measure) -> dict[str, Estimate]:
    """By model, where it is defined. A screened value takes the place of the released one."""
    found = _rows(results, study, measure, ALL) | _rows(results, study, measure, SCREENED)
    found.pop(_NOT_A_MODEL, None)
    exact = {model: unless_approximate(estimate) for model, estimate in found.items()}
    return {model: estimate for model, estimate in exact.items() if estimate.defined}


def _rows(results: ReportInputs, study: str, measure: Measure, part: Slice) -> dict[str, Estimate]:
    metrics = results.published[study].metrics if study in results.published else MetricTable()
    return metrics.select(measure.metric, measure.where | part, origin="published").by("model")


def _estimate(numbers: MetricTable, measure: Measure) -> Estimate:
    return unless_approximate(numbers.select(*measure).estimate)
