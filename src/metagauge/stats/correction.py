"""Correction of a family of p-values for multiple testing."""

import gc
from collections.abc import Sequence
from typing import Literal

from metagauge.core.estimate import Estimate, counted

Correction = Literal["holm", "bh"]

_METHODS = {"holm": ("holm", "Holm"), "bh": ("fdr_bh", "Benjamini-Hochberg")}


def corrected(p_values: Sequence[Estimate], method: Correction = "holm") -> list[Estimate]:
    """Adjust the p-values, in the order given. An undefined one is no test, and is passed on."""
    from statsmodels.stats.multitest import multipletests

    tests = {place: p for place, p in enumerate(p_values) if p.defined}
    result = list(p_values)
    if not tests:
        return result
    key, name = _METHODS[method]
    # Both corrections are monotone, so they carry the Monte Carlo bounds along.
    columns = zip(*((p.value, p.ci_low, p.ci_high) for p in tests.values()), strict=True)
    gc.freeze()  # statsmodels collects garbage in every call, which takes longer than a bootstrap
    try:
        adjusted = [multipletests(column, method=key)[1].tolist() for column in columns]
    finally:
        gc.unfreeze()
    for (place, p), value, low, high in zip(tests.items(), *adjusted, strict=True):
        note = f"{name} over {counted(len(tests), 'test')}"
        result[place] = Estimate(value, low, high, p.n, note).noted(p.note)
    return result
