"""How often the intervals of a score's measures hold the truth, and their tests reject a null.

Run: python benchmarks/score_coverage.py
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import entr
from scipy.stats import norm

from metagauge.measures.cross_fitting import folds
from metagauge.measures.score_comparison import compare_scores
from metagauge.measures.scores import (
    AS_FOR_CONFIDENCE,
    SCORE_METRICS,
    Score,
    auroc2_within,
    score_metrics,
)
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.recalibration import fit_recalibration
from metagauge.validation.observers import Observer
from metagauge.validation.simulate import OBSERVERS

RUNS, RESAMPLES, SIZES = 200, 499, (100, 400)
MEASURES = [name for name in SCORE_METRICS if name not in AS_FOR_CONFIDENCE]
FAMILIES = "overconfident, in families"
# On 0-1000 few confidences tie, as with token probabilities.
CASES = OBSERVERS | {FAMILIES: replace(OBSERVERS[FAMILIES], top=1000, step=1)}


def population(observer: Observer) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each confidence, and the chances that an answer has it and is right, or wrong."""
    right, wrong = observer.ratings * [[observer.accuracy], [1 - observer.accuracy]]
    used = right + wrong > 0
    return observer.values[used] / observer.top, right[used], wrong[used]


def truths(observer: Observer) -> dict[str, float]:
    p, right, wrong = population(observer)
    a, grid = observer.accuracy, (np.arange(4000) + 0.5) / 4000
    accepted, errors = (np.append(0, np.cumsum(x[::-1])) for x in (right + wrong, wrong))
    aurc, least = np.mean(np.interp(grid, accepted, errors) / grid), 1 - a + a * np.log(a)
    best = np.sum(right * wrong / (right + wrong))  # accuracy rises with confidence

    def area(width: float) -> float:
        kernel = sum(norm.pdf(grid[:, None], image, width) for image in (p, -p, 2 - p))
        return np.abs(kernel @ (right * (1 - p) - wrong * p)).mean()

    return {
        "aurc": aurc,
        "excess_aurc": aurc - least,
        "prr": (1 - a - aurc) / (1 - a - least),
        "meta_i_ratio": observer.truth["meta_i"] * np.log(2) / entr([a, 1 - a]).sum(),
        "smooth_ece": brentq(lambda width: area(width) - width, 2e-4, 0.5, xtol=1e-5),
        "brier_miscalibration": observer.truth["brier"] - best,
        "brier_discrimination": a * (1 - a) - best,
        "brier_uncertainty": a * (1 - a),
        "auroc2_within": observer.truth["auroc2"],
    }


def recalibrated_truths(observer: Observer, trials: pd.DataFrame) -> dict[str, float]:
    """What the five fits to these trials would score on endless new ones."""
    p, right, wrong = population(observer)
    score, correct = trials["p"].to_numpy(), trials["correct"].to_numpy(float)
    fold, found = folds(trials, np.unique(score, return_inverse=True)[1], correct), {}
    for method in ("isotonic", "logistic"):
        fits = [fit_recalibration(score[fold != k], correct[fold != k], method) for k in range(5)]
        q = np.array([fit(p) for fit in fits])
        tenth = np.minimum(q.round(12) * 10, 9).astype(int)
        gaps = np.bincount(tenth.ravel(), (right * (1 - q) - wrong * q).ravel())
        found[f"ece_{method}"] = np.abs(gaps).sum() / 5
        found[f"brier_{method}"] = np.sum(right * (1 - q) ** 2 + wrong * q**2) / 5
    return found


def shares(observer: Observer, n: int, truth: dict[str, float]) -> pd.DataFrame:
    rng, score, covered, rejected = np.random.default_rng(n), Score("p"), [], []
    for seed in range(RUNS):
        resampling = Resampling(RESAMPLES, seed)
        first, second = (
            side.assign(p=side["confidence"] / observer.top, level=side["item_id"] % 3)
            for side in observer.paired_with(observer, n, rng)
        )
        found = score_metrics(first, score, resampling, MEASURES)
        found["auroc2_within"] = auroc2_within(first, score, "level", resampling)
        given = {name: e for name, e in found.items() if not np.isnan(e.ci_low)}
        true = truth | recalibrated_truths(observer, first)
        covered.append(
            {k: float(e.ci_low <= true[k] <= e.ci_high) for k, e in given.items() if k in true}
        )
        tests = compare_scores(first, second, (score, score), resampling, MEASURES, within="level")
        rejected.append({name: test.p.value <= 0.05 for name, test in tests.items()})
    return pd.DataFrame(
        {"coverage": pd.DataFrame(covered).mean(), "false positives": pd.DataFrame(rejected).mean()}
    )


if __name__ == "__main__":
    for name, observer in CASES.items():
        truth = truths(observer)
        table = pd.concat({n: shares(observer, n, truth) for n in SIZES}, axis=1)
        print(f"{name} (simulated), in per cent\n{100 * table}\n", flush=True)
