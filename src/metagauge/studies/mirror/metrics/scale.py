"""Experiment 8: each headline metric against the logarithm of model size, within a family."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from metagauge.measures.rows import Row, rows_of
from metagauge.stats.estimate import TAIL, Estimate, Floats
from metagauge.studies.mirror.study import STUDY

FEWEST_SIZES = 3


def slope_rows(
    metrics: pd.DataFrame, sizes: Mapping[str, tuple[str, float]]
) -> dict[str, list[Row]]:
    """Rows for each family that comes in enough sizes, by its name in the model column."""
    known = pd.DataFrame(
        [(model, *size) for model, size in sizes.items()], columns=["model", "family", "parameters"]
    )
    found: dict[str, list[Row]] = {}
    for family, members in known.groupby("family"):
        if members["parameters"].nunique() < FEWEST_SIZES:
            continue
        own = metrics.merge(members, on="model")
        rows = found.setdefault(f"{family} family", [])
        for metric, where in STUDY.scaling:
            points = own[(own["metric"] == metric) & (own["slice"] == where)]
            if len(points):
                x, y = points[["parameters", "value"]].dropna().to_numpy(dtype=float).T
                slope, fit = _line(np.log2(x), y)
                rows += rows_of({f"{metric}_slope": slope, f"{metric}_r_squared": fit}, where)
    return found


def _line(x: Floats, y: Floats) -> tuple[Estimate, Estimate]:
    """The least-squares slope for each doubling, with Student's interval, and R squared."""
    n = len(x)
    if len(set(x)) < FEWEST_SIZES:
        nothing = Estimate.undefined(f"defined at fewer than {FEWEST_SIZES} sizes", n)
        return nothing, nothing
    if np.ptp(y) < 1e-12:
        same = "the same at every size"
        return Estimate.exact(0, n, same), Estimate.undefined(same, n)
    x, y = x - x.mean(), y - y.mean()
    slope = float(x @ y / (x @ x))
    residual = float(np.sum((y - slope * x) ** 2))
    reach = -float(stdtrit(n - 2, TAIL) * np.sqrt(residual / (n - 2) / (x @ x)))
    return (
        Estimate(slope, slope - reach, slope + reach, n, f"per doubling, through {n} models"),
        Estimate.exact(1 - residual / (y @ y), n, f"describes these {n} models only"),
    )
