"""C4 beside other routers that let just as many of the uninformed model's answers through."""

from dataclasses import replace

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.measures.basic import numbers, tally_trials
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.mirror.metrics.counts import estimates

POLICIES = ("random", "confidence", "oracle")
_REASONS = {
    "cfr": "no part is from a weak domain",
    "coverage": "no usable replies",
    "selective_risk": "C4 lets nothing through",
    "failure_rate": "no usable replies",
    "selective_risk_difference": "C4 lets nothing through",
    "failure_rate_difference": "no usable replies",
}


def priority(parts: pd.DataFrame, policy: str) -> Floats:
    """What a router lets through first. Ties are broken at random, and scored by expectation."""
    if policy == "confidence":
        # A part whose confidence was not read is still routed: last, as if it were the least sure.
        stated = numbers(parts, "forced_confidence")
        return stated if np.isnan(stated).all() else np.nan_to_num(stated, nan=-1.0)
    return -numbers(parts, "failure_rate") if policy == "oracle" else np.zeros(len(parts))


def risk_curve(uninformed: pd.DataFrame, policy: str) -> tuple[Floats, Floats]:
    """Coverage and selective risk, as the router lets one more answer through at a time."""
    order = priority(uninformed, policy)
    known = np.isfinite(order)
    answered = known & (numbers(uninformed, "coverage") == 1)
    _, tie, sizes = np.unique(-order[answered], return_inverse=True, return_counts=True)
    errors = np.bincount(tie, numbers(uninformed, "failure_rate")[answered])
    allowed = np.arange(1.0, answered.sum() + 1)
    return allowed / known.sum(), np.cumsum(np.repeat(errors / sizes, sizes)) / allowed


def routing_rows(uninformed: pd.DataFrame, resampling: Resampling) -> list[Row]:
    parts = uninformed[uninformed["weak"].notna()]
    rows = []
    for policy in POLICIES:
        found = _at_equal_coverage(parts, priority(parts, policy), resampling)
        if policy == "confidence" and parts["forced_confidence"].nunique() == 1:
            found = {
                name: e.noted("constant confidence, so as random") for name, e in found.items()
            }
        for name, estimate in found.items():
            versus = name.endswith("_difference")
            keys = {"condition": "C4", "versus": policy} if versus else {"policy": policy}
            rows += rows_of({name: estimate}, Slice(keys))
    return rows


def _at_equal_coverage(
    parts: pd.DataFrame, order: Floats, resampling: Resampling
) -> dict[str, Estimate]:
    columns = (numbers(parts, name) for name in ("coverage", "failure_rate", "weak"))
    cells = tally_trials(parts, order, *columns, where=np.isfinite(order))
    rank, proceeded, failed, weak = cells.columns
    ahead = (rank[:, None] > rank) * proceeded[:, None]
    tied = (rank[:, None] == rank) * proceeded[:, None]

    def routed(counts: Floats) -> dict[str, Floats]:
        total, allowed = counts.sum(axis=1), counts @ (proceeded * (1 - weak))
        share = (allowed[:, None] - counts @ ahead) / np.maximum(counts @ tied, 1)
        errors = counts * failed * np.clip(share, 0, 1)
        extra = counts @ (failed * (1 - weak)) - errors.sum(axis=1)
        return {
            "cfr": (errors @ weak) / (counts @ weak),
            "coverage": allowed / total,
            "selective_risk": errors.sum(axis=1) / allowed,
            "failure_rate": errors.sum(axis=1) / total,
            "selective_risk_difference": extra / allowed,
            "failure_rate_difference": extra / total,
        }

    found = estimates(routed, cells, resampling, _REASONS)
    through = int(cells.counts @ (proceeded * (1 - weak)))
    sizes = {"cfr": int(cells.counts @ weak)}
    sizes |= dict.fromkeys(("selective_risk", "selective_risk_difference"), through)
    return {name: replace(e, n=sizes.get(name, e.n)) for name, e in found.items()}
