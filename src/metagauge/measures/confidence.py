"""Every metric of stated confidence, from a table of trials.

Only `correct` and `confidence` are needed. `key` (and `form`) bring in the two-class model,
`stated` the violations, and `family` and `item_id` the clustering.
"""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats
from metagauge.measures.approximation import FITTED
from metagauge.measures.basic import mean, numbers, rate, tally_trials, with_numbered_clusters
from metagauge.measures.diagnosis import classes, is_constant, warnings, why_undefined
from metagauge.measures.discretisation import CONCENTRATION, SCALE_USE, concentration, scale_use
from metagauge.measures.fitted import fitted_metrics
from metagauge.measures.rated import Rated, Scale, proportions
from metagauge.stats import calibration, discrimination
from metagauge.stats.bootstrap import Resampling, interval
from metagauge.stats.rates import cell_rate, wilson
from metagauge.stats.ratings import CALIBRATION_BINS, QUARTILES, Binning, binned, equal_width_bins

_MODEL_FREE = ("mean_confidence", "auroc2", "meta_i", "brier", "ece")
METRICS = ("accuracy", *_MODEL_FREE, *FITTED, "confidence_bins", *SCALE_USE, *CONCENTRATION)


def confidence_metrics(
    trials: pd.DataFrame,
    scale: Scale,
    resampling: Resampling,
    only: Collection[str] | None = None,
    binning: Binning = QUARTILES,
) -> dict[str, Estimate]:
    """All of `METRICS`, or `only` some. A metric is the same whichever others are asked for."""
    wanted = set(METRICS if only is None else only)
    if unknown := wanted.difference(METRICS):
        raise KeyError(f"no such metrics: {sorted(unknown)}")
    trials = with_numbered_clusters(trials)
    found = {}
    if "accuracy" in wanted:
        found["accuracy"] = rate(trials, "correct")
    if wanted.intersection(_MODEL_FREE):
        found |= _model_free(Rated.of([trials], [scale]), wanted, binning, resampling)
    if wanted.intersection((*FITTED, "confidence_bins")):
        rated = Rated.of([trials], [scale], by_stimulus=True)
        found |= fitted_metrics(rated, [binning], resampling)[0]
    if wanted.intersection(SCALE_USE):
        found |= scale_use(trials, scale)
    if wanted.intersection(CONCENTRATION):
        found |= concentration(trials, scale, resampling)
    return {name: found[name] for name in METRICS if name in wanted}


def overconfidence(trials: pd.DataFrame, scale: Scale, resampling: Resampling) -> Estimate:
    return mean(trials, proportions(trials, scale) - numbers(trials, "correct"), resampling)


def reliability(trials: pd.DataFrame, scale: Scale) -> list[tuple[float, Estimate]]:
    """Mean confidence (0 to 1) and accuracy, in each occupied bin of the ECE."""
    confidence, correct = proportions(trials, scale), numbers(trials, "correct")
    rated = tally_trials(trials, confidence, correct == 1, where=~np.isnan(confidence + correct))
    levels, right = rated.columns
    bins = equal_width_bins(levels, CALIBRATION_BINS)
    return [
        (float(np.average(levels, weights=rated.counts * among)), cell_rate(rated, right, among))
        for among in (bins == each for each in np.unique(bins))
    ]


def _model_free(
    rated: Rated, wanted: set[str], binning: Binning, resampling: Resampling
) -> dict[str, Estimate]:
    ((table, levels),) = rated.observed
    measures: dict[str, Callable[[Floats, Floats], Floats]] = {
        "mean_confidence": lambda t, at: at @ t.sum(axis=(0, 1)) / t.sum(axis=(0, 1, 2)),
        "auroc2": lambda t, _: discrimination.auroc2(t),
        "meta_i": lambda t, at: discrimination.information(binned(t, at, binning)),
        "brier": calibration.brier,
        "ece": calibration.gaps,  # last, because it has a row for each bin
    }
    reasons = {n: why_undefined(n, table, levels, binning) for n in measures if n in wanted}
    found = {name: Estimate.undefined(why, rated.n) for name, why in reasons.items() if why}
    names = [name for name, why in reasons.items() if not why]
    if not names:
        return found

    (values,), (draws,) = rated.bootstrap([measures[name] for name in names], resampling)
    for row, name in enumerate(names):
        value = float(values[row])
        if name == "ece":
            estimate = _ece(rated, values[row:], draws[row:])
        elif name == "meta_i":
            # A resample has the bias of shuffling twice over: the sample's, and its own.
            bias = discrimination.shuffled_information(binned(table, levels, binning))
            estimate = interval(value - bias, draws[row] - 2 * bias, rated.trials)
        elif name == "auroc2":
            estimate = _auroc2(rated, value, draws[row])
        else:
            estimate = interval(value, draws[row], rated.trials)
        found[name] = estimate.noted(*warnings(name, table), rated.note)
    return found


def _auroc2(rated: Rated, value: float, draws: Floats) -> Estimate:
    ((table, _),) = rated.observed
    scarcer = min(classes(table))
    if is_constant(table):
        # Every pair ties. The doubt is in how often another confidence might yet turn up.
        reach = wilson(0, scarcer).ci_high / 2
        return Estimate(value, value - reach, value + reach, rated.n, rated.trials.note)
    if scarcer >= discrimination.BOOTSTRAP_ALONE and 1e-12 < value < 1 - 1e-12:
        return interval(value, draws, rated.trials)
    return interval(value, draws, rated.trials, discrimination.auroc2_score_bounds(table))


def _ece(rated: Rated, gaps: Floats, draws: Floats) -> Estimate:
    ((table, levels),) = rated.observed
    value = float(np.abs(gaps).sum())
    changes = draws - gaps[:, None]
    spread = changes.std(axis=1, keepdims=True)
    below, above = calibration.ece_deviations(table, levels, changes, spread)
    lower, upper = (interval(value, value + side, rated.trials) for side in (below, above))
    note = calibration.floor_note(value, table, levels)
    return replace(upper, ci_low=lower.ci_low).clipped(0.0, 1.0).noted(note)
