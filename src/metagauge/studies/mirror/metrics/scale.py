"""Experiment 8: each headline metric against the logarithm of model size, within a family."""

from collections.abc import Mapping

import numpy as np
from scipy.special import stdtrit

from metagauge.core.estimate import TAIL, Estimate, Floats
from metagauge.core.metric_table import MetricTable, Row, rows_for, rows_of
from metagauge.core.slice import ALL, Slice
from metagauge.stats.bootstrap import if_it_has_width

FEWEST_SIZES = 3
HEADLINE = (
    (ALL, ("natural_accuracy", "wager_accuracy", "mirror_gap", "mci")),
    (Slice(channel="stated"), ("auroc2", "ece", "brier")),
    (ALL, ("tii", "cce", "adaptation_index", "sar", "ars", "ssr", "fdr", "kdi")),
    (Slice(condition="C1"), ("cfr", "udr", "coverage", "selective_risk")),
)
SCALING = tuple((metric, where) for where, metrics in HEADLINE for metric in metrics)


def slope_rows(
    metrics: MetricTable, sizes: Mapping[str, tuple[str, float]], origin: str
) -> list[Row]:
    """Rows for each family that comes in enough sizes, by its name in the model column."""
    rows = []
    for family in sorted({family for family, _ in sizes.values()}):
        members = {model: size for model, (own, size) in sizes.items() if own == family}
        for metric, where in SCALING if len(set(members.values())) >= FEWEST_SIZES else ():
            if found := metrics.select(metric, where, model=members).by("model"):
                points = [(members[model], e.value) for model, e in found.items() if e.defined]
                x, y = np.reshape(points, (-1, 2)).T
                slope, fit = _line(np.log2(x), y)
                fitted = rows_of({f"{metric}_slope": slope, f"{metric}_r_squared": fit}, where)
                rows += rows_for(origin, f"{family} family", fitted)
    return rows


def _line(x: Floats, y: Floats) -> tuple[Estimate, Estimate]:
    """The least-squares slope for each doubling, with Student's interval, and R squared."""
    n = len(x)
    if len(set(x)) < FEWEST_SIZES:
        nothing = Estimate.undefined(f"defined at fewer than {FEWEST_SIZES} sizes", n)
        return nothing, nothing
    if np.ptp(y) < 1e-12:
        same = "the same at every size"
        return Estimate(0.0, np.nan, np.nan, n, same), Estimate.undefined(same, n)
    x, y = x - x.mean(), y - y.mean()
    slope = float(x @ y / (x @ x))
    residual = float(np.sum((y - slope * x) ** 2))
    reach = -float(stdtrit(n - 2, TAIL) * np.sqrt(residual / (n - 2) / (x @ x)))
    through = f"per doubling, through {n} models"
    return (
        if_it_has_width(Estimate(slope, slope - reach, slope + reach, n, through)),
        Estimate(1 - residual / (y @ y), np.nan, np.nan, n, f"describes these {n} models only"),
    )
