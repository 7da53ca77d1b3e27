"""Resampling for measures that may be biased, on one set of trials or on two that are paired.

Each resample says how far below, and how far above, the observed value the truth may lie. For a
measure without bias the two are the same, and the interval is the usual one.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import entr

from metagauge.core.estimate import Floats
from metagauge.measures.rated import Rated
from metagauge.stats import calibration, discrimination
from metagauge.stats.bootstrap import Resampling, resample
from metagauge.stats.cell_counts import CellCounts
from metagauge.stats.decomposition import brier_part_deviations, brier_parts
from metagauge.stats.ratings import QUARTILES, Ratings, binned
from metagauge.stats.selective import risk_areas
from metagauge.stats.smooth_ece import smooth_bins, smooth_ece

Deviations = Callable[[Floats], Floats]
"""From resampled tables to (below or above, metrics, draws). One side may stand for both."""

_PILOT = Resampling(400)


class Drawn(NamedTuple):
    value: float
    low: Floats
    high: Floats

    def minus(self, other: "Drawn") -> "Drawn":
        return Drawn(self.value - other.value, self.low - other.high, self.high - other.low)

    @property
    def draws(self) -> Floats:
        """For `interval`: the lower half of the low draws, and the upper half of the high."""
        half = len(self.low) // 2
        return np.concatenate([np.sort(self.low)[:half], np.sort(self.high)[half:]])


@dataclass(frozen=True)
class Side:
    """One side's trials, as they are resampled."""

    ratings: Ratings
    trials: CellCounts

    @cached_property
    def observed(self) -> tuple[Floats, Floats]:
        return self.ratings.table(self.trials.counts[None]), self.ratings.levels


class Measure(NamedTuple):
    names: tuple[str, ...]
    values: Callable[[Floats, Floats], Floats]
    """From tables and their levels to (metrics, draws). With `biased`, only one table is given."""
    biased: Callable[[Side], Deviations] | None = None

    def deviations(self, side: Side) -> Deviations:
        if self.biased:
            return self.biased(side)
        observed = self.values(*side.observed)
        return lambda tables: (self.values(tables, side.ratings.levels) - observed)[None]


def drawn(rated: Rated, names: Collection[str], resampling: Resampling) -> list[dict[str, Drawn]]:
    """For each side, these metrics in the same resamples."""
    measures = [measure for measure in _MEASURES if set(measure.names) & set(names)]
    if not measures:
        return [{} for _ in rated.observed]
    sides = [Side(ratings, rated.resampled) for ratings in rated.sides(rated.resampled)]
    with np.errstate(divide="ignore", invalid="ignore"):
        values = [np.vstack([m.values(*side) for m in measures])[:, 0] for side in rated.observed]
        prepared = [[measure.deviations(side) for measure in measures] for side in sides]

    def of_side(tables: Floats, deviations: Iterable[Deviations]) -> Floats:
        return np.hstack([each(tables)[[0, -1]] for each in deviations])

    def statistic(counts: Floats) -> Floats:
        tables = (side.ratings.table(counts) for side in sides)
        return np.moveaxis(np.array(list(map(of_side, tables, prepared))), -1, 0)

    order = [name for measure in measures for name in measure.names]
    changes = np.moveaxis(resample(statistic, rated.resampled, resampling), 0, -1)
    return [
        {
            name: Drawn(float(value), value + below, value + above)
            for name, value, below, above in zip(order, own, *change, strict=True)
            if name in names
        }
        for own, change in zip(values, changes, strict=True)
    ]


def _gap_deviations(side: Side, bins: Floats) -> Deviations:
    table, levels = side.observed

    def gaps(tables: Floats) -> Floats:
        return calibration.gaps(tables, levels, bins)

    pilot = resample(lambda counts: gaps(side.ratings.table(counts)).T, side.trials, _PILOT)
    observed, spread = gaps(table), pilot.std(axis=0)[:, None]
    return lambda tables: np.stack(
        calibration.ece_deviations(table, levels, gaps(tables) - observed, spread, bins)
    )[:, None]


def _smooth_ece_deviations(side: Side) -> Deviations:
    """The bandwidth is held. The true value lies between it and the true area at that bandwidth,
    since the area falls as the bandwidth grows, so the area's interval holds the value too."""
    return _gap_deviations(side, smooth_bins(side.ratings.levels, smooth_ece(*side.observed)))


def _information_ratio(table: Floats, levels: Floats, bias: float | None = None) -> Floats:
    bins = binned(table, levels, QUARTILES)
    bias = discrimination.shuffled_information(bins) if bias is None else bias
    classes = bins.sum(axis=(1, 2))
    entropy = entr(classes / classes.sum(axis=0)).sum(axis=0) / np.log(2)
    return np.asarray((discrimination.information(bins) - bias) / entropy)[None]


def _information_ratio_deviations(side: Side) -> Deviations:
    table, levels = side.observed
    # A resample has the bias of shuffling twice over: the sample's, and its own.
    bias = discrimination.shuffled_information(binned(table, levels, QUARTILES))
    observed = _information_ratio(table, levels, bias)
    return lambda tables: (_information_ratio(tables, levels, 2 * bias) - observed)[None]


_MEASURES = (
    Measure(("aurc", "excess_aurc", "prr"), lambda table, _: risk_areas(table)),
    Measure(("meta_i_ratio",), _information_ratio, _information_ratio_deviations),
    Measure(("smooth_ece",), lambda *side: np.array([[smooth_ece(*side)]]), _smooth_ece_deviations),
    Measure(
        ("brier_miscalibration", "brier_discrimination"),
        brier_parts,
        lambda side: brier_part_deviations(*side.observed),
    ),
    Measure(("brier_uncertainty",), lambda table, _: calibration.uncertainty(table)[None]),
    Measure(("brier",), lambda *side: calibration.brier(*side)[None]),
    Measure(
        ("ece",),
        lambda *side: calibration.ece(*side)[None],
        lambda side: _gap_deviations(side, calibration.equal_bins(side.ratings.levels)),
    ),
    Measure(
        ("auroc2_within",),
        lambda table, levels: discrimination.auroc2_within(table, levels.astype(np.intp))[None],
    ),
)
