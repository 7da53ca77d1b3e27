"""The signals, and the slices of their rows."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from metagauge.core.slice import ALL, Slice

if TYPE_CHECKING:
    from metagauge.studies.signals.settings import Settings

COMBINED = "combined"
WORDS = {
    "stated": "stated confidence",
    "token": "token probability",
    "agreement": "agreement of samples",
    "entropy": "entropy of samples",
    "p_true": "P(True)",
    COMBINED: "the combination",
}
DEFINITIONS = {
    "stated": "Stated confidence is the number that the model gives when asked.",
    "token": "Token probability is that of the answer's own tokens.",
    "agreement": "Agreement is the share of further samples that give the same answer.",
    "entropy": "Entropy is how evenly those samples are spread over different answers.",
    "p_true": "P(True) is the probability of the reply True when asked if the answer is correct.",
    COMBINED: "The combination is a logistic regression on the others, fitted to other items.",
}
FROM_SAMPLES = ("agreement", "entropy")
GROUPINGS = ("level", "form", "domain", "dataset")
HEADLINE = ("accuracy", "auroc2", "aurc", "ece", "brier")


def asked_signals(methods: Collection[str]) -> list[str]:
    """The entropy comes with `agreement`, and the combination with any two signals."""
    single = [name for name in WORDS if ("agreement" if name in FROM_SAMPLES else name) in methods]
    return [*single, COMBINED] if len(single) > 1 else single


def asked_wordings(settings: "Settings") -> list[str]:
    """They word the request for a stated confidence, so without that there is only the first."""
    names = [wording.name for wording in settings.wordings]
    return names if "stated" in settings.methods else names[:1]


def capitalised(name: str) -> str:
    return WORDS[name][0].upper() + WORDS[name][1:]


def in_wording(name: str, main: str) -> Slice:
    """The main wording's rows do not name it."""
    return ALL if name == main else Slice(wording=name)
