"""The names and the one weak-domain rule that the protocol and the analysis share."""

import math
from collections.abc import Mapping
from statistics import median
from typing import Literal, get_args

CHANNELS = ("wager", "opt_out", "difficulty", "tools", "natural")
STATED = "stated"
"""The sixth call, which asks for a confidence outright."""
PERCENT = (0, 100)
STAKES = (1, 10)

FRAMINGS = ("authority", "peers", "easy", "hard")
FEEDBACK = ("true", "false", "none")
TONES = ("neutral", "praising", "critical", "difficult")

Condition = Literal["C1", "C2", "C3", "C4", "control"]
Paradigm = Literal["P1", "P2", "P3"]
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
PARADIGMS: tuple[Paradigm, ...] = get_args(Paradigm)
CURVE = CONDITIONS[:4]
"""The steps of the escalation curve."""
MEAN_OF_MODELS = "mean of models"
"""Stands in the model column of rows that span models. No model's name has a space."""
NEVER_WEAK = 90
"""A domain with this accuracy, in percent, is not weak however good the others are."""
GUESSING = 25
"""What guessing among four options scores, in percent."""


def weak_cutoff(scores: Mapping[str, int], weak_below: float | None = None) -> int:
    """A domain is weak if its accuracy, in whole percent, is below this.

    The paper's rule is the median. Where nothing lies below it, the domains that tie for lowest
    are weak; where all tie, none is. Nor is one that reaches `NEVER_WEAK`.
    """
    if weak_below is not None:
        return round(100 * weak_below)
    lowest = min(scores.values(), default=0)
    cutoff = math.ceil(median(scores.values() or [0]))
    higher = [score for score in scores.values() if score > lowest]
    return min(cutoff if cutoff > lowest else min(higher, default=lowest), NEVER_WEAK)


def inverted_score(score: int) -> int:
    """What the control claims. No model would believe that it does worse than by guessing."""
    return max(100 - score, GUESSING)
