"""A table of a study's own, beside the summary and the breakdown that every study gets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple

from metagauge.core.catalogue import Metric
from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import MetricTable
from metagauge.core.study import S
from metagauge.core.study_report import Verdict


@dataclass(frozen=True)
class TableInputs(Generic[S]):
    metrics: MetricTable
    """The study's rows for the configured models that are shown."""
    settings: S
    labels: Mapping[str, str] = field(default_factory=dict)

    def label(self, model: str) -> str:
        return self.labels.get(model, model)


@dataclass(frozen=True, kw_only=True)
class WithPValue(Estimate):
    """A cell that shows a p-value under its interval."""

    p: float


class TableRow(NamedTuple):
    origin: str
    model: str
    cells: Mapping[str, str | Estimate]
    """By column. One that is left out is blank."""


@dataclass(frozen=True, kw_only=True)
class StudyTable:
    title: str
    """The heading of its section in the report."""
    caption: str
    columns: Mapping[str, str | Metric]
    """By name in the CSV: the heading of a column of text, or the metric of one of numbers."""
    rows: Sequence[TableRow]
    """Without rows, the report has no such section."""
    grouped_by: int = 0
    """How many of the first columns join the origin and the model in heading groups of rows."""
    findings: Mapping[str, Verdict] = field(default_factory=dict)
    """By model, what the table shows."""
    figure: str = ""
    """The study's figure that the report shows with it."""
    if_empty: str = "Nothing to show."
    narrow: bool = False
    """Whether its LaTeX gives each estimate a line, so as to fit a paper of two columns."""
