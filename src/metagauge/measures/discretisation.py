"""Which numbers a model picks from a confidence scale."""

import math

import numpy as np
import pandas as pd
from scipy.special import entr, ndtri

from metagauge.core.estimate import TAIL, Estimate, Flags, Floats
from metagauge.measures.basic import numbers, rate, tally_trials
from metagauge.measures.diagnosis import CONSTANT
from metagauge.measures.rated import Scale, on_scale
from metagauge.stats.bootstrap import Resampling, interval, observe, resample
from metagauge.stats.cell_counts import CellCounts
from metagauge.stats.rates import cell_rate

SCALE_USE = ("round_share", "round_chance", "violation_rate", "non_integer_rate")
CONCENTRATION = ("top1_share", "top3_share", "distinct_values", "entropy")

_MAX_RESAMPLED_VALUES = 1024


def scale_use(trials: pd.DataFrame, scale: Scale) -> dict[str, Estimate]:
    """Round numbers among the confidences on the scale; violations among all that were stated."""
    stated = numbers(trials, "confidence")
    if "stated" in trials:
        stated = np.where(np.isnan(stated), numbers(trials, "stated"), stated)
    confidence = on_scale(trials, scale)
    factor, unit = (100, "read as percentages") if tuple(scale) == (0, 1) else (1, "")
    low, high = math.ceil(factor * scale[0]), math.floor(factor * scale[1])

    def share(of: Floats, hit: Flags) -> Estimate:
        estimate = rate(trials, np.where(np.isnan(of), np.nan, hit))
        return estimate if estimate.n else Estimate.undefined("no trials with a confidence", 0)

    with np.errstate(invalid="ignore"):
        fives, wholes = factor * confidence / 5, factor * stated
        rounds = share(confidence, np.abs(fives - fives.round()) < 1e-6).noted(unit)
        fractions = share(stated, np.abs(wholes - wholes.round()) > 1e-5).noted(unit)
    chance = Estimate.undefined("no whole numbers on the scale", rounds.n)
    if high >= low:
        level = (high // 5 - (low - 1) // 5) / (high - low + 1)
        chance = Estimate.exact(level, rounds.n, "multiples of 5 among the scale's integers")
    violations = share(stated, (stated < scale[0]) | (stated > scale[1]))
    return dict(zip(SCALE_USE, (rounds, chance, violations, fractions), strict=True))


def concentration(
    trials: pd.DataFrame, scale: Scale, resampling: Resampling
) -> dict[str, Estimate]:
    confidence = on_scale(trials, scale).round(10)
    values = tally_trials(trials, confidence, where=~np.isnan(confidence))
    if values.n == 0:
        return dict.fromkeys(CONCENTRATION, Estimate.undefined("no trials with a confidence", 0))
    commonest = np.argsort(-values.counts, kind="stable")
    rank = np.argsort(commonest)
    estimates = (
        cell_rate(values, rank < 1).noted(f"the value {values.columns[0][commonest[0]]:g}"),
        cell_rate(values, rank < 3),
        Estimate.exact(len(rank), values.n, "as counted in these trials"),
        _entropy(values, resampling),
    )
    note = CONSTANT if len(rank) == 1 else ""
    return {name: e.noted(note) for name, e in zip(CONCENTRATION, estimates, strict=True)}


def _entropy(values: CellCounts, resampling: Resampling) -> Estimate:
    def bits(counts: Floats) -> Floats:
        return np.asarray(entr(counts / counts.sum(axis=1, keepdims=True)).sum(1) / math.log(2))

    value, distinct = float(observe(bits, values)), len(values.counts)
    if distinct > _MAX_RESAMPLED_VALUES:
        errors = np.asarray(values.kinds @ (-np.log2(values.counts / values.n) - value)) / values.n
        reach = -float(ndtri(TAIL)) * math.sqrt(values.copies @ errors**2)
        estimate = Estimate(value, value - reach, value + reach, values.n, values.note)
    else:
        # A sample understates entropy, and a resample understates the sample's by as much again.
        draws = resample(bits, values, resampling)
        estimate = interval(value, draws + 2 * (value - draws.mean()), values)
    unseen = np.count_nonzero(values.counts == 1) > 0.05 * values.n
    return estimate.clipped(0.0, math.inf).noted(
        "many values occur once: the true entropy may be above the interval" if unseen else ""
    )
