"""The table of differences."""

from collections.abc import Iterator
from dataclasses import replace

from metagauge.core.catalogue import GENERAL
from metagauge.core.estimate import Estimate
from metagauge.core.study_table import StudyTable, TableInputs, TableRow, WithPValue
from metagauge.studies.signals.differences.comparison import (
    ALONE,
    MEASURES,
    Difference,
    ModelComparison,
    line_name,
    read_comparisons,
)
from metagauge.studies.signals.differences.verdict import verdict
from metagauge.studies.signals.settings import Settings

_CAPTION = (
    "Each model minus the baseline on their n shared trials, in percentage points, with uncorrected"
    " 95% intervals. Each p is from a paired test, with Holm's correction over the table. Higher is"
    " better for accuracy and for AUROC2 (telling right from wrong). Lower is better for AURC"
    " (errors among the surest answers), ECE (calibration error) and the Brier score (squared"
    " error)."
)


def signal_differences(inputs: TableInputs[Settings]) -> StudyTable:
    comparisons = read_comparisons(inputs.metrics)
    measures = {name: replace(GENERAL[name], unit="percent") for name in MEASURES}
    return StudyTable(
        title="Is it better than the baseline?",
        caption=_CAPTION,
        columns={"comparison": "Comparison", "signal": "Signal", **measures},
        rows=[row for each in comparisons for row in _rows(each, inputs.label(each.baseline))],
        grouped_by=1,
        findings={each.model: verdict(each, inputs) for each in comparisons},
        figure="signal_differences",
        if_empty=ALONE.capitalize(),
        narrow=True,
    )


def _rows(comparison: ModelComparison, baseline: str) -> Iterator[TableRow]:
    against = "against" if comparison.made else "not compared with"
    for signal in comparison.signals:
        names = {"comparison": f"{against} {baseline}", "signal": line_name(signal)}
        cells = {d.metric: _cell(d) for d in comparison.differences if d.signal == signal}
        yield TableRow(comparison.origin, comparison.model, {**names, **cells})


def _cell(difference: Difference) -> Estimate:
    estimate, p = difference.estimate, difference.p
    untested = "" if p.defined else p.note
    return WithPValue(**vars(estimate.noted(untested)), p=p.value)
