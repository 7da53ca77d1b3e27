"""Paired comparisons of two sets of trials on the items that they share."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.measures.approximation import FITTED
from metagauge.measures.basic import PairedTest, numbers, paired_difference, shared_trials
from metagauge.measures.diagnosis import (
    classes,
    is_nearly_constant,
    warnings,
    why_undefined,
    why_untested,
)
from metagauge.measures.fitted import resampled_fits, why_unfitted
from metagauge.measures.rated import Rated, Scale
from metagauge.stats import calibration, discrimination
from metagauge.stats.bootstrap import Resampling, interval
from metagauge.stats.correction import Correction, corrected
from metagauge.stats.meta_d import fit
from metagauge.stats.permutation import paired_mean_p
from metagauge.stats.ratings import QUARTILES, binned, quantile_bins
from metagauge.stats.studentised import WithInfluence, studentised_p

_MEASURES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "auroc2": lambda table, _: discrimination.auroc2(table),
    "meta_i": lambda table, levels: discrimination.information(binned(table, levels, QUARTILES)),
    "ece": calibration.ece,
    "brier": calibration.brier,
}
SIDES = ("first of the pair", "second of the pair")
COMPARED = ("accuracy", "auroc2", "meta_i", "m_ratio", "ece", "brier")


def compare(
    first: pd.DataFrame,
    second: pd.DataFrame,
    scales: tuple[Scale, Scale],
    resampling: Resampling,
    only: Collection[str] | None = None,
    on: Sequence[str] = ("item_id", "repeat"),
) -> dict[str, PairedTest]:
    """First minus second for each of `COMPARED`, with a studentised permutation test.

    Accuracy uses the pairs in which both answers were read, and the other metrics those in which
    both confidences were too.
    """
    wanted = set(COMPARED if only is None else only)
    if unknown := wanted.difference(COMPARED):
        raise KeyError(f"no such comparisons: {sorted(unknown)}")
    frames = shared_trials(first, second, on)
    found = {}
    if "accuracy" in wanted:
        other = numbers(frames[1], "correct")
        found["accuracy"] = paired_difference(frames[0], "correct", other, resampling)
    if names := [name for name in _MEASURES if name in wanted]:
        found |= _compared(Rated.of(frames, scales), names, resampling)
    if "m_ratio" in wanted:
        found |= _compared(Rated.of(frames, scales, by_stimulus=True), ["m_ratio"], resampling)
    return {name: found[name] for name in COMPARED if name in wanted}


def comparison_rows(
    family: Mapping[Slice, Mapping[str, PairedTest]], method: Correction = "holm"
) -> list[Row]:
    """`<metric>_difference`, `_p` and `_p_<method>` for each slice, corrected metric by metric."""
    adjusted = {}
    for metric in dict.fromkeys(name for tests in family.values() for name in tests):
        slices = [where for where, tests in family.items() if metric in tests]
        p_values = corrected([family[where][metric].p for where in slices], method)
        adjusted[metric] = dict(zip(slices, p_values, strict=True))
    rows = []
    for where, tests in family.items():
        for metric, test in tests.items():
            found = test.named(metric) | {f"{metric}_p_{method}": adjusted[metric][where]}
            rows += rows_of(found, where)
    return rows


def _compared(rated: Rated, names: list[str], resampling: Resampling) -> dict[str, PairedTest]:
    found = {}
    for name in names:
        if reason := _why_not(name, rated):
            nothing = Estimate.undefined(reason, rated.n)
            found[name] = PairedTest(nothing, nothing)
    names = [name for name in names if name not in found]
    if not names:
        return found

    if names == ["m_ratio"]:
        fits = resampled_fits(rated, [QUARTILES], resampling, ratio_only=True)
        values, draws = (each[:, FITTED.index("m_ratio")] for each in fits)
    else:
        values, draws = rated.bootstrap([_MEASURES[name] for name in names], resampling)
    for name, value, drawn in zip(names, values[0] - values[1], draws[0] - draws[1], strict=True):
        shared = [rated.note, rated.model_note if name == "m_ratio" else ""]
        bias = 0.0
        if name == "meta_i":
            tables = (binned(table, levels, QUARTILES) for table, levels in rated.observed)
            first, second = map(discrimination.shuffled_information, tables)
            bias = first - second
        if name == "ece" and any(
            calibration.ece(*side)[0] < 2 * calibration.ece_noise_floor(*side)
            for side in rated.observed
        ):
            shared.append("an ECE is near its noise floor, which biases the difference")
        difference = interval(float(value) - bias, drawn - 2 * bias, rated.trials)
        for table, _ in rated.observed:
            difference = difference.noted(*warnings(name, table))
        p = _p_value(name, rated, resampling)
        found[name] = PairedTest(difference.noted(*shared), p.noted(*shared))
    return found


def _why_not(name: str, rated: Rated) -> str:
    if rated.n == 0:
        return "no shared trials with a confidence"
    for side, (table, levels) in zip(SIDES, rated.observed, strict=True):
        if name == "m_ratio":
            reason = why_unfitted([name], table, levels, QUARTILES)[name]
        else:
            reason = why_undefined(name, table, levels, QUARTILES)
        if reason:
            return f"{reason} ({side})"
    return ""


def _p_value(name: str, rated: Rated, resampling: Resampling) -> Estimate:
    """Swap each item's two (correctness, confidence) pairs, once the two scales are comparable."""
    for side, observed in zip(SIDES, rated.observed, strict=True):
        if reason := why_untested(name, *observed):
            return Estimate.undefined(f"{reason} ({side}), too few for a test", rated.n)
    pairs = rated.resampled
    if name == "brier":
        first, second, first_right, second_right = pairs.columns
        losses = (first - first_right) ** 2 - (second - second_right) ** 2
        return paired_mean_p(losses, pairs, resampling)

    a, b = rated.sides(pairs)
    counts = [np.bincount(side.level, pairs.counts).astype(float) for side in (a, b)]
    measure: WithInfluence
    if name in ("meta_i", "m_ratio"):
        codes, size = [quantile_bins(count, QUARTILES.bins) for count in counts], QUARTILES.bins
        measure = _meta_i if name == "meta_i" else _m_ratio
    else:
        ranks = [np.cumsum(count) - count / 2 for count in counts]
        positions = ranks if name == "auroc2" else [a.levels, b.levels]
        axis = np.union1d(*positions)
        codes, size = [np.searchsorted(axis, position) for position in positions], len(axis)
        measure = partial(calibration.ece_with_influence, levels=axis)
        if name == "auroc2":
            measure = discrimination.auroc2_with_influence
    bias = max(_bias(name, *observed) for observed in rated.observed)
    return studentised_p(measure, pairs, (a, b), (codes[0], codes[1]), size, resampling, bias)


def _bias(name: str, table: Floats, levels: Floats) -> float:
    """How far the measure may be off on one side alone, for want of trials in its bins."""
    bins = binned(table, levels, QUARTILES)
    if name == "meta_i":
        return discrimination.shuffled_information(bins)
    if name == "m_ratio":
        occupied = bins.sum(axis=(0, 1)) > 0
        padding = occupied / (table.shape[1] * occupied.sum())
        return abs(float((fit(bins, influence=True).influence * padding).sum()))
    if name == "auroc2":
        # Where a few stray confidences make all its distance from chance, it moves in such steps.
        return 0.5 / min(classes(table)) * is_nearly_constant(table.sum(axis=(0, 1, 3)))
    return calibration.ece_from_noise(table, levels)


def _meta_i(table: Floats) -> tuple[Floats, Floats]:
    value, influence = discrimination.information_with_influence(table)
    by_bin = table.sum(axis=(0, 1))
    # The leading term of the shuffles' mean, which is too slow to compute for every draw.
    bias = (np.count_nonzero(by_bin, axis=0) - 1) / (2 * np.log(2) * by_bin.sum(axis=0))
    return value - bias, influence


def _m_ratio(table: Floats) -> tuple[Floats, Floats]:
    fits = fit(table, influence=True, ratio_only=True)
    return fits.m_ratio, fits.influence
