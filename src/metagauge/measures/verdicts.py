"""The thresholds and tests that verdicts share. docs/results.md gives the rules."""

import math

from metagauge.core.estimate import Estimate, counted
from metagauge.core.study_report import Verdict
from metagauge.measures.diagnosis import CONSTANT

FEWEST_TRIALS = 20
FEWEST_OF_EACH = 10
"""Right answers, and wrong ones."""
CHANCE = 0.5
USEFUL_AUROC2 = 0.6
SELECTIVE_POINTS = 15
"""How much more often a selective model holds back where it is likely to be wrong."""
_SHAKY = "the interval may be too narrow"


def too_little(*reasons: str) -> Verdict:
    return Verdict("Too little data", "open", reasons)


def not_measured(reason: str) -> Verdict:
    return Verdict("Not measured", "absent", (reason,))


def is_constant(auroc2: Estimate) -> bool:
    return CONSTANT in auroc2.note and auroc2.n >= FEWEST_TRIALS


def why_unfit(estimate: Estimate) -> str:
    """Why no verdict may rest on this interval, or nothing if one may."""
    if not estimate.defined:
        return estimate.note.split("; ")[0]
    if estimate.n < FEWEST_TRIALS:
        return f"only {counted(estimate.n, 'usable trial')}"
    if math.isnan(estimate.ci_low):
        return "it has no interval"
    return next((each.partition(":")[0] for each in estimate.remarks if _SHAKY in each), "")
