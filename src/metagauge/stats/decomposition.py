"""The Brier score as miscalibration - discrimination + uncertainty, on rating tables.

Both parts are what isotonic regression on the same trials gains: over the stated confidence, and
over the accuracy (Dimitriadis, Gneiting and Jordan, 2021).
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csc_array

from metagauge.core.estimate import Floats
from metagauge.stats.calibration import brier, uncertainty
from metagauge.stats.recalibration import isotonic

_TRACE = 1e-6  # of the observed trials, so that a level which a resample lacks is fitted too


def brier_parts(table: Floats, levels: Floats) -> Floats:
    """(2, draws): miscalibration and discrimination, for a table with no empty level."""
    shares = table[:, 0] / table.sum(axis=(0, 1, 2))
    return np.maximum(_unfitted(table, levels) - _loss(shares, _fitted(shares)), 0.0).round(14)


def brier_part_deviations(table: Floats, levels: Floats) -> Callable[[Floats], Floats]:
    """From resampled tables to how far below, and above, the observed parts the truth may lie.

    The fit gains from noise too, so plain percentiles never reach a true value near zero. The
    lower side therefore holds the fit fixed, and takes off the optimism of fitting afresh: what
    the new fit gains on its resample, and what it loses on the observed trials.
    """
    runs = _runs(table)

    def shares_of(tables: Floats) -> Floats:
        counts = np.stack([runs @ side for side in tables[:, 0]])
        return np.asarray(counts / counts.sum(axis=(0, 1)))

    observed = shares_of(table)
    fit = _fitted(observed)
    least, unfitted = _loss(observed, fit), _unfitted(table, levels)

    def deviations(tables: Floats) -> Floats:
        shares = shares_of(tables)
        refit = _fitted(shares + _TRACE * observed)
        held, refitted = _loss(shares, fit), _loss(shares, refit)
        optimism = held - refitted + _loss(observed, refit) - least
        change = _unfitted(tables, levels) - unfitted + least
        return np.stack([change - held - optimism, change - refitted])

    return deviations


def _runs(table: Floats) -> "csc_array[np.float64]":
    """Merges neighbouring levels that are all right, or all wrong, which any fit treats alike."""
    right, wrong = table.sum(axis=(1, 3))
    pure = np.sign(right) - np.sign(wrong)
    run = np.append(0, np.cumsum((pure[1:] != pure[:-1]) | (pure[1:] == 0)))
    return csc_array((np.ones(len(run)), run, np.arange(len(run) + 1)))


def _fitted(shares: Floats) -> Floats:
    weights = shares.sum(axis=0)
    return isotonic(shares[0] / weights, weights)


def _loss(shares: Floats, fit: Floats) -> Floats:
    return np.asarray((shares[0] * (1 - fit) ** 2 + shares[1] * fit**2).sum(axis=0))


def _unfitted(table: Floats, levels: Floats) -> Floats:
    return np.stack([brier(table, levels), uncertainty(table)])
