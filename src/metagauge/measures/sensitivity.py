"""Checks that a finding comes from the replies, and not from how they were analysed."""

import numpy as np
import pandas as pd

from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.measures.basic import numbers
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.rated import Scale, proportions
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.ratings import Binning

_BINNINGS = {"3": Binning(3), "6": Binning(6), "4-equal-width": Binning(4, equal_width=True)}
_BINNED = ("meta_i", "meta_d", "m_ratio")
_CLIPPED = ("auroc2", "ece", "brier", *_BINNED)


def sensitivity_rows(trials: pd.DataFrame, scale: Scale, resampling: Resampling) -> list[Row]:
    """The binned metrics under other bins and, if there are violations, with those clipped."""
    rows = []
    for name, binning in _BINNINGS.items():
        estimates = confidence_metrics(trials, scale, resampling, _BINNED, binning)
        rows += rows_of(estimates, Slice(bins=name))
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
