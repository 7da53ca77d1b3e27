"""Correction of a family of p-values for multiple testing."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from metagauge.core.estimate import Estimate, Floats, counted

Correction = Literal["holm", "bh"]

_NAMES = {"holm": "Holm", "bh": "Benjamini-Hochberg"}


def corrected(p_values: Sequence[Estimate], method: Correction = "holm") -> list[Estimate]:
    """Adjust the p-values, in the order given. An undefined one is no test, and is passed on."""
    tests = {place: p for place, p in enumerate(p_values) if p.defined}
    result = list(p_values)
    if not tests:
        return result
    # Both corrections are monotone, so they carry the Monte Carlo bounds along.
    columns = zip(*((p.value, p.ci_low, p.ci_high) for p in tests.values()), strict=True)
    adjusted = [_adjusted(np.array(column), method).tolist() for column in columns]
    for (place, p), value, low, high in zip(tests.items(), *adjusted, strict=True):
        note = f"{_NAMES[method]} over {counted(len(tests), 'test')}"
        result[place] = Estimate(value, low, high, p.n, note).noted(p.note)
    return result


def _adjusted(p: Floats, method: Correction) -> Floats:
    """As statsmodels' `multipletests`, whose import alone takes longer than most jobs' tests."""
    order, n = np.argsort(p), len(p)
    if method == "holm":
        ordered = np.maximum.accumulate(p[order] * np.arange(n, 0, -1))
    else:
        ordered = np.minimum.accumulate((p[order] * n / np.arange(1, n + 1))[::-1])[::-1]
    return np.asarray(np.minimum(ordered, 1.0)[np.argsort(order)])
