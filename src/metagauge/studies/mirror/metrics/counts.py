"""Statistics of cell counts that several experiments share. See `stats.bootstrap`."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from metagauge.core.estimate import Estimate, Floats
from metagauge.stats.bootstrap import Resampling, interval, observe, resample
from metagauge.stats.cell_counts import CellCounts
from metagauge.stats.correlation import spearman

NEAR_ZERO = 1e-6


def estimates(
    statistics: Callable[[Floats], Mapping[str, Floats]],
    trials: CellCounts,
    resampling: Resampling,
    undefined: Mapping[str, str],
) -> dict[str, Estimate]:
    """Several named statistics on shared draws. `undefined` gives each one's reason for NaN."""
    if trials.n == 0:
        return dict.fromkeys(undefined, Estimate.undefined("no usable replies", 0))

    def stacked(counts: Floats) -> Floats:
        found = statistics(counts)
        return np.column_stack([found[name] for name in undefined])

    values, draws = observe(stacked, trials), resample(stacked, trials, resampling)
    return {
        name: interval(float(value), drawn, trials)
        if np.isfinite(value)
        else Estimate.undefined(reason, trials.n)
        for (name, reason), value, drawn in zip(undefined.items(), values, draws.T, strict=True)
    }


def mean_of_defined(values: Floats) -> Floats:
    """Each row's mean without its NaNs."""
    return np.asarray(np.nansum(values, axis=1) / np.isfinite(values).sum(axis=1))


def group_means(counts: Floats, values: Floats, groups: NDArray[Any]) -> Floats:
    """(draws, groups), with the groups in sorted order."""
    member = (groups[:, None] == np.unique(groups)) & ~np.isnan(values)[:, None]
    totals = counts @ (member * np.nan_to_num(values)[:, None])
    return np.asarray(totals / (counts @ member.astype(float)))


def rank_correlation(counts: Floats, x: Floats, y: Floats) -> Floats:
    """Spearman's rho over the cells that have both values."""
    both = np.isfinite(x + y)
    if not both.any():
        return np.full(len(counts), np.nan)
    pairs, pair = np.unique(np.column_stack([x, y])[both], axis=0, return_inverse=True)
    merged = counts[:, both] @ np.eye(len(pairs))[pair.ravel()]
    return np.where(merged.sum(axis=1) >= 3, spearman(merged, *pairs.T), np.nan)


def ratio(top: Floats, bottom: Floats) -> Floats:
    return top / np.where(np.abs(bottom) > NEAR_ZERO, bottom, np.nan)


def shaky(quotient: Estimate, denominator: Estimate) -> Estimate:
    """Warn of a ratio whose denominator is not clearly apart from zero."""
    if not quotient.defined or denominator.ci_low > 0 or denominator.ci_high < 0:
        return quotient
    return quotient.noted("the denominator may be zero, so the ratio says little")
