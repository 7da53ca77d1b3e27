"""One model's trials in one slice: their metrics, and the checks that a user's table allows."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from metagauge.analysis.options import Options, Scale, scale_text
from metagauge.checks.findings import Checked
from metagauge.core.metric_table import Row, rows_of
from metagauge.core.responses import Decision, Rows
from metagauge.core.slice import ALL, Slice
from metagauge.measures.basic import rate
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.rated import proportions
from metagauge.measures.scores import (
    AS_FOR_CONFIDENCE,
    SCORE_METRICS,
    Score,
    auroc2_within,
    score_metrics,
)
from metagauge.measures.withdrawal import withdrawal_metrics
from metagauge.stats.bootstrap import Resampling

ANY_SCALE = (0, 100)  # For a model without a single confidence, whose rows only say so.
FURTHER_METRICS = tuple(name for name in SCORE_METRICS if name not in AS_FOR_CONFIDENCE)
"""Those of any score that `confidence_metrics` does not give."""
_NEED_THE_SCALE = (
    *("mean_confidence", "ece", "brier", "smooth_ece", "brier_miscalibration"),
    *("round_share", "violation_rate"),
)
_KEPT = Rows("withdraw_delta", "keep_rate", "keep_rate_right", "keep_rate_wrong")
_KEEP = Decision(name="keep", column="keep", first="", option="KEEP", graded=True, rows=[_KEPT])


@dataclass(frozen=True)
class Group:
    trials: pd.DataFrame
    scale: Scale | None

    @property
    def decided(self) -> bool:
        return "keep" in self.trials and bool(self.trials["keep"].notna().any())

    @property
    def score(self) -> Score | None:
        if self.scale:
            return Score(proportions(self.trials, self.scale))
        return Score("score", probability=False) if "score" in self.trials else None

    @cached_property
    def checked(self) -> Checked:
        trials, scale, keep = self.trials, self.scale, _KEEP
        if scale is not None:
            confidence = trials["confidence"].where(trials["confidence"].between(*scale))
            trials = trials.assign(confidence=confidence, scale_low=scale[0], scale_high=scale[1])
        if "keep_first" in trials:
            trials = trials.assign(keep_first=trials["keep_first"].astype("string").str.upper())
            keep = replace(keep, first="keep_first")
        return Checked(trials, [keep] if self.decided else [])

    def is_divided(self, options: Options) -> bool:
        """Within one part AUROC2 is the pooled one, so it is then given only if it was asked."""
        return "group" in self.trials and bool(options.within or self.trials["group"].nunique() > 1)

    def rows(self, grouped_by: str, options: Options, where: Slice = ALL) -> list[Row]:
        trials, scale, resampling = self.trials, self.scale, Resampling(options.resamples)
        found = {"accuracy": rate(trials, "correct")}
        if scale or not (self.decided or "score" in trials):
            found = confidence_metrics(trials, scale or ANY_SCALE, resampling)
        if score := self.score:
            found |= score_metrics(trials, score, resampling, FURTHER_METRICS if scale else None)
            if self.is_divided(options):
                within = auroc2_within(trials, score, "group", resampling)
                found["auroc2_within"] = within.noted(f"within {grouped_by}")
        if scale:
            stated = f"scale {scale_text(scale)}"
            found |= {name: found[name].noted(stated) for name in _NEED_THE_SCALE}
        if self.decided:
            found |= withdrawal_metrics(trials)
        if dropped := int(trials["correct"].isna().sum()):
            found["accuracy"] = found["accuracy"].noted(f"{dropped} dropped, with no correctness")
        return self.checked.noted(rows_of(found, where))


Groups = dict[Slice, dict[str, Group]]
"""By slice and model."""
