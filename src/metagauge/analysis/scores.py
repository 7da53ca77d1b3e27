"""The metrics that any score has, whether or not it is a confidence on a scale."""

import pandas as pd

from metagauge.analysis.options import Options, Scale
from metagauge.core.estimate import Estimate
from metagauge.measures.rated import proportions
from metagauge.measures.scores import (
    AS_FOR_CONFIDENCE,
    SCORE_METRICS,
    Score,
    auroc2_within,
    score_metrics,
)
from metagauge.stats.bootstrap import Resampling

FURTHER_METRICS = tuple(name for name in SCORE_METRICS if name not in AS_FOR_CONFIDENCE)


def score_of(trials: pd.DataFrame, scale: Scale | None) -> Score | None:
    if scale:
        return Score(proportions(trials, scale))
    return Score("score", probability=False) if "score" in trials else None


def is_grouped(trials: pd.DataFrame, options: Options) -> bool:
    """Within one group AUROC2 is the pooled one, so it is then given only if it was asked for."""
    return "group" in trials and bool(options.within or trials["group"].nunique() > 1)


def score_estimates(
    trials: pd.DataFrame, scale: Scale | None, grouped_by: str, options: Options
) -> dict[str, Estimate]:
    """Those that `confidence_metrics` does not give."""
    if not (score := score_of(trials, scale)):
        return {}
    resampling = Resampling(options.resamples)
    found = score_metrics(trials, score, resampling, FURTHER_METRICS if scale else None)
    if is_grouped(trials, options):
        within = auroc2_within(trials, score, "group", resampling)
        found["auroc2_within"] = within.noted(f"within {grouped_by}")
    return found
