"""What the tables and the report are made from."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from metagauge.checks.findings import CHECK_FACTORS, CHECK_METRICS
from metagauge.config.schema import Config
from metagauge.core.grouping import grouped
from metagauge.core.metric_table import ANY, CONFIGURED, MetricTable, rows_looked_up
from metagauge.core.study import STUDIES, StudySettings
from metagauge.core.study_report import Measure, StatedConfidence, StudyReport
from metagauge.measures.approximation import summary_measures, summary_metrics
from metagauge.measures.outcomes import OUTCOME_RATES
from metagauge.report.levels import labels
from metagauge.studies.analysis_data import Published

Branch = tuple[str, str]
"""A model and a study."""
_MOST_COLUMNS = 6


@dataclass(frozen=True)
class ReportInputs:
    config: Config
    """With just the models and studies that are reported."""
    metrics: MetricTable
    usage: Mapping[Branch, Mapping[str, int]] = field(default_factory=dict)
    pilots: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """The usage of each model's pilot."""
    handed_over: Mapping[Branch, Mapping[str, int]] = field(default_factory=dict)
    """The usage of each judge and resolver, by its name and its work."""
    grading: Mapping[Branch, Mapping[str, int]] = field(default_factory=dict)
    """How many trials with unmatched free text are `rules_alone`, `judged` or `unusable`."""
    items: Mapping[Branch, frozenset[str]] = field(default_factory=dict)
    published: Mapping[str, Published] = field(default_factory=dict)
    incomplete: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    missing_sources: Mapping[str, str] = field(default_factory=dict)
    """A sentence for each, by its name. The two fields before it are sentences too."""

    @property
    def labels(self) -> Mapping[str, str]:
        return labels(self.config)

    def label(self, model: str) -> str:
        return self.labels.get(model, model)

    @cached_property
    def reports(self) -> dict[str, StudyReport]:
        """What each study gives the report, with what it leaves unsaid filled in."""
        with rows_looked_up():  # The verdict that first asks for this does not rest on these rows.
            return {
                name: _completed(
                    declared_report(name, settings),
                    STUDIES[name].title,
                    self.metrics.select(study=name, origin=CONFIGURED, model=self.config.models),
                )
                for name, settings in self.config.studies.items()
            }

    @cached_property
    def tables(self) -> dict[tuple[str, str, str], MetricTable]:
        """The metrics by study, origin and model."""
        rows = grouped(((row.study, row.origin, row.model), row) for row in self.metrics)
        return {key: MetricTable(own) for key, own in rows.items()}

    def numbers(self, model: str, study: str) -> MetricTable:
        """Of a configured model; empty for a study that is switched off."""
        return self.tables.get((study, self.config.models[model].origin, model), MetricTable())

    def is_incomplete(self, model: str, study: str) -> bool:
        return self.numbers(model, study).select("failed_rate").estimate.value > 0

    def unmatched(self, kind: str) -> dict[str, int]:
        """For each model that has any, the trials with unmatched free text of this kind."""
        counts: Counter[str] = Counter()
        for branch in self.config.branches:
            counts[self.label(branch[0])] += self.grading.get(branch, {}).get(kind, 0)
        return +counts

    def branches(self) -> list[tuple[str, str, str]]:
        """Origin, model and study, for the studies that each model is in."""
        asked = self.config.branches
        return [(o, model, s) for o, model in self.subjects() for m, s in asked if m == model]

    def by_origin(self) -> dict[str, list[str]]:
        groups = grouped((model.origin, name) for name, model in self.config.models.items())
        return dict(sorted(groups.items()))

    def subjects(self) -> list[tuple[str, str]]:
        """Each configured model after its origin, with the origins together."""
        return [(origin, name) for origin, names in self.by_origin().items() for name in names]


def declared_report(study: str, settings: StudySettings | None = None) -> StudyReport:
    report = STUDIES[study].report
    return report(settings or STUDIES[study].settings()) if report else StudyReport()


def _completed(report: StudyReport, title: str, metrics: MetricTable) -> StudyReport:
    """A study that names no columns shows its broadest rows, and is ranked by any AUROC2."""
    rows = (row for row in metrics if row.metric not in (*OUTCOME_RATES, *CHECK_METRICS))
    own = (Measure(r.metric, r.slice) for r in rows if not CHECK_FACTORS & r.slice.keys())
    found = [] if report.summary else sorted(dict.fromkeys(own), key=lambda each: len(each.where))
    summary = report.summary or report.ranked or found[:_MOST_COLUMNS]
    rated = [each for each in (*summary, *found) if each.metric == "auroc2"][:1]
    directed = [each for each in summary if report.metric(each.metric).better]
    ranked = report.ranked or (rated or directed or summary)[:1]
    by_factor = metrics.select("m_ratio", **{report.by: ANY})
    return replace(
        report,
        short=report.short or title,
        summary=summary_measures(summary, metrics),
        breakdown=summary_metrics(report.breakdown, by_factor),
        ranked=ranked,
        scaling=summary_measures(report.scaling or ranked, metrics),
        confidence=report.confidence or [StatedConfidence(title, each.where) for each in rated],
    )
