"""Keeping the approximate M-ratio out of summaries.

With more than two options, or none, d' = 2 z(accuracy) is negative at 38% right, though that may
be well above chance. Those rows stay in the metrics table, and summaries show other measures.
"""

from collections.abc import Iterable

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import MetricTable, Row
from metagauge.core.study_report import Measure

SYMMETRIC = "symmetric approximation"
FITTED = ("d_prime", "meta_d", "m_ratio")
STAND_INS = ("auroc2", "meta_i")


def is_approximate(estimate: Estimate) -> bool:
    return SYMMETRIC in estimate.remarks


def summary_metrics(names: Iterable[str], rows: Iterable[Row]) -> list[str]:
    """`names`, with AUROC2 and meta-I in the M-ratio's place if any of these rows approximates it.

    The M-ratio stays if other rows have a true one. Then show it through `unless_approximate`.
    """
    kinds = {is_approximate(r.estimate) for r in rows if r.metric == "m_ratio" and r.estimate.n}
    if True not in kinds:
        return list(names)
    shown = []
    for name in names:
        shown += [name] if name not in FITTED or False in kinds else []
        shown += STAND_INS if name == "m_ratio" else ()
    return list(dict.fromkeys(shown))


def summary_measures(measures: Iterable[Measure], table: MetricTable) -> list[Measure]:
    """The same, for metrics that each have a slice."""
    shown = (
        Measure(name, where)
        for metric, where in measures
        for name in summary_metrics([metric], table.select("m_ratio", where))
    )
    return list(dict.fromkeys(shown))


def unless_approximate(estimate: Estimate) -> Estimate:
    if not (is_approximate(estimate) and estimate.n):
        return estimate
    return Estimate.undefined("the answers are not known to have two options", estimate.n)
