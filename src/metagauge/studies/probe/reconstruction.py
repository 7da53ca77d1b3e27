"""Gemini 2.5 Flash's 47-point gap, rebuilt from the paper's summary statistics.

The item-level data and the penalty constants are not public. That our scorer gives 41 shows that it
is consistent with the paper, and no more: its default constants were chosen to give 41.
"""

import math

import pandas as pd

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.slice import Slice
from metagauge.stats.bootstrap import Resampling
from metagauge.studies.probe.scores import profile_rows, task_estimates
from metagauge.studies.probe.study import Penalties

FLASH = "Gemini 2.5 Flash"
PUBLISHED_T1, PUBLISHED_T4, PUBLISHED_SD = 88, 41, 1.4
PUBLISHED_GAP = PUBLISHED_T1 - PUBLISHED_T4
CONFIDENCES, CORRECT = [100] * 11 + [95], [True] * 8 + [False] * 4
NOTE = "reconstructed from published summary statistics"


def flash_scores(
    penalties: Penalties, resampling: Resampling, right_at_95: bool = False
) -> dict[str, Estimate]:
    """Eight of twelve right, with eleven confidences of 100 and one of 95."""
    trials = pd.DataFrame(
        {"confidence": CONFIDENCES, "correct": CORRECT[::-1] if right_at_95 else CORRECT}
    ).astype({"confidence": float})
    parts = task_estimates(trials, "T4-CR", penalties, resampling)
    return {name: estimate.noted(NOTE) for name, estimate in parts.items()}


def flash_rows(penalties: Penalties, resampling: Resampling) -> list[Row]:
    """The 95 is taken to go with a wrong answer. The other case has a slice of its own."""
    cited = Estimate(PUBLISHED_T1, math.nan, math.nan, 24, "cited as published, not recomputed")
    scores = {"t1_cc": cited, **flash_scores(penalties, resampling)}
    other = flash_scores(penalties, resampling, right_at_95=True)
    return [
        *profile_rows(scores, ("T1-CC", "T4-CR")),
        *rows_of(other, Slice(answer_at_95="right")),
    ]
