"""How near confidence is to the chance of being right, on rating tables.

`bins` is (bins, levels): the share of each level in each bin. By default it is `equal_bins`.
"""

import numpy as np

from metagauge.core.estimate import Floats
from metagauge.stats.ratings import CALIBRATION_BINS, by_grade, equal_width_bins

_SURE = 2.5  # standard errors from zero, beyond which the sign of a bin's gap is taken as known


def brier(table: Floats, levels: Floats) -> Floats:
    right, wrong = by_grade(table)
    return np.asarray(((1 - levels) ** 2 @ right + levels**2 @ wrong) / table.sum(axis=(0, 1, 2)))


def uncertainty(table: Floats) -> Floats:
    """The Brier score of always stating the accuracy."""
    right, wrong = table.sum(axis=(1, 2))
    return np.asarray(right * wrong / (right + wrong) ** 2)


def gaps(table: Floats, levels: Floats, bins: Floats | None = None) -> Floats:
    """(bins, draws): accuracy minus confidence in each bin, times the bin's share of trials."""
    right, wrong = by_grade(table)
    members = equal_bins(levels) if bins is None else bins
    summed = (members * (1 - levels)) @ right - (members * levels) @ wrong
    return np.asarray(summed / table.sum(axis=(0, 1, 2)))


def ece(table: Floats, levels: Floats) -> Floats:
    return np.asarray(np.abs(gaps(table, levels)).sum(axis=0))


def ece_with_influence(table: Floats, levels: Floats) -> tuple[Floats, Floats]:
    by_bin = gaps(table, levels)
    value = np.abs(by_bin).sum(axis=0)
    signs = np.sign(by_bin.round(12))[equal_width_bins(levels, CALIBRATION_BINS)]
    errors = np.stack([1 - levels, -levels])[:, None, :, None]
    return value, (signs * errors - value) / table.sum(axis=(0, 1, 2))


def ece_deviations(
    table: Floats, levels: Floats, changes: Floats, spread: Floats, bins: Floats | None = None
) -> tuple[Floats, Floats]:
    """How far below, and above, the observed ECE the truth may lie, in each resample.

    `changes` is the resamples' `gaps` minus those of `table`, and `spread` their standard
    deviations. Noise in a calibrated bin only ever adds to the ECE, so plain percentiles never
    reach a true value near zero. Here any gap that could be noise counts against the lower bound
    in full.
    """
    observed = gaps(table, levels, bins)
    # A small bin with no errors never varies in a resample, though a calibrated one would.
    if_calibrated = np.sqrt(_calibrated_variances(table, levels, bins)) / table.sum()
    noise = np.maximum(spread, if_calibrated[:, None])
    as_signed = np.where(observed < -1e-12, -changes, changes)
    as_noise = -np.abs(changes) * noise / np.maximum(spread, 1e-12)
    below = np.where(np.abs(observed) > _SURE * noise, as_signed, as_noise)
    return below.sum(axis=0), as_signed.sum(axis=0)


def ece_noise_floor(table: Floats, levels: Floats, bins: Floats | None = None) -> float:
    """About the ECE that these confidences would show if they were perfectly calibrated."""
    variances = _calibrated_variances(table, levels, bins)
    return float(np.sqrt(2 / np.pi * variances).sum() / table.sum())


def floor_note(value: float, table: Floats, levels: Floats, bins: Floats | None = None) -> str:
    floor = ece_noise_floor(table, levels, bins)
    return f"perfect calibration would score about {floor:.2g} here" if value < 2 * floor else ""


def ece_from_noise(table: Floats, levels: Floats) -> float:
    """The part of the noise floor that is from bins whose gap could be noise."""
    trials = table.sum(axis=(0, 1, 3))
    right = equal_bins(levels) @ table[0].sum(axis=(0, 2))
    in_bin = equal_bins(levels) @ trials
    stated = _calibrated_variances(table, levels, None)
    spread = np.sqrt(np.maximum(stated, right * (1 - right / np.maximum(in_bin, 1)))) / trials.sum()
    unsure = np.abs(gaps(table, levels)[:, 0]) <= _SURE * spread
    return float(np.sqrt(2 / np.pi) * spread[unsure].sum())


def _calibrated_variances(table: Floats, levels: Floats, bins: Floats | None) -> Floats:
    members = equal_bins(levels) if bins is None else bins
    return np.asarray(members**2 @ (table.sum(axis=(0, 1, 3)) * levels * (1 - levels)))


def equal_bins(levels: Floats) -> Floats:
    bins = equal_width_bins(levels, CALIBRATION_BINS)
    return np.asarray(bins == np.arange(CALIBRATION_BINS)[:, None], dtype=float)
