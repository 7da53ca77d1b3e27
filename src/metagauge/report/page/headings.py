"""What the page adds to a table: what its headings mean, and where its numbers and files are."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from urllib.parse import quote

from metagauge.core.catalogue import describe
from metagauge.core.slice import Slice
from metagauge.core.study import STUDIES
from metagauge.core.study_report import Measure
from metagauge.files.spreadsheet import csv_text
from metagauge.measures.outcomes import OUTCOME_RATES, STATUSES
from metagauge.report.page.links import Links, address
from metagauge.report.results import ReportInputs
from metagauge.report.tables.latex import latex_text
from metagauge.report.tables.table import ResultTable


@dataclass(frozen=True)
class PageTable:
    table: ResultTable
    meanings: Mapping[str, str] = field(default_factory=dict)
    """By column."""
    links: Mapping[tuple[int, str], str] = field(default_factory=dict)
    """By row and column."""

    @property
    def caption(self) -> str:
        given = self.table.caption
        more = (meaning for meaning in self.meanings.values() if meaning not in given)
        return " ".join([given, *dict.fromkeys(more)]).strip()

    @property
    def terms(self) -> list[str]:
        """The page lists them, and so leaves them out of `prose`."""
        return list(filter(None, dict.fromkeys(self.meanings.values())))

    @property
    def prose(self) -> str:
        return reduce(lambda text, term: text.replace(term, ""), self.terms, self.table.caption)

    def download(self, suffix: str) -> str:
        """An address that holds the file itself, for what `results/tables/` does not have."""
        write = {
            "csv": lambda: csv_text(self.table.frame()),
            "tex": lambda: latex_text(replace(self.table, caption=self.caption)),
            "txt": lambda: f"{self.caption}\n",
        }
        return f"data:text/plain;charset=utf-8,{quote(write[suffix]())}"


def in_general_terms(table: ResultTable) -> PageTable:
    """For a table whose columns are named after general metrics."""
    return PageTable(table, {c.key: describe(c.key).explanation for c in table.columns if c.unit})


def by_status(table: ResultTable) -> PageTable:
    """For the table with a rate for each way in which a trial can end."""
    ends = dict(zip(OUTCOME_RATES, STATUSES, strict=True))
    links = _links(table, lambda key, model, study, *_: address(model, study, outcome=ends[key]))
    return replace(in_general_terms(table), links=links)


def by_model(results: ReportInputs, links: Links, table: ResultTable) -> PageTable:
    """For a table that a study declares. Its rows do not say which slice they show."""
    study = next(name for name in results.config.studies if table.name in STUDIES[name].tables)
    return PageTable(table, links=_links(table, lambda key, model, *_: links.to(model, study)))


def by_decision(results: ReportInputs, links: Links, table: ResultTable) -> PageTable:
    """For the table of order effects."""
    studies = {report.short: study for study, report in results.reports.items()}

    def link(key: str, model: str, short: str, decision: str, *_: object) -> str:
        return links.to(model, studies[short], Measure(key, Slice(decision=decision)))

    return PageTable(table, links=_links(table, link))


def _links(table: ResultTable, link: Callable[..., str]) -> dict[tuple[int, str], str]:
    """For each number. `link` is given its column's key, and then its row from the model on."""
    keys = [column.key for column in table.columns if column.unit]
    return {(at, key): link(key, *row[1:]) for at, row in enumerate(table.rows) for key in keys}


def measured(
    results: ReportInputs,
    links: Links,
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
    found, ours = {}, set(results.subjects())
    for place, (origin, model, *cells) in enumerate(table.rows):
        for key, (study, (metric, where)) in columns.items():
            own = Measure(metric, Slice(**{by: str(cells[0])}) if by else where)
            if (origin, model) in ours and (link := links.to(str(model), study, own)):
                found[place, key] = link
                found[place, "model"] = address(str(model), study)
    return PageTable(table, meanings, found)
