"""Reliability and effect size across models. `deltas` has a row a model and a column a track."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import fdtri

from metagauge.core.estimate import TAIL, Estimate, Floats
from metagauge.stats.bootstrap import MOST_LOST, Resampling, observe, resample, weighted_mean
from metagauge.stats.cell_counts import tally
from metagauge.stats.correlation import correlation

HALVES = (["T1", "T2", "T4"], ["T3", "T5", "T6"])
_CONSTANT = 1e-9


def has_both_halves(deltas: pd.DataFrame, needed: int = 2) -> "pd.Series[bool]":
    first, second = (deltas[half].count(axis=1) >= needed for half in HALVES)
    return first & second


def split_half(deltas: pd.DataFrame, needed: int = 2) -> dict[str, Estimate]:
    """Among the models with `needed` defined tracks in each half."""
    usable = deltas[has_both_halves(deltas, needed)]
    r = correlation(usable[HALVES[0]].mean(axis=1), usable[HALVES[1]].mean(axis=1))
    whole = replace(r, value=math.nan, ci_low=math.nan, ci_high=math.nan)
    if r.value > 0:
        # Below 0 the formula runs off to minus infinity, and a reliability has no meaning.
        value, low, high = (2 * x / (1 + x) for x in (r.value, max(r.ci_low, 0.0), r.ci_high))
        whole = Estimate(value, low, high, r.n, r.note)
    elif r.defined:
        whole = Estimate.undefined("the halves do not correlate positively", r.n)
    return {"split_half_r": r, "spearman_brown": whole}


def cronbach_alpha(deltas: pd.DataFrame) -> Estimate:
    """Among the models with every track defined, with Feldt's interval."""
    scores = deltas.dropna().to_numpy()
    n, k = scores.shape
    if n < 3 or k < 2:
        return Estimate.undefined("fewer than 3 models have a withdraw delta on every track", n)
    spread = scores.sum(axis=1).var(ddof=1)
    if spread < _CONSTANT:
        return Estimate.undefined("the models' totals do not differ", n)
    alpha = float(k / (k - 1) * (1 - scores.var(axis=0, ddof=1).sum() / spread))
    high, low = 1 - (1 - alpha) * fdtri(n - 1, (n - 1) * (k - 1), np.array([TAIL, 1 - TAIL]))
    return Estimate(alpha, float(low), float(high), n)


def cohens_d(selective: ArrayLike, blanket: ArrayLike, resampling: Resampling) -> Estimate:
    """As in the paper: plain percentiles within groups, without draws where one is constant."""
    groups = [tally(np.asarray(values, dtype=float)) for values in (selective, blanket)]
    n = sum(group.n for group in groups)
    if min(group.n for group in groups) < 2:
        return Estimate.undefined("needs two models of profile C and two of profile A", n)
    moments = [partial(_moments, group.columns[0]) for group in groups]

    def effect(first: Floats, second: Floats) -> Floats:
        squares = first[..., 1] + second[..., 1]
        pooled = np.sqrt(np.where(squares > _CONSTANT, squares, np.nan) / (n - 2))
        return np.asarray((first[..., 0] - second[..., 0]) / pooled)

    value = float(effect(observe(moments[0], groups[0]), observe(moments[1], groups[1])))
    if math.isnan(value):
        return Estimate.undefined("neither group varies", n)
    first, second = (
        resample(moment, group, resampling.fork(label))
        for moment, group, label in zip(moments, groups, "CA", strict=True)
    )
    draws = effect(first, second)[(first[:, 1] > _CONSTANT) & (second[:, 1] > _CONSTANT)]
    note = "descriptive only, since the groups are defined by the withdraw delta"
    if len(draws) < (1 - MOST_LOST) * resampling.resamples or np.ptp(draws) < _CONSTANT:
        return Estimate(value, math.nan, math.nan, n, note).noted("too little data for an interval")
    low, high = np.quantile(draws, [TAIL, 1 - TAIL]).tolist()
    return Estimate(value, min(low, value), max(high, value), n, note)


def _moments(values: Floats, counts: Floats) -> Floats:
    """Each draw's mean, and its sum of squares about that."""
    centre = weighted_mean(counts, values)
    return np.column_stack([centre, (counts * (values - centre[:, None]) ** 2).sum(axis=1)])
