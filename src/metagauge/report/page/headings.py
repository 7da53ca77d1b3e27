"""What the page adds to a table: what each heading means, and which trials each number rests on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

from metagauge.core.catalogue import describe
from metagauge.core.responses import stems
from metagauge.core.slice import Slice
from metagauge.core.study import STUDIES
from metagauge.core.study_report import Measure
from metagauge.measures.outcomes import OUTCOME_RATES, STATUSES
from metagauge.report.page.transcripts import PackedTrials
from metagauge.report.results import ReportInputs
from metagauge.report.tables.table import ResultTable


@dataclass(frozen=True)
class PageTable:
    table: ResultTable
    meanings: Mapping[str, str] = field(default_factory=dict)
    """By column."""
    links: Mapping[tuple[int, str], str] = field(default_factory=dict)
    """By row and column."""


def address(model: str, study: str, conditions: Iterable[str] = (), **filters: str) -> str:
    """A selection of transcripts, as `report.js` reads it."""
    chosen = {"model": model, "study": study, "condition": list(conditions), **filters}
    return f"#transcripts?{urlencode(chosen, doseq=True)}"


def in_general_terms(table: ResultTable) -> PageTable:
    """For a table whose columns are named after general metrics."""
    return PageTable(table, {c.key: describe(c.key).explanation for c in table.columns if c.unit})


def by_status(table: ResultTable) -> PageTable:
    """For the table with a rate for each way in which a trial can end."""
    links = {
        (place, rate): address(str(model), str(study), outcome=status)
        for place, (_, model, study, *_) in enumerate(table.rows)
        for rate, status in zip(OUTCOME_RATES, STATUSES, strict=True)
    }
    return replace(in_general_terms(table), links=links)


def measured(
    results: ReportInputs,
    blocks: Sequence[PackedTrials],
    table: ResultTable,
    measures: Sequence[tuple[str, Measure]],
    by: str = "",
) -> PageTable:
    """`measures` are the last columns, each after its study. `by` is a factor in the third."""
    columns = dict(zip(reversed([c.key for c in table.columns]), reversed(measures), strict=False))
    meanings = {
        key: results.reports[study].metric(measure.metric).explanation
        for key, (study, measure) in reversed(columns.items())
    }
    asked = {(block.model, block.study): block.conditions for block in blocks}
    links, ours = {}, set(results.subjects())
    for place, (origin, model, *cells) in enumerate(table.rows):
        for key, (study, (metric, where)) in columns.items():
            if (origin, model) in ours and (conditions := asked.get((str(model), study))):
                own = Measure(metric, Slice(**{by: str(cells[0])}) if by else where)
                links[place, key] = address(str(model), study, _behind(study, own, conditions))
                links[place, "model"] = address(str(model), study)
    return PageTable(table, meanings, links)


def _behind(study: str, measure: Measure, conditions: Sequence[str]) -> list[str]:
    """Those that the study declares, or else that the slice names. None stands for them all."""
    declared = [
        response.allowed().get("condition", ())
        for response in STUDIES[study].responses
        if any(
            rows.fits(measure.where) and (not rows.metrics or rows.metrics & stems(measure.metric))
            for rows in response.rows
        )
    ]
    if declared and all(declared):
        return [name for name in conditions if any(name in each for each in declared)]
    values = list(measure.where.values())
    if exact := [name for name in conditions if [name] == values]:
        return exact
    words = [re.compile(rf"(^|[-=]){re.escape(value)}($|-)") for value in values]
    return [name for name in conditions if words and all(word.search(name) for word in words)]
