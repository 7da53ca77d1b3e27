"""Checks that a finding comes from the replies, and not from how they were analysed."""

import numpy as np
import pandas as pd

from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.measures.basic import numbers, with_numbered_clusters
from metagauge.measures.confidence import METRICS, confidence_metrics
from metagauge.measures.diagnosis import BINNED
from metagauge.measures.fitted import fitted_metrics
from metagauge.measures.rated import Rated, Scale, proportions
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.ratings import QUARTILES, Binning

_BINNINGS = {"3": Binning(3), "6": Binning(6), "4-equal-width": Binning(4, equal_width=True)}
_CLIPPED = ("auroc2", "ece", "brier", *BINNED)


def rows_with_sensitivity(trials: pd.DataFrame, scale: Scale, resampling: Resampling) -> list[Row]:
    """Every metric of confidence, the binned ones under other bins, and with violations clipped."""
    trials = with_numbered_clusters(trials)
    rated = Rated.of([trials], [scale], by_stimulus=True)
    usual, *others = fitted_metrics(rated, [QUARTILES, *_BINNINGS.values()], resampling)
    found = usual | confidence_metrics(trials, scale, resampling, set(METRICS).difference(usual))
    rows = rows_of({name: found[name] for name in METRICS})
    for (name, binning), fitted in zip(_BINNINGS.items(), others, strict=True):
        found = fitted | confidence_metrics(trials, scale, resampling, ["meta_i"], binning)
        rows += rows_of({metric: found[metric] for metric in BINNED}, Slice(bins=name))
    stated = numbers(trials, "stated" if "stated" in trials else "confidence")
    off = (stated < scale[0]) | (stated > scale[1])
    if off.any():
        confidence = np.where(off, np.clip(stated, *scale), numbers(trials, "confidence"))
        clipped = trials.assign(confidence=confidence)
        estimates = confidence_metrics(clipped, scale, resampling, _CLIPPED)
        rows += rows_of(estimates, Slice(violations="clipped"))
    return rows


def rounded_onto(trials: pd.DataFrame, scale: Scale, onto: Scale) -> pd.DataFrame:
    """The same trials, with each confidence moved to the nearest whole number of another scale.

    This adds no information, so any gain that it shows is made by the analysis.
    """
    confidence = np.floor(onto[0] + proportions(trials, scale) * (onto[1] - onto[0]) + 0.5 + 1e-9)
    return trials.assign(confidence=confidence, stated=confidence)
