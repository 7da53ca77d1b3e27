"""Maps from a score to the chance of being right, fitted on graded trials."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from metagauge.core.estimate import Floats

Method = Literal["isotonic", "logistic"]

_PENALTY = 0.01  # on standardised weights: it matters only where no finite weight would be best
_MOST_STEPS = 50


@dataclass(frozen=True)
class Isotonic:
    """Straight lines between these points, and flat beyond them."""

    scores: tuple[float, ...]
    probabilities: tuple[float, ...]
    method: Literal["isotonic"] = "isotonic"

    def __call__(self, scores: ArrayLike) -> Floats:
        given = np.asarray(scores, dtype=float)
        return np.where(np.isnan(given), np.nan, np.interp(given, self.scores, self.probabilities))


@dataclass(frozen=True)
class Logistic:
    """Platt's scaling of the raw score. The slope is negative for a score that is reversed."""

    intercept: float
    slope: float
    method: Literal["logistic"] = "logistic"

    def __call__(self, scores: ArrayLike) -> Floats:
        return np.asarray(expit(self.intercept + self.slope * np.asarray(scores, dtype=float)))


Recalibration = Isotonic | Logistic


def fit_recalibration(scores: ArrayLike, correct: ArrayLike, method: Method) -> Recalibration:
    """From at least one trial, with nothing missing. The order of the trials does not matter."""
    levels, level = np.unique(np.asarray(scores, dtype=float), return_inverse=True)
    trials = np.bincount(level).astype(float)
    accuracy = np.bincount(level, np.asarray(correct, dtype=float)) / trials
    if method == "logistic":
        intercept, (slope,) = fit_logistic(levels[:, None], accuracy, trials)
        return Logistic(intercept, float(slope))
    fitted = isotonic(accuracy[:, None], trials[:, None])[:, 0]
    steps = np.diff(fitted) > 0
    corners = np.append(True, steps) | np.append(steps, True)
    return Isotonic(tuple(levels[corners].tolist()), tuple(fitted[corners].tolist()))


def isotonic(accuracy: Floats, weights: Floats) -> Floats:
    """The nearest non-decreasing values to each column of (levels, draws) accuracies."""
    from scipy.optimize import isotonic_regression

    # Each column is lifted above the one before, so that one call fits them all.
    lift = 2.0 * np.arange(accuracy.shape[1])
    fit = isotonic_regression((accuracy + lift).T.ravel(), weights=weights.T.ravel())
    return np.asarray(np.clip(fit.x.reshape(len(lift), -1).T - lift, 0.0, 1.0))


def fit_logistic(
    features: ArrayLike, correct: ArrayLike, trials: ArrayLike = 1.0
) -> tuple[float, Floats]:
    """The intercept and the weights, for (rows, features). A row may stand for several `trials`."""
    x, y = np.asarray(features, dtype=float), np.asarray(correct, dtype=float)
    counts = np.broadcast_to(np.asarray(trials, dtype=float), y.shape)
    centre = np.average(x, axis=0, weights=counts)
    spread = np.sqrt(np.average((x - centre) ** 2, axis=0, weights=counts))
    spread[np.ptp(x, axis=0) == 0] = np.inf  # a constant gets no weight
    design = np.column_stack([np.ones(len(y)), (x - centre) / spread])
    penalty = np.full(design.shape[1], _PENALTY)

    def loss(at: Floats) -> float:
        odds = design @ at
        return float(counts @ (np.logaddexp(0, odds) - y * odds) + penalty @ at**2 / 2)

    weights = np.zeros(design.shape[1])
    weights[0] = logit((counts @ y + 0.5) / (counts.sum() + 1))
    for _ in range(_MOST_STEPS):
        p = expit(design @ weights)
        curvature = (design.T * (counts * p * (1 - p))) @ design + np.diag(penalty)
        step = np.linalg.solve(curvature, design.T @ (counts * (y - p)) - penalty * weights)
        # Newton's step can overshoot, but not once it is small.
        while np.abs(step).max() > 0.1 and loss(weights + step) > loss(weights):
            step /= 2
        weights += step
        if np.abs(step).max() < 1e-9:
            break
    slopes = weights[1:] / spread
    return float(weights[0] - slopes @ centre), slopes
