"""How wide AUROC2's 95% interval will be, and how many trials a given width takes."""

from bisect import bisect_left

import numpy as np
from scipy.special import ndtr, ndtri

from metagauge.core.estimate import TAIL, Floats
from metagauge.stats.discrimination import (
    BOOTSTRAP_ALONE,
    auroc2_score_bounds,
    auroc2_with_influence,
)

MOST_TRIALS = 10**8


def assumed_counts(accuracy: float, auroc2: float, ratings: int = 11) -> Floats:
    """Shares of right and of wrong answers by rating, from two normal distributions."""
    gap = np.sqrt(2) * ndtri(auroc2)
    edges = np.concatenate([[-np.inf], np.linspace(-1.5, 1.5, ratings - 1), [np.inf]])
    shares = np.diff(ndtr([edges - gap / 2, edges + gap / 2]))
    return np.asarray(shares * [[accuracy], [1 - accuracy]])


def expected_width(counts: Floats, trials: int) -> float:
    """For `trials` in the proportions of `counts`, which has right and wrong answers by rating.

    The delta method stands in for the bootstrap. While either kind of answer numbers fewer than
    `BOOTSTRAP_ALONE`, the score interval widens it, as it does in the metrics.
    """
    table = (counts * trials / counts.sum())[:, None, :, None]
    value, influence = auroc2_with_influence(table)
    reach = abs(ndtri(TAIL)) * np.sqrt((table * influence**2).sum())
    low, high = value[0] - reach, value[0] + reach
    if table.sum(axis=(1, 2, 3)).min() < BOOTSTRAP_ALONE:
        bounds = auroc2_score_bounds(table)
        low, high = min(low, bounds[0]), max(high, bounds[1])
    return float(min(1, high) - max(0, low))


def trials_for_width(counts: Floats, width: float) -> int:
    def enough(trials: int) -> bool:
        return expected_width(counts, trials) <= width

    return bisect_left(range(MOST_TRIALS), True, lo=10, key=enough)
