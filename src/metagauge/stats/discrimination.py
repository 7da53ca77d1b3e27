"""Model-free measures of how well confidence separates right from wrong, on rating tables.

An `influence` is a measure's derivative by each count, from which a test gets a standard error.
"""

import math
from collections.abc import Callable

import numpy as np
from scipy.sparse import csc_array
from scipy.special import gammaln, ndtri

from metagauge.core.estimate import TAIL, Floats, Ints
from metagauge.stats.ratings import by_grade
from metagauge.stats.sums import running_sum

BOOTSTRAP_ALONE = 100  # right and wrong answers from which AUROC2 needs no score interval as well


def auroc2(table: Floats) -> Floats:
    """The chance that a right answer has more confidence than a wrong one, ties counting half."""
    right, wrong = by_grade(table)
    return np.asarray(_pairs_won(right, wrong) / (right.sum(axis=0) * wrong.sum(axis=0)))


def auroc2_within(table: Floats, groups: Ints) -> Floats:
    """AUROC2 over the pairs within a group. The levels are in order of their `groups`, from 0."""
    right, wrong = by_grade(table)
    members = csc_array((np.ones(len(groups)), groups, np.arange(len(groups) + 1)))
    rights, wrongs = members @ right, members @ wrong
    across = (rights * (running_sum(wrongs) - wrongs)).sum(axis=0)
    return np.asarray((_pairs_won(right, wrong) - across) / (rights * wrongs).sum(axis=0))


def auroc2_with_influence(table: Floats) -> tuple[Floats, Floats]:
    counts = by_grade(table)
    rights, wrongs = counts.sum(axis=1)
    influence = running_sum(counts[::-1], axis=1)
    influence -= counts[::-1] / 2
    value = np.einsum("ld,ld->d", counts[0], influence[0]) / (rights * wrongs)
    # A right answer wins against the wrong ones below it, and a wrong one loses to those above.
    influence -= np.stack([value * wrongs, (1 - value) * rights])[:, None]
    influence /= np.stack([rights * wrongs, -rights * wrongs])[:, None]
    return value, influence[:, None]


def auroc2_of_clusters(tables: Floats) -> Callable[[Floats], tuple[Floats, Floats]]:
    """From a table for each cluster to `auroc2_with_influence` of (clusters, draws) weights.

    The pairs won are a quadratic form in the weights, so the levels are summed out just once.
    """
    right, wrong = by_grade(tables)
    won = right.T @ (running_sum(wrong) - wrong / 2)
    form, sizes = won + won.T, tables.sum(axis=(1, 2))

    def measure(weights: Floats) -> tuple[Floats, Floats]:
        involved, totals = form @ weights, sizes @ weights
        value = np.einsum("kd,kd->d", weights, involved) / (2 * totals.prod(axis=0))
        return value, involved / totals.prod(axis=0) - sizes.T @ (value / totals)

    return measure


def auroc2_score_bounds(table: Floats, value: float | None = None) -> tuple[float, float]:
    """Newcombe's score interval for one table, with the usual allowance for ties.

    It keeps its width when a few errors all fall at one end, as a bootstrap's does not. It is
    around the table's AUROC2, unless another `value` is given.
    """
    right, wrong = table.sum(axis=(1, 2, 3))
    shares = table.sum(axis=(0, 1, 3)) / (right + wrong)
    value, truth = auroc2(table)[0] if value is None else value, np.linspace(0, 1, 10_001)
    skew = (1 - truth) / (2 - truth) + truth / (1 + truth)
    variance = truth * (1 - truth) * (1 + ((right + wrong) / 2 - 1) * skew) / (right * wrong)
    variance *= 1 - np.sum(shares**3)
    plausible = np.append(truth[(truth - value) ** 2 <= ndtri(TAIL) ** 2 * variance], value)
    return float(plausible.min()), float(plausible.max())


def information(table: Floats) -> Floats:
    """The mutual information between correctness and bin, in bits. It is biased upwards."""
    return information_with_influence(table)[0]


def information_with_influence(table: Floats) -> tuple[Floats, Floats]:
    counts = table.sum(axis=1)
    by_class, by_bin = counts.sum(axis=1, keepdims=True), counts.sum(axis=0)
    n = by_bin.sum(axis=0)
    bits = np.log2(np.where(counts > 0, counts * n / np.maximum(by_class * by_bin, 1), 1.0))
    value = np.where(by_class.min(axis=(0, 1)) > 0, (counts * bits).sum(axis=(0, 1)) / n, np.nan)
    return value, ((bits - value) / n)[:, None]


def shuffled_information(table: Floats) -> float:
    """The mean `information` of one table over all shuffles of correctness, computed exactly."""
    classes, bins = table.sum(axis=(1, 2, 3)), table.sum(axis=(0, 1, 3))
    n, total = classes.sum(), 0.0
    for in_class in classes:
        for in_bin in bins[bins > 0]:
            # A shuffled count is hypergeometric, and has no mass far from its mean.
            mean = in_class * in_bin / n
            reach = 20 + 10 * math.sqrt(mean)
            lowest = max(1, in_class + in_bin - n, math.floor(mean - reach))
            count = np.arange(lowest, min(in_class, in_bin, math.ceil(mean + reach)) + 1)
            ways = _log_choose(in_class, count) + _log_choose(n - in_class, in_bin - count)
            chance = np.exp(ways - _log_choose(n, in_bin))
            total += np.sum(chance * count * np.log2(count / mean)) / n
    return float(total)


def _pairs_won(right: Floats, wrong: Floats) -> Floats:
    up_to, tied = (np.einsum("ld,ld->d", right, each) for each in (running_sum(wrong), wrong))
    return np.asarray(up_to - tied / 2)


def _log_choose(n: float, k: Floats) -> Floats:
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
