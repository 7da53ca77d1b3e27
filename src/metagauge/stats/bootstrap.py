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
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtrit

from metagauge.core.estimate import TAIL, Estimate, Floats, Ints, counted
from metagauge.stats.cell_counts import MIN_CLUSTERS, CellCounts

Statistic = Callable[[Floats], Floats]

_CHUNK_NUMBERS = 500_000
_CHUNK_DRAWS = 2_500


@dataclass(frozen=True)
class Resampling:
    resamples: int = 10_000
    seed: int = 0

    def fork(self, label: str) -> "Resampling":
        """Other draws than this one's, for a group that is resampled separately."""
        return replace(self, seed=zlib.crc32(f"{self.seed}/{label}".encode()))

    def chunks(self, width: int) -> Iterator[tuple[np.random.Generator, int]]:
        """Split the draws so that matrices of this width stay small."""
        rng = np.random.default_rng(self.seed % 2**64)
        size = min(_CHUNK_DRAWS, max(1, _CHUNK_NUMBERS // max(1, width)))
        for done in range(0, self.resamples, size):
            yield rng, min(size, self.resamples - done)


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
    with np.errstate(divide="ignore", invalid="ignore"):
        parts = [
            statistic(trials.cell_counts(_draw(trials.copies, rng, size)))
            for rng, size in resampling.chunks(max(trials.kinds.shape))
        ]
    return np.concatenate(parts, dtype=float)


def interval(
    value: float, draws: Floats, trials: CellCounts, at_least: tuple[float, ...] = ()
) -> Estimate:
    """Summarise one metric's draws, and count those that are unusable.

    Plain percentiles are too narrow in small samples, so the tails are moved out as far as
    Student's t would move them (Hesterberg's expanded percentile interval). The interval
    takes in the value, and any bounds from another method that are given as `at_least`.
    """
    usable = draws[np.isfinite(draws)]
    lost = len(draws) - len(usable)
    doubt = ": the interval may be too narrow" if lost > 2 * TAIL * len(draws) else ""
    notes = [trials.note, f"{lost} of {len(draws)} resamples unusable{doubt}" if lost else ""]
    clusters = trials.clusters
    if clusters < 2 or len(usable) < 2:
        notes.append("too little data for an interval")
        return Estimate(value, math.nan, math.nan, trials.n).noted(*notes)
    tail = ndtr(math.sqrt(clusters / (clusters - 1)) * stdtrit(clusters - 1, TAIL))
    bounds = [*np.quantile(usable, [tail, 1 - tail]).tolist(), value, *at_least]
    low, high = min(bounds), max(bounds)
    if high - low < 1e-12:
        notes.append("the resamples do not vary, so the interval understates the doubt")
    elif clusters < MIN_CLUSTERS:
        notes.append(f"{counted(clusters, 'independent observation')}: the interval is rough")
    return Estimate(value, low, high, trials.n).noted(*notes)


def weighted_mean(counts: Floats, values: ArrayLike, among: ArrayLike = True) -> Floats:
    """The mean of the cells' values in each draw, over the cells in `among` that are not NaN."""
    numbers = np.asarray(values, dtype=float)
    used = np.asarray(among, dtype=bool) & ~np.isnan(numbers)
    return np.asarray((counts @ np.where(used, numbers, 0.0)) / (counts @ used.astype(float)))


def _draw(copies: Ints, rng: np.random.Generator, size: int) -> Ints:
    """How many clusters of each kind each resample holds."""
    total, kinds = int(copies.sum()), len(copies)
    if total > 8 * kinds:
        return rng.multinomial(total, copies / total, size)
    # The same distribution, and faster where most clusters are the only one of their kind.
    picked = np.repeat(np.arange(kinds) * size, copies)[rng.integers(total, size=(size, total))]
    picked += np.arange(size)[:, None]
    return np.bincount(picked.ravel(), minlength=kinds * size).reshape(kinds, size).T
