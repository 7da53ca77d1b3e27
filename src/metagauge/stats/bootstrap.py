"""The bootstrap that every study uses.

A statistic takes a (draws, cells) matrix of trial counts and returns a value for each draw, NaN
where it is undefined. The observed value is the same function of the observed counts:

    trials = tally(confidence, correct, families=family)
    stated, right = trials.columns

    def overconfidence(counts):
        return weighted_mean(counts, stated) - weighted_mean(counts, right)

    bootstrap(overconfidence, trials, Resampling(10_000, seed=0))
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from metagauge.core.estimate import TAIL, Estimate, Floats, counted
from metagauge.stats.cell_counts import MIN_CLUSTERS, CellCounts
from metagauge.stats.draws import Resampling as Resampling
from metagauge.stats.draws import resampled_clusters
from metagauge.stats.rates import wilson

Statistic = Callable[[Floats], Floats]

MOST_LOST = 2 * TAIL
"""The share of unusable resamples that could fill both tails of an interval."""
_ZERO = 1e-9


def bootstrap(
    statistic: Statistic, trials: CellCounts, resampling: Resampling, undefined: str = "undefined"
) -> Estimate:
    """The statistic with its percentile interval, or the reason `undefined` if it is NaN."""
    if trials.n == 0:
        return Estimate.undefined("no trials", 0)
    value = float(observe(statistic, trials))
    if not math.isfinite(value):
        return Estimate.undefined(undefined, trials.n)
    return interval(value, resample(statistic, trials, resampling), trials)


def observe(statistic: Statistic, trials: CellCounts) -> Floats:
    """The statistic of the trials as they are."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(statistic(trials.counts[None, :])[0], dtype=float)


def resample(statistic: Statistic, trials: CellCounts, resampling: Resampling) -> Floats:
    """The statistic in every resample. It may return (draws, k), for k metrics on shared draws."""
    chunks = resampled_clusters(trials.copies, resampling, max(trials.kinds.shape))
    with np.errstate(divide="ignore", invalid="ignore"):
        parts = [statistic(trials.cell_counts(chunk)) for chunk in chunks]
    return np.concatenate(parts, dtype=float)


def interval(
    value: float, draws: Floats, trials: CellCounts, at_least: tuple[float, ...] = ()
) -> Estimate:
    """Summarise one metric's draws, and count those that are unusable.

    Plain percentiles are too narrow in small samples, so the tails are moved out as far as
    Student's t would move them (Hesterberg's expanded percentile interval). The interval
    takes in the value, and any bounds from another method that are given as `at_least`.

    It is empty if it has no width, or if many draws were lost and no other method stands in.
    """
    usable = draws[np.isfinite(draws)]
    lost, clusters = len(draws) - len(usable), trials.clusters
    bare = Estimate(value, math.nan, math.nan, trials.n, trials.note)
    unusable = f"{lost} of {len(draws)} resamples unusable" if lost else ""
    if clusters < 2 or len(draws) < 2:
        return bare.noted("too little data for an interval")
    if lost <= MOST_LOST * len(draws):
        tail = ndtr(math.sqrt(clusters / (clusters - 1)) * stdtrit(clusters - 1, TAIL))
        # NumPy sorts faster than it partitions.
        bounds = [*np.quantile(np.sort(usable), [tail, 1 - tail]).tolist(), value, *at_least]
    elif at_least:
        bounds, unusable = [value, *at_least], f"{unusable}, so the interval is by formula"
    else:
        return bare.noted(f"{unusable}, too many for an interval")
    found = if_it_has_width(replace(bare, ci_low=min(bounds), ci_high=max(bounds)).noted(unusable))
    if clusters < MIN_CLUSTERS and not math.isnan(found.ci_low):
        return found.noted(f"{counted(clusters, 'independent observation')}: the interval is rough")
    return found


def bootstrap_p(draws: Floats, trials: CellCounts) -> Estimate:
    """The two-sided level at which `interval` would just reach 0, with its Monte Carlo error."""
    usable, clusters = draws[np.isfinite(draws)], trials.clusters
    if clusters < MIN_CLUSTERS:
        return Estimate.undefined("too few independent observations for a test", trials.n)
    if len(usable) < (1 - MOST_LOST) * len(draws):
        return Estimate.undefined("too many unusable resamples for a test", trials.n)
    if np.ptp(usable) < _ZERO < abs(usable[0]):
        return Estimate.undefined("the resamples do not vary, so there is no test", trials.n)
    beyond = min(np.count_nonzero(usable < _ZERO), np.count_nonzero(usable > -_ZERO))
    tail = wilson(1 + int(beyond), 1 + len(usable))
    normal = ndtri(np.minimum([tail.value, tail.ci_low, tail.ci_high], 0.5))
    p, low, high = (2 * stdtr(clusters - 1, normal * math.sqrt(1 - 1 / clusters))).tolist()
    return Estimate(p, low, high, trials.n).noted("bootstrap test", trials.note)


def if_it_has_width(estimate: Estimate) -> Estimate:
    """Draws that all agree do not show that other trials would."""
    if not estimate.ci_high - estimate.ci_low < 1e-12:
        return estimate
    empty = replace(estimate, ci_low=math.nan, ci_high=math.nan)
    return empty.noted("the resamples do not vary, so there is no interval")


def weighted_mean(counts: Floats, values: ArrayLike, among: ArrayLike = True) -> Floats:
    """The mean of the cells' values in each draw, over the cells in `among` that are not NaN."""
    numbers = np.asarray(values, dtype=float)
    used = np.asarray(among, dtype=bool) & ~np.isnan(numbers)
    return np.asarray((counts @ np.where(used, numbers, 0.0)) / (counts @ used.astype(float)))
