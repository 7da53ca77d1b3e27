"""The metrics of any score that is meant to be higher for right answers, from a table of trials."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats
from metagauge.measures.basic import Values, numbers, with_numbered_clusters
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.cross_fitting import FOLDS, cross_fitted
from metagauge.measures.deviations import Drawn, drawn
from metagauge.measures.diagnosis import classes, warnings, why_undefined
from metagauge.measures.rated import Rated
from metagauge.stats import calibration, discrimination
from metagauge.stats.association import association_p
from metagauge.stats.bootstrap import Resampling, interval
from metagauge.stats.cell_counts import MIN_CLUSTERS
from metagauge.stats.rates import cell_rate
from metagauge.stats.recalibration import Method
from metagauge.stats.selective import risk_curve
from metagauge.stats.smooth_ece import smooth_bins

RANKING = ("auroc2", "aurc", "excess_aurc", "prr", "meta_i_ratio")
CALIBRATION = (
    *("mean_confidence", "ece", "brier", "smooth_ece"),
    *("brier_miscalibration", "brier_discrimination", "brier_uncertainty"),
)
"""Only a probability has these."""
RECALIBRATED = ("ece_isotonic", "brier_isotonic", "ece_logistic", "brier_logistic")
SCORE_METRICS = (*RANKING, *CALIBRATION, *RECALIBRATED)
AS_FOR_CONFIDENCE = ("auroc2", "mean_confidence", "ece", "brier")
"""Those that `confidence_metrics` gives."""

UNIT = (0.0, 1.0)
_CROSS_FITTED = f"cross-fitted in {FOLDS} folds, with the fits held fixed in resamples"
_DEFINED_AS = {"meta_i_ratio": "meta_i"} | dict.fromkeys(
    ("aurc", "smooth_ece", "brier_miscalibration", "brier_uncertainty"), "brier"
)
"""By the metric that needs as much of the trials. Any other needs both grades, as AUROC2 does."""


@dataclass(frozen=True, eq=False)
class Score:
    """A column's name, or a number for each row. Higher is surer."""

    values: Values
    probability: bool = True
    """Then it runs from 0 to 1. Otherwise it has only the rank and the recalibrated metrics."""

    def as_confidence(self, trials: pd.DataFrame) -> pd.DataFrame:
        """The trials with the score as their `confidence`, from 0 to 1 or else missing."""
        values = numbers(trials, self.values)
        usable = np.isfinite(values)
        if not self.probability and usable.any():
            values = values.copy()
            values[usable] = _from_0_to_1(values[usable])
        # Token probabilities are kept in single precision, and their sum can just pass 1.
        values = np.where(np.abs(values - 0.5) < 0.5 + 1e-6, values.clip(0, 1).round(12), np.nan)
        return trials.filter(items=["correct", "item_id", "family"]).assign(confidence=values)


def _from_0_to_1(scores: Floats) -> Floats:
    """Linear, plus a trace of the rank, so that 1e-20 and 1e-30 are not rounded into a tie."""
    digits, exponents = np.frexp(scores)
    levels, rank = np.unique(np.ldexp(digits.round(12), exponents), return_inverse=True)
    spread = (levels - levels[0]) / (np.ptp(levels) or 1.0) + 4e-12 * np.arange(len(levels))
    return np.asarray(spread[rank] / max(1.0, spread[-1]))


def score_metrics(
    trials: pd.DataFrame, score: Score, resampling: Resampling, only: Collection[str] | None = None
) -> dict[str, Estimate]:
    """Those of `SCORE_METRICS` that the score can have, or `only` some.

    `meta_i_ratio` brings `meta_i_ratio_p`. A metric is the same whichever others are asked for.
    """
    wanted = wanted_metrics(only, SCORE_METRICS, [score])
    frame = with_numbered_clusters(score.as_confidence(trials))
    found = confidence_metrics(frame, UNIT, resampling, set(wanted) & set(AS_FOR_CONFIDENCE))
    for each in measured([frame], [name for name in wanted if name not in found], resampling):
        found[each.name] = _estimate(each)
        if each.name == "meta_i_ratio":
            found["meta_i_ratio_p"] = _shuffled_p(each, resampling)
    names = (name + ending for name in wanted for ending in ("", "_p"))
    return {name: found[name] for name in names if name in found}


def auroc2_within(
    trials: pd.DataFrame, score: Score, group: str, resampling: Resampling
) -> Estimate:
    """AUROC2 over the pairs of a right and a wrong answer that share a value of the column."""
    return _estimate(measured_within([score.as_confidence(trials)], [trials[group]], resampling))


def risk_coverage(trials: pd.DataFrame, score: Score) -> tuple[Floats, Floats]:
    """Coverage and selective risk, with a point for each trial. AURC is the mean of the risks."""
    return risk_curve(Rated.of([score.as_confidence(trials)], [UNIT]).observed[0][0])


def wanted_metrics(
    only: Collection[str] | None, known: Sequence[str], scores: Sequence[Score]
) -> list[str]:
    if unknown := set(only or ()).difference(known):
        raise KeyError(f"no such metrics: {sorted(unknown)}")
    barred = () if all(score.probability for score in scores) else CALIBRATION
    return [name for name in known if (only is None or name in only) and name not in barred]


@dataclass(frozen=True)
class Measured:
    """One metric of one set of trials, or of two that are paired."""

    name: str
    rated: Rated
    reasons: list[str]
    """For each side, why the metric is undefined, or nothing."""
    sides: list[Drawn]
    """Empty if there is any reason."""

    @property
    def notes(self) -> list[str]:
        found = [note for table, _ in self.rated.observed for note in warnings(self.name, table)]
        return [*found, _CROSS_FITTED if self.name in RECALIBRATED else "", self.rated.note]


def measured(
    frames: Sequence[pd.DataFrame], names: Collection[str], resampling: Resampling
) -> Iterator[Measured]:
    """From frames as `Score.as_confidence` makes them, which are paired row for row."""
    if not names:
        return
    missing = np.any([frame[["correct", "confidence"]].isna() for frame in frames], axis=(0, 2))
    frames = [frame[~missing] for frame in frames]
    rated = Rated.of(frames, [UNIT] * len(frames))
    reasons = {name: [_why_not(name, rated, *side) for side in rated.observed] for name in names}
    yield from (Measured(name, rated, why, []) for name, why in reasons.items() if any(why))

    def resampled(trials: Rated, ending: str, metrics: Collection[str]) -> Iterator[Measured]:
        sides = drawn(trials, metrics, resampling)
        for metric in metrics:
            yield Measured(metric + ending, trials, [], [side[metric] for side in sides])

    defined = [name for name in names if not any(reasons[name])]
    yield from resampled(rated, "", [name for name in defined if name not in RECALIBRATED])
    for method in get_args(Method):
        if metrics := [name for name in ("ece", "brier") if f"{name}_{method}" in defined]:
            chances = zip(frames, cross_fitted(frames, method), strict=True)
            fitted = [frame.assign(confidence=chance) for frame, chance in chances]
            yield from resampled(Rated.of(fitted, [UNIT] * len(fitted)), f"_{method}", metrics)


def measured_within(
    frames: Sequence[pd.DataFrame], groups: Sequence["pd.Series[str]"], resampling: Resampling
) -> Measured:
    rated = Rated.within(frames, groups)
    reasons = [why_undefined("auroc2", *side) or _no_pairs(*side) for side in rated.observed]
    sides = [] if any(reasons) else drawn(rated, ["auroc2_within"], resampling)
    return Measured("auroc2_within", rated, reasons, [side["auroc2_within"] for side in sides])


def _no_pairs(table: Floats, levels: Floats) -> str:
    right, wrong = (set(levels[side > 0].astype(int)) for side in table.sum(axis=(1, 3)))
    return "" if right & wrong else "no group has both a right and a wrong answer"


def _why_not(name: str, rated: Rated, table: Floats, levels: Floats) -> str:
    few = name in RECALIBRATED and rated.trials.clusters < MIN_CLUSTERS
    reason = why_undefined(_DEFINED_AS.get(name, "auroc2"), table, levels)
    return reason or ("too few independent observations to cross-fit" if few else "")


def _estimate(found: Measured) -> Estimate:
    name, rated = found.name, found.rated
    if not found.sides:
        return Estimate.undefined(found.reasons[0], rated.n)
    (own,), ((table, levels),) = found.sides, rated.observed
    if name == "brier_uncertainty":
        return _uncertainty(rated)
    formula: tuple[float, ...] = ()
    few = min(classes(table)) < discrimination.BOOTSTRAP_ALONE
    if name == "auroc2_within" and (few or own.value in (0, 1)):
        formula = discrimination.auroc2_score_bounds(table, own.value)
    estimate = interval(own.value, own.draws, rated.trials, formula).noted(*found.notes)
    if "ece" in name.split("_"):
        bins = smooth_bins(levels, own.value) if name == "smooth_ece" else None
        estimate = estimate.noted(calibration.floor_note(own.value, table, levels, bins))
    return estimate.clipped(-np.inf if name in ("prr", "meta_i_ratio") else 0.0, 1.0)


def _uncertainty(rated: Rated) -> Estimate:
    """Over the accuracy's interval, since a bootstrap of it fails near one half."""
    accuracy = cell_rate(rated.trials, rated.trials.columns[1])
    ends = [accuracy.ci_low, accuracy.ci_high]
    value, *bounds = (a * (1 - a) for a in (accuracy.value, *ends, sorted([0.5, *ends])[1]))
    return replace(accuracy, value=value, ci_low=min(bounds), ci_high=max(bounds))


def _shuffled_p(found: Measured, resampling: Resampling) -> Estimate:
    if not found.sides:
        return Estimate.undefined(found.reasons[0], found.rated.n)
    return association_p(found.rated.trials, resampling)
