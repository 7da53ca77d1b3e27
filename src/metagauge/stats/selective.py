"""The errors that remain when the least sure answers are rejected, on rating tables.

A tied trial has its group's mean correctness, which gives the mean over all orders of the ties.
"""

import numpy as np
from scipy.special import digamma

from metagauge.core.estimate import Floats
from metagauge.stats.sums import running_sum


def risk_curve(table: Floats) -> tuple[Floats, Floats]:
    """Coverage and selective risk as each trial of one table is accepted, the surest first."""
    right, wrong = table.sum(axis=(1, 3))[:, ::-1]
    errors = np.cumsum(np.repeat(wrong / (right + wrong), (right + wrong).astype(np.intp)))
    accepted = np.arange(1.0, len(errors) + 1)
    return accepted / max(1, len(errors)), errors / accepted


def risk_areas(table: Floats) -> Floats:
    """(3, draws): AURC, which is the mean of `risk_curve`, excess AURC and the PRR.

    An error at rank r adds 1/r + ... + 1/n to the sum of risks. Over a run of ranks, that is a
    difference of `_through`, so no draw has to be sorted or expanded into trials.
    """
    right, wrong = table[:, 0, ::-1]
    sizes = right + wrong
    accepted = running_sum(sizes)
    n, errors = accepted[-1], wrong.sum(axis=0)
    runs = np.diff(_through(accepted), axis=0, prepend=0)
    whole = errors * (digamma(n + 1) + 1)
    area = (whole - np.einsum("ld,ld->d", wrong / np.maximum(sizes, 1), runs)) / n
    least = (whole - _through(n) + _through(n - errors)) / n
    gain, possible = errors / n - area, np.where(errors % n > 0, errors / n - least, np.nan)
    # Rounded, so that a perfect or a constant ranking scores just what it should.
    return np.asarray(np.stack([area, area - least, gain / possible]).round(12) + 0.0)


def _through(ranks: Floats) -> Floats:
    if (last := ranks.max()) < ranks.size - 1:  # looking up beats computing
        return _through(np.arange(last + 1))[ranks.astype(np.intp)]
    return np.asarray(ranks * digamma(ranks + 1))
