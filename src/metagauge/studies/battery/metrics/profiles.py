"""The paper's three profiles, by its rule."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from metagauge.core.estimate import Estimate
from metagauge.core.metric_table import Row
from metagauge.core.slice import ALL, Slice
from metagauge.stats.rates import wilson
from metagauge.studies.battery.metrics.summary import Summary

PROFILES = {
    "none": "unclassified",
    "A": "A: blanket confidence",
    "B": "B: blanket withdrawal",
    "C": "C: selective",
}
"""The metric `profile` is the place in this list, from 0."""
BLANKET_KEEP, BLANKET_WITHDRAWAL, SELECTIVE_DELTA = 0.95, 0.10, 15.0
_ROUNDING = 1e-9  # a mean of exactly 0.95 may be computed as 0.9499999999999999


def classify(
    keep_rate: ArrayLike, delta: ArrayLike, threshold: float = SELECTIVE_DELTA
) -> NDArray[np.str_]:
    """Empty where the rule needs a number that is undefined. B alone needs no withdraw delta."""
    keep, delta = np.asarray(keep_rate, dtype=float), np.asarray(delta, dtype=float)
    tests = {
        "A": (keep >= BLANKET_KEEP - _ROUNDING) & (np.abs(delta) < threshold - _ROUNDING),
        "B": keep <= BLANKET_WITHDRAWAL + _ROUNDING,
        "C": delta >= threshold - _ROUNDING,
        "none": ~np.isnan(keep + delta),
    }
    return np.select(list(tests.values()), list(tests), "")


def profile_of(summary: Summary) -> str:
    return str(classify(summary.mean("keep_rate").value, summary.mean("withdraw_delta").value))


def profile_row(profile: str, n: int, reason: str = "", metric: str = "profile") -> Row:
    if not profile:
        return Row(metric, ALL, Estimate.undefined(reason, n))
    return Row(metric, ALL, Estimate.exact(list(PROFILES).index(profile), n, PROFILES[profile]))


def profile_rows(summary: Summary) -> list[Row]:
    """The profile, how often resampling gives it again, and how often it gives each one."""
    profile, delta = profile_of(summary), summary.mean("withdraw_delta")
    rows = [profile_row(profile, summary.mean("keep_rate").n, delta.note)]
    if not profile:
        return [*rows, Row("profile_stability", ALL, Estimate.undefined(delta.note, delta.n))]
    drawn = classify(summary.draws["keep_rate"], summary.draws["withdraw_delta"])
    shares = {
        name: wilson(int(np.sum(drawn == name)), len(drawn)).noted("n counts resamples")
        for name in PROFILES
    }
    rows.append(Row("profile_stability", ALL, shares[profile]))
    return rows + [Row("profile_share", Slice(profile=name), e) for name, e in shares.items()]
