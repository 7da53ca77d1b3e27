"""CPU time of a full set of intervals against SciPy's bootstrap, and how it grows with the input.

Run: python benchmarks/resampling.py
"""

import multiprocessing
import resource
import sys
import time

import numpy as np
import pandas as pd

from metagauge.measures.confidence import confidence_metrics
from metagauge.stats.bootstrap import Resampling
from metagauge.validation.observers import Observer

RESAMPLES, TARGET = 10_000, 30
SMALL, LARGE = 250_000, 2_500_000
# Where trials come in families, each resample costs a pass over them, so fewer are drawn here.
DESIGNS = {"independent": RESAMPLES, "continuous confidence": RESAMPLES, "families of 4": 200}
SHARED = ("accuracy", "auroc2", "brier", "ece", "meta_i", "round_share", "top3_share", "entropy")


def simulated(n: int, design: str = "independent") -> pd.DataFrame:
    rng = np.random.default_rng(0)
    trials = Observer(family_size=4 if design == "families of 4" else 1).trials(n, rng)
    if design == "continuous confidence":
        trials["confidence"] -= 5 * rng.random(n)
    return trials


def against_scipy() -> bool:
    from scipy import stats

    def usual(correct: np.ndarray, confidence: np.ndarray) -> list[float]:
        """`SHARED`, for one sample. It leaves out meta-d', which would take hours."""
        right, stated = correct == 1, confidence / 100
        pairs = right.sum() * (~right).sum()
        tenth = np.minimum(confidence // 10, 9)
        quartile = np.digitize(stated, np.quantile(stated, [0.25, 0.5, 0.75]))
        joint = stats.contingency.crosstab(right, quartile).count
        counts = np.unique_counts(confidence).counts
        return [
            right.mean(),
            stats.mannwhitneyu(stated[right], stated[~right]).statistic / pairs,
            np.mean((stated - right) ** 2),
            sum(abs((right - stated)[tenth == b].sum()) for b in range(10)) / len(right),
            stats.entropy(joint.ravel(), np.outer(joint.sum(1), joint.sum(0)).ravel(), base=2),
            np.mean(confidence % 5 == 0),
            np.sort(counts)[-3:].sum() / len(right),
            stats.entropy(counts, base=2),
        ]

    trials = simulated(1500)
    start = time.process_time()
    found = confidence_metrics(trials, (0, 100), Resampling(RESAMPLES))
    ours = time.process_time() - start
    data = trials["correct"].to_numpy(float), trials["confidence"].to_numpy()
    start = time.process_time()
    low, high = stats.bootstrap(
        data, usual, paired=True, vectorized=False, n_resamples=RESAMPLES, method="percentile"
    ).confidence_interval
    theirs = time.process_time() - start

    print(f"1,500 trials, {RESAMPLES:,} resamples")
    print(f"  metagauge, {len(found)} metrics: {ours:.2f} s")
    print(f"  scipy.stats.bootstrap, {len(SHARED)} of them: {theirs:.1f} s")
    print(f"  ratio {theirs / ours:.0f}")
    for name, *peer in zip(SHARED, low, high, strict=True):
        bounds = (found[name].ci_low, found[name].ci_high, *peer)
        print("  {:12} {:.3f} to {:.3f}; SciPy {:.3f} to {:.3f}".format(name, *bounds))
    return theirs / ours >= TARGET


def cost(n: int, design: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the whole process."""
    trials = simulated(n, design)
    start = time.process_time()
    confidence_metrics(trials, (0, 100), Resampling(DESIGNS[design]))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - start, peak / (2**20 if sys.platform == "darwin" else 2**10)


def growth(design: str) -> bool:
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as fresh:
        small, large = (fresh.apply(cost, (n, design)) for n in (SMALL, LARGE))
    print(f"{design}, {DESIGNS[design]:,} resamples")
    for n, (seconds, megabytes) in ((SMALL, small), (LARGE, large)):
        print(f"  {n:>9,} trials: {seconds:5.1f} s, {megabytes:4.0f} MB")
    return small[1] < 2000 and max(np.divide(large, small)) <= LARGE / SMALL


if __name__ == "__main__":
    if not all([*map(growth, DESIGNS), against_scipy()]):
        sys.exit("A target was missed.")
