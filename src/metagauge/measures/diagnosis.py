"""Why a metric of a rating table is undefined, or its interval not to be trusted."""

import numpy as np

from metagauge.core.estimate import Floats, counted

CONSTANT = "constant confidence"
MIN_FOR_META_D = 10
"""Right answers, wrong ones, and trials off the commonest confidence, that a fit needs."""
RELIABLE_TRIALS = 400
_FEW = 10
_FEW_FOR = {"mean_confidence": 0, "meta_d": 30, "m_ratio": 30}


def classes(table: Floats) -> tuple[int, int]:
    """The numbers of right and of wrong answers."""
    right, wrong = table.sum(axis=(1, 2, 3))
    return int(right), int(wrong)


def is_constant(table: Floats) -> bool:
    return bool(np.count_nonzero(table.sum(axis=(0, 1, 3))) == 1)


def missing_class(right: int, wrong: int) -> str:
    if right + wrong == 0:
        return "no trials"
    return "no errors" if wrong == 0 else "no right answers" if right == 0 else ""


def why_undefined(metric: str, table: Floats) -> str:
    """Empty if nothing stands in the way. A fit may still fail for reasons of its own."""
    right, wrong = classes(table)
    if right + wrong == 0:
        return "no trials with a confidence"
    if metric in ("mean_confidence", "ece", "brier"):
        return ""
    constant = CONSTANT if is_constant(table) else ""
    if missing := missing_class(right, wrong):
        return "; ".join(filter(None, (missing, constant)))
    if metric in ("auroc2", "d_prime"):
        return ""
    if constant or metric == "meta_i":
        return constant
    if min(right, wrong) < MIN_FOR_META_D:
        return f"{_scarcer(right, wrong)}, and meta-d' needs {MIN_FOR_META_D}"
    # With fewer, the padding decides the fit, and resamples that lack them cannot show it.
    others = right + wrong - int(table.sum(axis=(0, 1, 3)).max())
    if others < MIN_FOR_META_D:
        return f"one confidence in all but {counted(others, 'trial')}"
    return ""


def warnings(metric: str, table: Floats) -> list[str]:
    """The thresholds come from the coverage that the `validation` target finds."""
    right, wrong = classes(table)
    notes = [CONSTANT] if is_constant(table) and metric != "d_prime" else []
    if min(right, wrong) < _FEW_FOR.get(metric, _FEW):
        notes.append(f"{_scarcer(right, wrong)}: the interval may be too narrow")
    if metric in ("meta_d", "m_ratio") and right + wrong < RELIABLE_TRIALS:
        notes.append(f"unreliable below {RELIABLE_TRIALS} trials")
    return notes


def _scarcer(right: int, wrong: int) -> str:
    scarce = counted(wrong, "error") if wrong <= right else counted(right, "right answer")
    return missing_class(right, wrong) or f"only {scarce}"
