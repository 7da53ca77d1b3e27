"""Confidence ratings as count tables, and their bins.

A table has the axes (right or wrong, response, confidence level or bin, draw). There are two
responses where the stimulus is known, and otherwise one.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array

from metagauge.core.estimate import Flags, Floats, Ints
from metagauge.stats.sums import running_sum

CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Binning:
    bins: int = 4
    equal_width: bool = False
    """Otherwise the cuts fall as near the quantiles as ties allow."""


QUARTILES = Binning()


class Ratings:
    """Where in a table each cell of a tally belongs. Confidence runs from 0 to 1."""

    def __init__(self, confidence: Floats, right: Flags, stimulus: Flags | None = None) -> None:
        self.levels, self.level = np.unique(confidence, return_inverse=True)
        self.responses = 1 if stimulus is None else 2
        self._group = ~right * self.responses + (0 if stimulus is None else stimulus == right)
        self._places = self.places(self.level, len(self.levels))

    def places(self, level: Ints, levels: int) -> "csc_array[np.float64]":
        """A 0/1 matrix from the cells to a flat table, in which the cells have these levels."""
        entries = np.ones(len(level)), self._group * levels + level, np.arange(len(level) + 1)
        return csc_array(entries, shape=(2 * self.responses * levels, len(level)))

    def table(self, counts: Floats) -> Floats:
        flat = np.asarray(self._places @ counts.T)
        return flat.reshape(2, self.responses, len(self.levels), len(counts))


def by_grade(table: Floats) -> Floats:
    """The table summed over its responses. With one, that takes no copy."""
    return table[:, 0] if table.shape[1] == 1 else np.asarray(table.sum(axis=1))


def equal_width_bins(confidence: Floats, bins: int) -> Ints:
    """Closed on the left, and the last on the right too."""
    # Replies sit exactly on the edges, where 0.7 * 10 must not round down to 6.
    return np.minimum(np.floor(confidence * bins + 1e-6), bins - 1).astype(np.intp)


def quantile_bins(by_level: Floats, bins: int) -> Ints:
    """The bin of each level, for (levels, draws) counts. Equal values always share a bin.

    Placing a level by the middle of its trials puts each cut at the gap nearest its quantile.
    """
    through = running_sum(by_level)
    middle = bins * (2 * through - by_level) / (2 * through[-1])
    return np.asarray(np.minimum(middle, bins - 1).astype(np.intp))


def binned(table: Floats, levels: Floats, binning: Binning) -> Floats:
    """Merge levels into bins, afresh in every draw. Some bins may be empty."""
    if binning.equal_width:
        members = equal_width_bins(levels, binning.bins) == np.arange(binning.bins)[:, None]
        return np.asarray(members.astype(float) @ table)
    draws = table.shape[-1]
    place = (quantile_bins(table.sum(axis=(0, 1)), binning.bins) * draws + np.arange(draws)).ravel()
    groups = table.reshape(-1, len(place))
    merged = np.array([np.bincount(place, group, binning.bins * draws) for group in groups])
    return np.asarray(merged.reshape(*table.shape[:2], binning.bins, draws), dtype=float)


def coarsened(confidence: Floats, groups: int) -> Floats:
    """Replace each confidence by the mean of its quantile group, within its calibration bin."""
    levels, level, counts = np.unique(confidence, return_inverse=True, return_counts=True)
    group = quantile_bins(counts.astype(float), groups) + equal_width_bins(levels, CALIBRATION_BINS)
    means = np.bincount(group, levels * counts)[group] / np.bincount(group, counts)[group]
    return np.asarray(means[level])
