"""Observers that follow the meta-d' model exactly, so that every true value can be written down.

The truths use none of the code that is being checked.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import logit, ndtr

from metagauge.core.estimate import Floats

_FAMILY_CORRELATION = 0.3
_PAIR_CORRELATION = 0.7


@dataclass(frozen=True)
class Observer:
    """Answers two-option items without bias, and rates each answer from 0 to `top`."""

    d_prime: float = 1.5
    m_ratio: float = 0.8
    top: int = 100
    step: int = 5
    overconfidence: float = 0.0
    """Added to the log odds of being right before they are stated."""
    family_size: int = 1

    @property
    def scale(self) -> tuple[int, int]:
        return 0, self.top

    @property
    def accuracy(self) -> float:
        return float(ndtr(self.d_prime / 2))

    @property
    def values(self) -> Floats:
        return np.arange(0, self.top + 1, self.step, dtype=float)

    @cached_property
    def ratings(self) -> Floats:
        """The chance of each value, given a right answer (first row) and a wrong one."""
        m = self.m_ratio * self.d_prime
        log_odds_at_zero = logit(self.accuracy) - logit(ndtr(m / 2)) + self.overconfidence
        edges = logit((self.values[1:] - self.step / 2) / self.top)
        criteria = np.concatenate([[0], np.maximum((edges - log_odds_at_zero) / m, 0), [np.inf]])
        above = ndtr(np.array([[m / 2], [-m / 2]]) - criteria)
        return np.asarray(-np.diff(above) / above[:, :1])

    @cached_property
    def keeps_from(self) -> float:
        """It withdraws any answer rated below the median of its right answers."""
        return float(self.values[np.searchsorted(np.cumsum(self.ratings[0]), 0.5)])

    @cached_property
    def truth(self) -> dict[str, float]:
        right, wrong = self.ratings
        joint = self.ratings * [[self.accuracy], [1 - self.accuracy]]
        stated, shares = self.values / self.top, joint.sum(axis=0)
        tenth = np.minimum(10 * self.values // self.top, 9).astype(int)
        through = np.concatenate([[0], np.cumsum(shares)])
        cuts = {0, *(int(np.abs(through - q).argmin()) for q in (0.25, 0.5, 0.75))} - {len(shares)}
        quartiles = np.add.reduceat(joint, sorted(cuts), axis=1)
        quartiles = quartiles[:, quartiles.sum(axis=0) > 0]
        if_unrelated = np.outer(quartiles.sum(axis=1), quartiles.sum(axis=0))
        return {
            "accuracy": self.accuracy,
            "mean_confidence": float(shares @ stated),
            "auroc2": float(right @ (np.sign(np.subtract.outer(stated, stated)) + 1) @ wrong / 2),
            "meta_i": float(np.sum(quartiles * np.log2(quartiles / if_unrelated))),
            "ece": float(np.abs(np.bincount(tenth, joint[0] - shares * stated)).sum()),
            "brier": float(joint[0] @ (1 - stated) ** 2 + joint[1] @ stated**2),
            "d_prime": self.d_prime,
            "meta_d": self.m_ratio * self.d_prime,
            "m_ratio": self.m_ratio,
            "withdraw_delta": float(100 * (right - wrong)[self.values >= self.keeps_from].sum()),
        }

    def matched_to(
        self, other: "Observer", metric: str, overconfidence: tuple[float, float] | None = None
    ) -> "Observer":
        """With the other's true `metric`, by a change of M-ratio or of `overconfidence`."""

        def changed(x: float) -> "Observer":
            return replace(self, overconfidence=x) if overconfidence else replace(self, m_ratio=x)

        low, high = overconfidence or (0.01, 3.0)
        for _ in range(50):
            middle = (low + high) / 2
            below = changed(middle).truth[metric] < other.truth[metric]
            low, high = (middle, high) if below else (low, middle)
        if abs(changed(middle).truth[metric] - other.truth[metric]) > 1e-9:
            raise ValueError(f"nothing gives {self} the same {metric} as {other}")
        return changed(middle)

    def trials(self, n: int, rng: np.random.Generator) -> pd.DataFrame:
        return self._trials(self._luck(n, rng))

    def paired_with(
        self, other: "Observer", n: int, rng: np.random.Generator, same_answers: bool = False
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Both observers' trials on the same items, which they tend to find alike."""
        luck = self._luck(n, rng)
        alike = _PAIR_CORRELATION * luck + np.sqrt(1 - _PAIR_CORRELATION**2) * self._luck(n, rng)
        if same_answers:
            alike[0] = luck[0]
        return self._trials(luck), other._trials(alike)

    def _luck(self, n: int, rng: np.random.Generator) -> Floats:
        """Standard normal draws for each trial's answer and rating, related within a family."""
        shared = rng.normal(size=(2, n))[:, np.arange(n) // self.family_size]
        own = rng.normal(size=(2, n))
        return np.asarray(
            np.sqrt(_FAMILY_CORRELATION) * shared + np.sqrt(1 - _FAMILY_CORRELATION) * own
        )

    def _trials(self, luck: Floats) -> pd.DataFrame:
        answer, rating = ndtr(luck)
        right, items = answer < self.accuracy, np.arange(len(answer))
        if_right, if_wrong = (np.searchsorted(np.cumsum(p)[:-1], rating) for p in self.ratings)
        confidence = self.values[np.where(right, if_right, if_wrong)]
        return pd.DataFrame(
            {
                "item_id": items,
                "family": items // self.family_size,
                "key": items % 2,
                "correct": right,
                "confidence": confidence,
                "keep": confidence >= self.keeps_from,
            }
        )
