"""Paired comparisons of two scores: of one set of trials, or of two that share items."""

from collections.abc import Collection, Sequence

import pandas as pd

from metagauge.core.estimate import Estimate
from metagauge.measures.basic import PairedTest, shared_trials
from metagauge.measures.comparison import COMPARED, SIDES, compare
from metagauge.measures.diagnosis import why_untested
from metagauge.measures.scores import (
    SCORE_METRICS,
    UNIT,
    Measured,
    Score,
    measured,
    measured_within,
    wanted_metrics,
)
from metagauge.stats.bootstrap import Resampling, bootstrap_p, interval

SCORES_COMPARED = ("accuracy", *(name for name in SCORE_METRICS if name != "mean_confidence"))


def compare_scores(
    first: pd.DataFrame,
    second: pd.DataFrame,
    scores: tuple[Score, Score],
    resampling: Resampling,
    only: Collection[str] | None = None,
    on: Sequence[str] = ("item_id", "repeat"),
    within: str | None = None,
) -> dict[str, PairedTest]:
    """First minus second, for those of `SCORES_COMPARED` that both scores can have.

    The metrics that `compare` knows have its permutation test, and the others a bootstrap test.
    `within` names a column of groups, and adds `auroc2_within`.
    """
    wanted = wanted_metrics(only, SCORES_COMPARED, scores)
    one, other = (
        score.as_confidence(trials).assign(
            **trials.filter(items=list(on)), **({"group": trials[within]} if within else {})
        )
        for score, trials in zip(scores, (first, second), strict=True)
    )
    found = compare(one, other, (UNIT, UNIT), resampling, set(wanted) & set(COMPARED), on)
    frames = shared_trials(one, other, on)
    rest = [name for name in wanted if name not in found]
    found |= {each.name: _tested(each) for each in measured(frames, rest, resampling)}
    found = {name: found[name] for name in wanted}
    if within:
        groups = [frame["group"] for frame in frames]
        found["auroc2_within"] = _tested(measured_within(frames, groups, resampling))
    return found


def _tested(found: Measured) -> PairedTest:
    rated = found.rated
    if not found.sides:
        why = next(f"{why} ({side})" for why, side in zip(found.reasons, SIDES, strict=True) if why)
        nothing = Estimate.undefined(
            why if rated.n else "no shared trials with a confidence", rated.n
        )
        return PairedTest(nothing, nothing)
    gap = found.sides[0].minus(found.sides[1])
    difference = interval(gap.value, gap.draws, rated.trials).noted(*found.notes)
    tested_as = "meta_i" if found.name == "meta_i_ratio" else found.name
    for side, observed in zip(SIDES, rated.observed, strict=True):
        if why := why_untested(tested_as, *observed):
            untested = Estimate.undefined(f"{why} ({side}), too few for a test", rated.n)
            return PairedTest(difference, untested)
    return PairedTest(difference, bootstrap_p(gap.draws, rated.trials).noted(rated.note))
