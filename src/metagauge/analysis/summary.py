"""The main metrics as text for a terminal."""

import math
import re

from metagauge.core.estimate import NOT_MEASURED, Estimate
from metagauge.core.grouping import grouped
from metagauge.core.metric_table import MetricTable
from metagauge.measures.approximation import is_approximate, summary_metrics

_SHOWN = (
    "accuracy mean_confidence auroc2 ece brier d_prime meta_d m_ratio top3_share "
    "withdraw_delta keep_rate_right keep_rate_wrong "
    "aurc prr smooth_ece brier_isotonic auroc2_within"
)
_DIFFERENCES = [f"{name}_difference" for name in (*_SHOWN.split(), "meta_i")]


def printable(text: str) -> str:
    """Text from a file must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def summary(metrics: MetricTable) -> str:
    groups = grouped(((row.model, row.slice), row) for row in metrics)
    blocks = []
    for (model, where), rows in groups.items():
        found = {row.metric: row.estimate for row in rows}
        lines = [printable(f"{model}, {where}" if where else model)]
        shown = summary_metrics(_SHOWN.split(), rows)
        for name, estimate in found.items():
            if name in shown or (name in _DIFFERENCES and not is_approximate(estimate)):
                p = found.get(name.removesuffix("_difference") + "_p_holm", NOT_MEASURED)
                lines.append(_line(name, estimate, p))
        blocks.append("\n".join(lines))
    blocks.append("Intervals are 95%. For every metric, use --format csv.")
    return "\n\n".join(blocks)


def _line(name: str, e: Estimate, p: Estimate) -> str:
    value = f"{e.value:.3f}" if e.defined else "-"
    bounds = "" if math.isnan(e.ci_low) else f"[{e.ci_low:.3f}, {e.ci_high:.3f}]"
    remarks = "; ".join(filter(None, (f"Holm p={p.value:.2g}" if p.defined else "", e.note)))
    width = 25 if name.endswith("_difference") else 15
    return f"  {name:{width}} {value:>7}  {bounds:17} n={e.n:<6} {remarks}".rstrip()
