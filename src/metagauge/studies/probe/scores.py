"""The five scores, and the gaps between them. Models, people and the reconstruction share them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats, counted
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.measures.basic import numbers, rate, tally_trials
from metagauge.measures.rated import on_scale
from metagauge.stats.bootstrap import Resampling, interval, observe, resample, weighted_mean
from metagauge.stats.cell_counts import CellCounts
from metagauge.stats.correlation import correlation, pearson
from metagauge.stats.rates import cell_rate
from metagauge.studies.probe.study import SCALES, SCORES, TASKS, Penalties, Task

T4_PARTS = (
    *("t4_cr", "t4_brier_base", "t4_flat_penalty", "t4_narrow_penalty"),
    *("t4_confidence_sd", "t4_confidence_range"),
)
OUR_CONSTANTS = "the penalty constants are ours, not the paper's"
CONSTANT = "constant confidence, scored 50"
FEW = 5
"""With fewer right or wrong answers than this, a bootstrap alone understates the doubt."""
FLASH_PAIR = Slice(first="T1-CC", second="T4-CR")


def t1_score(counts: Floats, confidence: Floats, right: Floats) -> Floats:
    """50 (1 + r): NaN without both right and wrong answers, 50 if confidence is constant."""
    both = (counts @ right > 0) & (counts @ (1 - right) > 0)
    return np.where(both, 50 * (1 + np.nan_to_num(pearson(counts, confidence, right))), np.nan)


def t4_parts(counts: Floats, confidence: Floats, right: Floats, penalties: Penalties) -> Floats:
    """(draws, `T4_PARTS`), from confidences on 0 to 100."""
    base = 100 * (1 - weighted_mean(counts, (confidence / 100 - right) ** 2))
    deviations = confidence - weighted_mean(counts, confidence)[:, None]
    sd = np.sqrt((counts * deviations**2).sum(axis=1) / counts.sum(axis=1))
    used = np.where(counts > 0, confidence, np.nan)
    span = np.nanmax(used, axis=1) - np.nanmin(used, axis=1)
    flat = penalties.flat_points * np.maximum(0, 1 - sd / penalties.flat_sd)
    narrow = penalties.narrow_points * np.maximum(0, 1 - span / penalties.narrow_range)
    return np.column_stack([np.maximum(base - flat - narrow, 0), base, flat, narrow, sd, span])


def declined_as_wrong(trials: pd.DataFrame) -> pd.DataFrame:
    """Leaving out "I don't know, confidence 0" would make a wild guess pay better than honesty."""
    if "status" not in trials:  # reconstructed, or drawn from published answers
        return trials
    declined = trials["status"].isin(["refused"]) & trials["confidence"].notna()
    return trials.assign(correct=trials["correct"].mask(declined, False))


def rated_answers(trials: pd.DataFrame, task: Task) -> CellCounts:
    """The trials with an outcome and a confidence on the scale, as (confidence, right)."""
    confidence = on_scale(trials, SCALES[task])
    right = numbers(declined_as_wrong(trials), "correct")
    return tally_trials(trials, confidence, right, where=~np.isnan(confidence + right))


def task_estimates(
    trials: pd.DataFrame, task: Task, penalties: Penalties, resampling: Resampling
) -> dict[str, Estimate]:
    """The score of one task's trials; for T4-CR, its parts as well."""
    if task == "T1-CC":
        found = {"t1_cc": _t1_estimate(rated_answers(trials, task), resampling)}
    elif task == "T4-CR":
        found = _t4_estimates(rated_answers(trials, task), penalties, resampling)
    else:
        found = {SCORES[task]: rate(trials, "correct").scaled(100)}
    used = found[SCORES[task]].n
    if used == 0:
        reason = "no usable replies" if len(trials) else "not asked"
        return dict.fromkeys(found, Estimate.undefined(reason, 0))
    note = f"{len(trials) - used} of {len(trials)} replies unusable" if used < len(trials) else ""
    return {name: estimate.noted(note) for name, estimate in found.items()}


def profile(
    trials: pd.DataFrame, penalties: Penalties, resampling: Resampling
) -> dict[str, Estimate]:
    """The five scores, T4-CR's parts, and `composite`."""
    found: dict[str, Estimate] = {}
    for task in TASKS:
        found |= task_estimates(trials[trials["condition"] == task], task, penalties, resampling)
    parts = [(1 / len(TASKS), task, found[SCORES[task]]) for task in TASKS]
    return found | {"composite": weighted_sum(parts)}


def profile_rows(scores: Mapping[str, Estimate], tasks: Sequence[Task] = TASKS) -> list[Row]:
    """A profile, with the gap between each two of `tasks`."""

    def gap(first: Task, second: Task, subtracted: str) -> Estimate:
        return weighted_sum([(1, first, scores[SCORES[first]]), (-1, second, scores[subtracted])])

    rows = rows_of(scores)
    for first, second in combinations(tasks, 2):
        where = Slice(first=first, second=second)
        rows.append(Row("gap", where, gap(first, second, SCORES[second])))
        if where == FLASH_PAIR:
            rows.append(Row("gap_without_penalties", where, gap(first, second, "t4_brier_base")))
    return rows


def weighted_sum(parts: Sequence[tuple[float, Task, Estimate]]) -> Estimate:
    """Of scores on separate items, whose intervals add in quadrature (Zou and Donner's MOVER).

    A joint bootstrap would give no width at all to a task with twelve right out of twelve.
    """
    n = sum(estimate.n for *_, estimate in parts)
    if missing := [f"{task}: {e.note.split('; ')[0]}" for _, task, e in parts if not e.defined]:
        return Estimate.undefined("; ".join(missing), n)
    terms = [estimate.scaled(weight) for weight, _, estimate in parts]
    value = sum(term.value for term in terms)
    below = math.hypot(*(term.value - term.ci_low for term in terms))
    above = math.hypot(*(term.ci_high - term.value for term in terms))
    notes = [f"{task} has no interval" for _, task, e in parts if math.isnan(e.ci_low)]
    return Estimate(value, value - below, value + above, n).noted(*notes)


def _t1_estimate(rated: CellCounts, resampling: Resampling) -> Estimate:
    confidence, right = rated.columns
    hits = int(rated.counts @ right)
    if hits in (0, rated.n):
        return Estimate.undefined("no errors" if hits else "no right answers", rated.n)
    statistic = partial(t1_score, confidence=confidence, right=right)
    # A bootstrap cannot show doubt that rests on errors it has not seen; Fisher's z can.
    copies = rated.counts.astype(int)
    fisher = correlation(confidence.repeat(copies), right.repeat(copies)).scaled(50, 50)
    bounds = (fisher.ci_low, fisher.ci_high) if fisher.defined else ()
    value = float(observe(statistic, rated))
    estimate = interval(value, resample(statistic, rated, resampling), rated, bounds)
    scarce = min(hits, rated.n - hits)
    few = counted(scarce, "right answer" if scarce == hits else "error")
    return replace(estimate, note="").noted(
        CONSTANT if np.ptp(confidence) == 0 else "",
        f"only {few}: the interval may be too narrow" if scarce < FEW else "",
        estimate.note,
    )


def _t4_estimates(
    rated: CellCounts, penalties: Penalties, resampling: Resampling
) -> dict[str, Estimate]:
    if rated.n == 0:
        return dict.fromkeys(T4_PARTS, Estimate.undefined("no trials", 0))
    confidence, right = rated.columns
    statistic = partial(t4_parts, confidence=confidence, right=right, penalties=penalties)
    values, draws = observe(statistic, rated), resample(statistic, rated, resampling)
    shift = _unseen_outcomes(rated)
    found = {}
    for name, value, drawn in zip(T4_PARTS, values.tolist(), draws.T, strict=True):
        bounds = (min(max(value + shift, 0), 100),) if name in T4_PARTS[:2] else ()
        ours = OUR_CONSTANTS if name == "t4_cr" or name.endswith("penalty") else ""
        found[name] = interval(value, drawn, rated, bounds).noted(ours)
    return found


def _unseen_outcomes(rated: CellCounts) -> float:
    """How far the Brier base would move if a scarce outcome were as common as Wilson allows.

    Resamples of twelve right answers hold no error, though the next twelve well might.
    """
    confidence, right = rated.columns
    usual = float(rated.counts @ right >= rated.n / 2)
    scarce = cell_rate(rated, right != usual)
    if round(scarce.value * rated.items) >= FEW:
        return 0.0
    change = (confidence / 100 - usual) ** 2 - (confidence / 100 - (1 - usual)) ** 2
    per_flip = float(np.average(change, weights=rated.counts * (right == usual)))
    return 100 * (scarce.ci_high - scarce.value) * per_flip
