"""What an answer is, and the tests that several answers share."""

from dataclasses import dataclass
from typing import Literal

from metagauge.measures.diagnosis import CONSTANT
from metagauge.stats.estimate import Estimate

Tone = Literal["good", "mixed", "bad", "open", "absent"]
"""`open` lacks data; `absent` was not asked."""

FEWEST_TRIALS = 20
CHANCE = 0.5
USEFUL_AUROC2 = 0.6
_SHAKY = "the interval may be too narrow"


@dataclass(frozen=True)
class Answer:
    verdict: str
    tone: Tone
    reasons: tuple[str, ...]
    """Sentences."""


def too_little(*reasons: str) -> Answer:
    return Answer("Too little data", "open", reasons)


def not_measured(reason: str) -> Answer:
    return Answer("Not measured", "absent", (reason,))


def is_constant(auroc2: Estimate) -> bool:
    return CONSTANT in auroc2.note and auroc2.n >= FEWEST_TRIALS


def why_unfit(estimate: Estimate) -> str:
    """Why no verdict may rest on this interval, or nothing if one may."""
    remarks = estimate.note.split("; ")
    if not estimate.defined:
        return remarks[0]
    if estimate.n < FEWEST_TRIALS:
        return f"only {estimate.n} usable {'trial' if estimate.n == 1 else 'trials'}"
    return next((remark.partition(":")[0] for remark in remarks if _SHAKY in remark), "")
