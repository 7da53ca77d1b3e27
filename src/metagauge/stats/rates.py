"""Rates and their differences, with intervals that keep their width at 0 and 1."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, stdtrit

from metagauge.core.estimate import TAIL, Estimate, Flags, Floats
from metagauge.stats.cell_counts import CellCounts

_Z = float(-ndtri(TAIL))


def wilson(successes: float, n: int, effective_n: float | None = None) -> Estimate:
    """A rate, as precise as `effective_n` independent trials (by default, `n`) would make it."""
    if n == 0:
        return Estimate.undefined("no trials", 0)
    share = float(successes / n)
    pull = _Z**2 / float(effective_n or n)
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low = 0.0 if successes == 0 else centre - reach
    high = 1.0 if successes == n else centre + reach
    return Estimate(share, low, high, n)


def cell_rate(trials: CellCounts, hit: ArrayLike, among: ArrayLike = True) -> Estimate:
    """The share of `hit` in the cells `among`. Clusters and repeats widen the interval."""
    return _rate_and_errors(trials, hit, among)[0]


def rate_difference(
    trials: CellCounts, first: tuple[ArrayLike, ArrayLike], second: tuple[ArrayLike, ArrayLike]
) -> Estimate:
    """First minus second, each a (hit, among) pair, by Newcombe's sum of Wilson intervals.

    A bootstrap fails here when a group is small or all alike, as a model's few errors often are.
    """
    a, errors_a = _rate_and_errors(trials, *first)
    b, errors_b = _rate_and_errors(trials, *second)
    n = int(trials.counts @ (_cells(trials, first[1]) | _cells(trials, second[1])))
    if not (a.defined and b.defined):
        return Estimate.undefined("no trials in one of the groups", n)
    spread = math.sqrt((trials.copies @ errors_a**2) * (trials.copies @ errors_b**2))
    shared = float(trials.copies @ (errors_a * errors_b)) / spread if spread else 0.0
    # Each side's interval is floored at its binomial width, so a positive correlation between
    # clusters would take away variance that the floor, not the clusters, put there.
    shared = min(shared, 0.0)

    def reach(x: float, y: float) -> float:
        return math.sqrt(x**2 + y**2 - 2 * shared * x * y)

    value = a.value - b.value
    low = max(-1.0, value - reach(a.value - a.ci_low, b.ci_high - b.value))
    high = min(1.0, value + reach(a.ci_high - a.value, b.value - b.ci_low))
    return Estimate(value, low, high, n, trials.note)


def _cells(trials: CellCounts, chosen: ArrayLike) -> Flags:
    return np.broadcast_to(np.asarray(chosen, dtype=bool), trials.counts.shape)


def _rate_and_errors(
    trials: CellCounts, hit: ArrayLike, among: ArrayLike
) -> tuple[Estimate, Floats]:
    """The rate, and how far one cluster of each kind moves it."""
    used = _cells(trials, among)
    hits = _cells(trials, hit) & used
    n, successes = int(trials.counts @ used), int(trials.counts @ hits)
    if n == 0:
        return wilson(0, 0), np.zeros(len(trials.copies))
    share = successes / n
    errors = np.asarray(trials.kinds @ (used * (hits - share) / n))
    if trials.independent:
        return wilson(successes, n).noted(trials.note), errors

    clusters = int(trials.copies @ (trials.kinds @ used.astype(float) > 0))
    # Without variation the clustering cannot be measured, and only distinct items count.
    effective = max(1.0, n * trials.items / trials.n)
    if 0 < successes < n and clusters > 1:
        # Korn and Graubard's effective sample size, never above the real one.
        variance = float(trials.copies @ errors**2) * clusters / (clusters - 1)
        variance *= (stdtrit(clusters - 1, TAIL) / stdtrit(n - 1, TAIL)) ** 2
        effective = max(1.0, share * (1 - share) / max(variance, share * (1 - share) / n))
    return wilson(successes, n, effective).noted(trials.note), errors
