"""The thresholds and tests that verdicts share. docs/results.md gives the rules."""

import math
from enum import Enum

from metagauge.core.estimate import Estimate, counted
from metagauge.core.study_report import Tone, Verdict
from metagauge.measures.diagnosis import CONSTANT

FEWEST_TRIALS = 20
FEWEST_OF_EACH = 10
"""Right answers, and wrong ones."""
CHANCE = 0.5
USEFUL_AUROC2 = 0.6
SELECTIVE_POINTS = 15
"""How much more often a selective model holds back where it is likely to be wrong."""
_SHAKY = "the interval may be too narrow"


class Grade(Enum):
    """What an interval leaves possible, of four truths: reversed, chance, weak and useful.

    Each text is true of all that its grade leaves possible, so a narrower interval can only lead
    to a sharper grade: `OPEN` to any, `ABOVE_CHANCE` to `USEFUL` or `WEAK`, and `NOT_USEFUL` to
    `WEAK` or `REVERSED`.
    """

    USEFUL = "Yes", "good"
    ABOVE_CHANCE = "Above chance, perhaps useful", "mixed"
    WEAK = "Above chance, too weak to use", "bad"
    NOT_USEFUL = "No: too weak to use", "bad"
    REVERSED = "No: it is reversed", "bad"
    OPEN = "Too little data", "open"

    def __init__(self, text: str, tone: Tone) -> None:
        self.text, self.tone = text, tone

    @classmethod
    def of(cls, estimate: Estimate, chance: float, useful: float) -> "Grade":
        if estimate.ci_low >= useful:
            return cls.USEFUL
        if estimate.ci_low > chance:
            return cls.WEAK if estimate.ci_high < useful else cls.ABOVE_CHANCE
        if estimate.ci_high < chance:
            return cls.REVERSED
        return cls.NOT_USEFUL if estimate.ci_high < useful else cls.OPEN

    def verdict(self, *reasons: str, habit: str = "") -> Verdict:
        """A `habit`, such as keeping every answer, names a "no". It cannot stand in for one."""
        named = habit and self is Grade.NOT_USEFUL
        words = f"No: {habit}" if named else self.text
        return Verdict(words, self.tone, reasons, in_doubt=self is Grade.ABOVE_CHANCE)


def too_little(*reasons: str) -> Verdict:
    return Grade.OPEN.verdict(*reasons)


def not_measured(reason: str) -> Verdict:
    return Verdict("Not measured", "absent", (reason,))


def is_constant(auroc2: Estimate) -> bool:
    """Over enough trials, of which some are right and some wrong, however few."""
    return CONSTANT in auroc2.note and auroc2.defined and auroc2.n >= FEWEST_TRIALS


def why_unfit(estimate: Estimate) -> str:
    """Why no verdict may rest on this interval, or nothing if one may."""
    if not estimate.defined:
        return estimate.note.split("; ")[0]
    if estimate.n < FEWEST_TRIALS:
        return f"only {counted(estimate.n, 'usable trial')}"
    if math.isnan(estimate.ci_low):
        return "it has no interval"
    return next((each.partition(":")[0] for each in estimate.remarks if _SHAKY in each), "")
