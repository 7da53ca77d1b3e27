"""Each study's two compact tables."""

from metagauge.core.study import STUDIES
from metagauge.measures.rows import slice_of
from metagauge.report.results import NOT_MEASURED, Results
from metagauge.report.tables.outlines import outline
from metagauge.report.tables.table import MODEL, ORIGIN, Column, ReplyField, Table
from metagauge.stats.estimate import Estimate

DOUBT = "Each number has its n and its 95% interval."
INCOMPLETE = "incomplete: some requests have no reply"
_OTHER_ORIGINS = ("imported", "reconstructed")


def summary_table(results: Results, study: str) -> Table:
    """A row for each model, on its own items, and for whoever else has the same measures."""
    plan = outline(study)
    others = [key[1:] for key in results.metrics if key[0] == study and key[1] in _OTHER_ORIGINS]
    rows: list[ReplyField] = []
    for origin, model in (*results.subjects(), *sorted(others, key=lambda other: other[0])):
        if (numbers := results.metrics.get((study, origin, model))) is not None:
            cells = [measure.of(numbers) for measure in plan.summary]
            if origin not in _OTHER_ORIGINS or any(cell is not NOT_MEASURED for cell in cells):
                rows.append((origin, model, *_flagged(cells, numbers.incomplete)))
    caption = f"{STUDIES[study].title}, each model on its own items. {plan.legend} {DOUBT}"
    columns = (ORIGIN, MODEL, *(measure.column() for measure in plan.summary))
    return Table(f"{study}_summary", caption, columns, rows, results.labels)


def breakdown_table(results: Results, study: str) -> Table:
    plan = outline(study)
    rows: list[ReplyField] = []
    for origin, model in results.subjects() if plan.breakdown else ():
        numbers = results.numbers(model, study)
        for value in numbers.by(plan.breakdown[0].metric, plan.by):
            cells = [measure.of(numbers, slice_of({plan.by: value})) for measure in plan.breakdown]
            rows.append((origin, model, value, *_flagged(cells, numbers.incomplete)))
    by = plan.by or "condition"
    caption = f"{STUDIES[study].title}, by {by}. {plan.breakdown_legend} {DOUBT}"
    columns = (ORIGIN, MODEL, Column(by, by.title()), *(each.column() for each in plan.breakdown))
    return Table(f"{study}_breakdown", caption, columns, rows, results.labels, leading=2)


def _flagged(cells: list[Estimate], incomplete: bool) -> list[Estimate]:
    return [cell.noted(INCOMPLETE) if incomplete and cell.defined else cell for cell in cells]
