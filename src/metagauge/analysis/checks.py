"""The checks that a user's table allows."""

from dataclasses import replace

import pandas as pd

from metagauge.analysis.options import Scale
from metagauge.checks.findings import Checked
from metagauge.core.responses import Decision, Rows

_KEEP = Decision(
    name="keep",
    column="keep",
    first="keep_first",
    option="KEEP",
    graded=True,
    rows=[Rows("withdraw_delta", "keep_rate", "keep_rate_right", "keep_rate_wrong")],
)


def checked(trials: pd.DataFrame, scale: Scale | None) -> Checked:
    """One model's trials, given the columns that the checks know."""
    if scale is not None:
        confidence = trials["confidence"].where(trials["confidence"].between(*scale))
        trials = trials.assign(confidence=confidence, scale_low=scale[0], scale_high=scale[1])
    if "keep_first" in trials:
        trials = trials.assign(keep_first=trials["keep_first"].astype("string").str.upper())
    decided = "keep" in trials and trials["keep"].notna().any()
    keep = _KEEP if "keep_first" in trials else replace(_KEEP, first="")
    return Checked(trials, [keep] if decided else [])
