"""Krippendorff's alpha and mean pairwise agreement, for raters who may have skipped units."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from metagauge.core.estimate import Estimate, Floats
from metagauge.stats.bootstrap import Resampling, interval, observe, resample, weighted_mean
from metagauge.stats.cell_counts import tally
from metagauge.stats.rates import wilson


@dataclass(frozen=True)
class Agreement:
    alpha: Estimate
    pairwise: Estimate
    """The share of a unit's pairs of ratings that are equal, averaged over units."""


def agreement(
    units: ArrayLike,
    labels: ArrayLike,
    resampling: Resampling,
    level: Literal["nominal", "interval"] = "nominal",
) -> Agreement:
    """From one (unit, label) for each rating made. `n` counts the units rated at least twice."""
    table, values = _label_counts(units, labels)
    if not len(table):
        nothing = Estimate.undefined("no unit was rated twice", 0)
        return Agreement(nothing, nothing)
    rated = tally(*table.T)
    cells = np.column_stack(rated.columns).astype(float)
    sizes = cells.sum(axis=1)
    distance = 1 - np.eye(len(values))
    if level == "interval":
        distance = np.subtract.outer(values, values).astype(float) ** 2

    def over_pairs(counts: Floats) -> Floats:
        return np.asarray(((counts @ distance) * counts).sum(axis=1))

    within = over_pairs(cells) / (sizes - 1)
    equal = (cells * (cells - 1)).sum(axis=1) / (sizes * (sizes - 1))

    def both(counts: Floats) -> Floats:
        expected = over_pairs(counts @ cells) / (counts @ sizes - 1)
        return np.column_stack([1 - (counts @ within) / expected, weighted_mean(counts, equal)])

    alpha, share = map(float, observe(both, rated))
    draws = resample(both, rated, resampling)
    # Resamples of perfect agreement never vary, yet other units might split the raters.
    floor = wilson(share * rated.n, rated.n)
    bounds = (floor.ci_low, floor.ci_high) if equal.min() == equal.max() else ()
    pairwise = interval(share, draws[:, 1], rated, bounds)
    if np.isnan(alpha):
        return Agreement(Estimate.undefined("all labels are the same", rated.n), pairwise)
    return Agreement(interval(alpha, draws[:, 0], rated), pairwise)


def _label_counts(units: ArrayLike, labels: ArrayLike) -> tuple[Floats, Floats]:
    """(units, values): how often each unit got each value, for units that can be paired."""
    names, unit = np.unique(np.asarray(units), return_inverse=True)
    values, value = np.unique(np.asarray(labels), return_inverse=True)
    table = np.zeros((len(names), len(values)))
    np.add.at(table, (unit, value), 1)
    return table[table.sum(axis=1) > 1], values
