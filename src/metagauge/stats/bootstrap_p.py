"""A test by the bootstrap, for measures that no swap of two sides can standardise."""

import math

import numpy as np
from scipy.special import ndtri, stdtr

from metagauge.core.estimate import Estimate, Floats
from metagauge.stats.bootstrap import MOST_LOST
from metagauge.stats.cell_counts import MIN_CLUSTERS, CellCounts
from metagauge.stats.rates import wilson

_ZERO = 1e-9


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
