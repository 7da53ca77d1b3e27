"""Correlations. The three coefficients are statistics of counts, so they can be bootstrapped."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from metagauge.core.estimate import TAIL, Estimate, Floats, counted
from metagauge.stats.bootstrap import Resampling, bootstrap, observe
from metagauge.stats.cell_counts import CellCounts, tally
from metagauge.stats.permutation import orderings, permutation_p
from metagauge.stats.sums import running_sum

Method = Literal["pearson", "spearman", "kendall"]


def pearson(counts: Floats, x: Floats, y: Floats) -> Floats:
    """For each row of counts; NaN where either side is constant."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    dx, dy = (v - (shares * v).sum(axis=1, keepdims=True) for v in (x, y))
    spread_x, spread_y = ((shares * d**2).sum(axis=1) for d in (dx, dy))
    varies = (spread_x > 1e-24 * np.max(x**2)) & (spread_y > 1e-24 * np.max(y**2))
    r = (shares * dx * dy).sum(axis=1) / np.sqrt(np.where(varies, spread_x * spread_y, np.nan))
    return np.asarray(np.clip(r, -1, 1))


def spearman(counts: Floats, x: Floats, y: Floats) -> Floats:
    return pearson(counts, midranks(counts, x), midranks(counts, y))


def kendall(counts: Floats, x: Floats, y: Floats) -> Floats:
    """Tau-b, which allows for ties."""
    order_x, order_y = (np.sign(np.subtract.outer(v, v), dtype=float) for v in (x, y))
    agree, untied_x, untied_y = (
        ((counts @ pairs) * counts).sum(axis=1)
        for pairs in (order_x * order_y, order_x**2, order_y**2)
    )
    return np.asarray(agree / np.sqrt(untied_x * untied_y))


def midranks(counts: Floats, values: Floats) -> Floats:
    """(draws, cells): the trials below each cell's value, plus half of those tied with it."""
    order = np.argsort(values)
    below = np.pad(running_sum(counts.T[order]), ((1, 0), (0, 0)))
    first = np.searchsorted(values[order], values, side="left")
    last = np.searchsorted(values[order], values, side="right")
    return np.asarray((below[first] + below[last]).T / 2)


_COEFFICIENTS = {"pearson": pearson, "spearman": spearman, "kendall": kendall}


def correlation(
    x: ArrayLike,
    y: ArrayLike,
    method: Method = "pearson",
    resampling: Resampling | None = None,
    families: ArrayLike | None = None,
) -> Estimate:
    """Over the complete pairs: a Fisher-z interval, or a bootstrap if `resampling` is given."""
    pairs = _complete(x, y, families)
    if reason := _why_undefined(pairs):
        return Estimate.undefined(reason, pairs.n)

    def statistic(counts: Floats) -> Floats:
        return _COEFFICIENTS[method](counts, *pairs.columns)

    if resampling is not None:
        return bootstrap(statistic, pairs, resampling)
    r, n = float(observe(statistic, pairs)), pairs.clusters
    # Variances of z: Fisher's; Bonett and Wright's; Fieller, Hartley and Pearson's.
    factor, lost = {"pearson": (1, 3), "spearman": (1 + r**2 / 2, 3), "kendall": (0.437, 4)}[method]
    if n <= lost or abs(r) > 1 - 1e-12:
        cause = f"only {counted(n, 'pair')}" if n <= lost else "a perfect correlation"
        return Estimate(r, -1.0, 1.0, pairs.n, f"{cause}: Fisher's z gives no bounds")
    z, reach = math.atanh(r), -float(ndtri(TAIL)) * math.sqrt(factor / (n - lost))
    return Estimate(r, math.tanh(z - reach), math.tanh(z + reach), pairs.n, pairs.note)


def correlation_p(x: ArrayLike, y: ArrayLike, method: Method, resampling: Resampling) -> Estimate:
    """Two-sided permutation test of no association, for independent pairs."""
    pairs = _complete(x, y, None)
    if reason := _why_undefined(pairs):
        return Estimate.undefined(reason, pairs.n)
    first, second = (np.repeat(column, pairs.copies) for column in pairs.columns)
    ones = np.ones((1, pairs.n))
    # Reordering leaves every coefficient's denominator as it is, so the numerator is enough.
    if method == "kendall":
        signs = np.sign(np.subtract.outer(first, first))
        return permutation_p(
            lambda orders: np.array(
                [np.sum(signs * np.sign(np.subtract.outer(v, v))) for v in second[orders]]
            ),
            orderings(pairs.n),
            resampling,
        )
    if method == "spearman":
        first, second = midranks(ones, first)[0], midranks(ones, second)[0]
    first, second = ((v - v.mean()) / v.std() for v in (first, second))
    return permutation_p(lambda orders: second[orders] @ first, orderings(pairs.n), resampling)


def _complete(x: ArrayLike, y: ArrayLike, families: ArrayLike | None) -> CellCounts:
    first, second = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    both = np.isfinite(first) & np.isfinite(second)
    kept = None if families is None else np.asarray(families)[both]
    return tally(first[both], second[both], families=kept)


def _why_undefined(pairs: CellCounts) -> str:
    if pairs.n < 3:
        return "fewer than 3 pairs"
    constant = any(np.ptp(v) <= 1e-11 * np.abs(v).max() for v in pairs.columns)
    return "one of the two is constant" if constant else ""
