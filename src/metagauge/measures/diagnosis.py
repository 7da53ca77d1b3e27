"""Why a metric of a rating table is undefined, or its interval not to be trusted."""

import numpy as np

from metagauge.core.estimate import Floats, counted
from metagauge.stats.ratings import QUARTILES, Binning, binned

CONSTANT = "constant confidence"
FEWEST = 10
"""The observations that must differ from the commonest value, for a fit or a test."""
BINNED = ("meta_i", "meta_d", "m_ratio")
RELIABLE_TRIALS = 400
_FEW = 10
_FEW_FOR = dict.fromkeys(("meta_d", "m_ratio", "aurc", "excess_aurc", "prr"), 30)
_FEW_FOR["mean_confidence"] = 0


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


def why_undefined(metric: str, table: Floats, levels: Floats, binning: Binning = QUARTILES) -> str:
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
    if constant:
        return constant
    if metric != "meta_i" and min(right, wrong) < FEWEST:
        return f"{_scarcer(right, wrong)}, and meta-d' needs {FEWEST}"
    # With fewer, the padding decides the fit, and resamples that lack them cannot show it.
    enough = _others(_by_bin(table, levels, binning)) >= (1 if metric == "meta_i" else FEWEST)
    return "" if enough else _one_bin(table, levels, binning)


def is_nearly_constant(counts: Floats) -> bool:
    """From the observations of each value. A test that is not exact cannot rest on so few."""
    return _others(counts) < FEWEST and _others(counts) <= counts.max()


def why_untested(metric: str, table: Floats, levels: Floats) -> str:
    """Whether anything that the metric is computed from is nearly constant."""
    if is_nearly_constant(table.sum(axis=(1, 2, 3))):
        return _scarcer(*classes(table))
    if metric in BINNED and is_nearly_constant(_by_bin(table, levels, QUARTILES)):
        return _one_bin(table, levels, QUARTILES)
    return ""


def why_differences_untested(differences: Floats, counts: Floats) -> str:
    _, value = np.unique(differences.round(9), return_inverse=True)
    by_value = np.bincount(value, counts).astype(float)
    if not is_nearly_constant(by_value):
        return ""
    return f"only {counted(_others(by_value), 'pair')} with another difference, too few for a test"


def warnings(metric: str, table: Floats) -> list[str]:
    """The thresholds come from the coverage in simulations: see docs/validation.md."""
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


def _others(counts: Floats) -> int:
    return int(counts.sum() - counts.max())


def _by_bin(table: Floats, levels: Floats, binning: Binning) -> Floats:
    return np.asarray(binned(table, levels, binning).sum(axis=(0, 1, 3)))


def _one_bin(table: Floats, levels: Floats, binning: Binning) -> str:
    others = _others(_by_bin(table, levels, binning))
    what = (
        "one confidence" if others == _others(table.sum(axis=(0, 1, 3))) else "one confidence bin"
    )
    return f"{what} in all " + (f"but {counted(others, 'trial')}" if others else "trials")
