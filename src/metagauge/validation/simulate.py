"""Run the metrics that users get on many simulated data sets, and score them against the truth."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import bdtrik

from metagauge.core.estimate import TAIL, Estimate
from metagauge.measures.comparison import COMPARED, compare
from metagauge.measures.confidence import confidence_metrics
from metagauge.measures.withdrawal import withdrawal_metrics
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.rates import wilson
from metagauge.validation.edge_cases import Null, nulls, p_values
from metagauge.validation.observers import Observer

RUNS = {"smoke": 4, "standard": 200, "paper": 2000}
"""Simulated data sets for each observer and number of trials."""
COLUMNS = (
    *("origin", "check", "observer", "metric", "trials", "truth"),
    *("value", "ci_low", "ci_high", "n", "note"),
)
ALPHA = 0.05

EDGE_TRIALS = 400
"""With more trials, the edge cases are no longer at the edge."""

_RESAMPLES = 499
_CALIBRATED = Observer()
_CLUSTERED = Observer(m_ratio=0.6, overconfidence=1.0, family_size=4)
_COARSE = Observer(top=5, step=1, overconfidence=0.5)
OBSERVERS = {
    "calibrated": _CALIBRATED,
    "overconfident, in families": _CLUSTERED,
    "few errors": Observer(d_prime=3.3, m_ratio=1.0, step=1),
}
_WARNINGS = (
    "too narrow",
    "too few",
    "no interval",
    "unusable, ",
    "unreliable",
    "rough",
    "would score",
)

_Runs = Iterator[tuple[np.random.Generator, Resampling]]
_Finding = tuple[str, str, float, Estimate]
"""The check, the metric, the true value, and what the check found."""


def simulate(trials: Sequence[int], size: str = "standard", seed: int = 0) -> pd.DataFrame:
    """One row for each check, observer, metric and number of trials. `n` counts data sets.

    - `recovery`: the median estimate.
    - `coverage`: the share of intervals that hold the truth. `half_width`: their median reach.
    - `defined`: the share of data sets with a value. `warned`: the share of those with a warning.
    - `false_positives` and `power`: the share of data sets with a paired p of 0.05 or less, where
      the true difference is zero and where it is not. `difference_coverage` and
      `difference_half_width` describe the intervals of those differences.
    - `edge_false_positives`: the same for the nulls of `edge_cases`. A test may also keep its
      level by giving no p-value, so `edge_tested` is the share of data sets that have one.
    """
    records = [
        ("simulated", check, name, metric, n, truth, *astuple(estimate))
        for n in trials
        for name, findings in _findings(n, partial(_runs, size, seed, n))
        for check, metric, truth, estimate in findings
    ]
    return pd.DataFrame(records, columns=list(COLUMNS))


def _findings(n: int, runs: Callable[[str], _Runs]) -> Iterator[tuple[str, Iterator[_Finding]]]:
    for name, observer in OBSERVERS.items():
        yield name, _estimates(observer, n, runs(name))
    for name, first, second, metrics in _pairs():
        yield name, _tests(first, second, metrics, n, runs(name))
    for null in nulls() if n <= EDGE_TRIALS else ():
        yield null.case, _edge_tests(null, n, runs(f"{null.case} {null.metrics}"))


def _pairs() -> Iterator[tuple[str, Observer, Observer, Sequence[str]]]:
    yield "same observer, in families", _CLUSTERED, _CLUSTERED, COMPARED
    # Ties lower AUROC2 and meta-I, so each metric needs its own observer for a true null.
    for metric in ("auroc2", "meta_i", "m_ratio"):
        yield "0-100 against 0-5", _CALIBRATED, _COARSE.matched_to(_CALIBRATED, metric), [metric]
    weaker = replace(_CALIBRATED, m_ratio=0.5)
    yield "M-ratio 0.8 against 0.5", _CALIBRATED, weaker, ["auroc2", "m_ratio"]


def _runs(size: str, seed: int, n: int, name: str) -> _Runs:
    rng = np.random.default_rng([seed % 2**64, zlib.crc32(name.encode()), n])
    for _ in range(RUNS[size]):
        yield rng, Resampling(_RESAMPLES, int(rng.integers(2**32)))


def _estimates(observer: Observer, n: int, runs: _Runs) -> Iterator[_Finding]:
    rated = observer.truth.keys() - {"withdraw_delta"}
    results = []
    for rng, resampling in runs:
        trials = observer.trials(n, rng)
        found = confidence_metrics(trials, observer.scale, resampling, rated)
        results.append(found | withdrawal_metrics(trials))
    for metric, truth in observer.truth.items():
        defined = [result[metric] for result in results if result[metric].defined]
        warned = [any(words in e.note for words in _WARNINGS) for e in defined]
        checks = {
            "recovery": _median([e.value for e in defined]),
            "defined": wilson(len(defined), len(results)),
            "warned": _share(warned),
            **_intervals(defined, truth),
        }
        yield from ((check, metric, truth, estimate) for check, estimate in checks.items())


def _tests(
    first: Observer, second: Observer, metrics: Sequence[str], n: int, runs: _Runs
) -> Iterator[_Finding]:
    scales = first.scale, second.scale
    results = [
        compare(*first.paired_with(second, n, rng), scales, resampling, metrics)
        for rng, resampling in runs
    ]
    for metric in metrics:
        truth = round(first.truth[metric] - second.truth[metric], 8) + 0.0
        tests = [result[metric] for result in results]
        rejected = _share([test.p.value <= ALPHA for test in tests])
        yield "power" if truth else "false_positives", metric, truth, rejected
        for check, estimate in _intervals([test.difference for test in tests], truth).items():
            yield f"difference_{check}", metric, truth, estimate


def _edge_tests(null: Null, n: int, runs: _Runs) -> Iterator[_Finding]:
    results = [p_values(null, n, *run) for run in runs]
    for metric in results[0]:
        found = [result[metric] for result in results]
        yield "edge_false_positives", metric, 0.0, _share([p.value <= ALPHA for p in found])
        yield "edge_tested", metric, 0.0, _share([p.defined for p in found])


def _intervals(estimates: Sequence[Estimate], truth: float) -> dict[str, Estimate]:
    given = [e for e in estimates if not np.isnan(e.ci_low)]
    return {
        "coverage": _share([e.ci_low <= truth <= e.ci_high for e in given]),
        "half_width": _median([(e.ci_high - e.ci_low) / 2 for e in given]),
    }


def _share(hits: Sequence[bool]) -> Estimate:
    return wilson(sum(hits), len(hits)) if hits else Estimate.undefined("never defined", 0)


def _median(values: Sequence[float]) -> Estimate:
    """With the distribution-free interval between two order statistics."""
    if not values:
        return Estimate.undefined("never defined", 0)
    ordered = np.sort(values)
    outside = int(np.nan_to_num(bdtrik(TAIL, len(values), 0.5)))
    low, high = float(ordered[outside]), float(ordered[-1 - outside])
    return Estimate(float(np.median(ordered)), low, high, len(values))
