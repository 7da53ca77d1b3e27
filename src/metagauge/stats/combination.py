"""Several signals of confidence as one chance of being right."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit, ndtri

from metagauge.core.estimate import Flags, Floats, Ints

_KNOTS = 41
_LEAST_WEIGHT = 0.5
"""In standard errors. Free weights follow the noise of the other folds, so that a combination of
useless signals would be called better, or worse, than chance in one run of six."""


@dataclass(frozen=True)
class Part:
    """What one signal adds to the log-odds: linear between the knots, and flat beyond them."""

    knots: tuple[float, ...]
    terms: tuple[float, ...]

    @classmethod
    def normal_scores(cls, values: Floats) -> Self:
        """Ranks serve any signal alike, be it an entropy or a probability that is always near 1."""
        known = np.sort(values[~np.isnan(values)])
        if not len(known):
            return cls((0.0,), (0.0,))
        knots = np.unique(np.quantile(known, np.linspace(0, 1, _KNOTS), method="nearest"))
        below, through = np.searchsorted(known, knots), np.searchsorted(known, knots, "right")
        scores = ndtri((below + through) / (2 * len(known)))
        return cls(tuple(knots.tolist()), tuple(scores.tolist()))

    def __call__(self, values: Floats) -> Floats:
        """A missing value adds nothing, as a middling one does."""
        return np.where(np.isnan(values), 0.0, np.interp(values, self.knots, self.terms))


@dataclass(frozen=True)
class Combination:
    """A logistic regression on the signals' normal scores. In each signal, higher is surer."""

    parts: dict[str, Part]
    intercept: float

    @classmethod
    def fit(cls, signals: Mapping[str, Floats], right: Flags) -> Self:
        scores = {name: Part.normal_scores(values) for name, values in signals.items()}
        features = np.column_stack([scores[name](values) for name, values in signals.items()])
        intercept, *weights = _fitted(features, right).tolist()
        parts = {
            name: Part(part.knots, tuple(weight * term for term in part.terms))
            for (name, part), weight in zip(scores.items(), weights, strict=True)
        }
        return cls(parts, intercept)

    def evidence(self, signals: Mapping[str, Floats]) -> Floats:
        """The log-odds without the intercept."""
        return np.asarray(sum(part(signals[name]) for name, part in self.parts.items()))

    def probability(self, signals: Mapping[str, Floats]) -> Floats:
        return np.asarray(expit(self.intercept + self.evidence(signals)))


def out_of_fold(signals: Mapping[str, Floats], right: Flags, folds: Ints) -> tuple[Floats, Floats]:
    """Each trial's evidence and probability, from a fit to the other folds.

    Rank trials by the evidence. A fold of easy items gets the low intercept of the harder rest,
    so the probabilities of a useless combination would rank them worse than chance.
    """
    evidence, probability = np.empty((2, len(right)))
    for fold in np.unique(folds):
        held = folds == fold
        fitted = Combination.fit({name: x[~held] for name, x in signals.items()}, right[~held])
        scored = {name: x[held] for name, x in signals.items()}
        evidence[held], probability[held] = fitted.evidence(scored), fitted.probability(scored)
    return evidence, probability


def _fitted(features: Floats, right: Flags) -> Floats:
    """The intercept and the weights, with a light ridge penalty."""
    signed = np.column_stack([np.ones(len(right)), features]) * np.where(right, 1, -1)[:, None]
    signed = signed[np.lexsort(signed.T)]  # so that not even rounding depends on the rows' order
    penalty = np.append(0.1, np.ones(features.shape[1]))

    def loss(weights: Floats) -> tuple[float, Floats]:
        margins = signed @ weights
        value = penalty @ weights**2 / 2 - log_expit(margins).sum()
        return float(value), penalty * weights - expit(-margins) @ signed

    least = _LEAST_WEIGHT / np.sqrt(1 + len(right) * right.var())
    bounds = [(-np.inf, np.inf), *[(least, np.inf)] * features.shape[1]]
    start = np.full(len(bounds), least)
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x)
