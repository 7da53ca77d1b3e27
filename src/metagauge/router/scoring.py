"""From an answer's raw signal to a score from 0 to 1, and from that to a chance of being right.

Thresholds are certified on the score. So it must not depend on the trials that certify them,
while the recalibration, on which no decision rests, may.
"""

import math
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

TOLERANCE = 1e-7
"""Added to a confidence, so that 0.7 + 0.2, or 0.9 in single precision, reaches 0.9."""
STATED, ENTROPY, COMBINED = "stated", "entropy", "combined"
UNIT = (0.0, 1.0)


class Names(NamedTuple):
    column: str
    """In a study's trials."""
    words: str


SINGLE = {
    STATED: Names("confidence", "confidence"),
    "token": Names("answer_probability", "token probability"),
    "agreement": Names("agreement", "agreement"),
    ENTROPY: Names("entropy", "entropy"),
    "p_true": Names("p_true", "P(True)"),
}


@dataclass(frozen=True)
class Curve:
    """Straight between the points, and flat beyond them."""

    x: tuple[float, ...]
    y: tuple[float, ...]

    def __call__(self, at: float) -> float:
        right = bisect_right(self.x, at)
        if right in (0, len(self.x)):
            return self.y[max(right - 1, 0)]
        share = (at - self.x[right - 1]) / (self.x[right] - self.x[right - 1])
        return self.y[right - 1] + share * (self.y[right] - self.y[right - 1])


@dataclass(frozen=True)
class Sigmoid:
    intercept: float
    slope: float

    def __call__(self, at: float) -> float:
        return _logistic(self.intercept + self.slope * at)


@dataclass(frozen=True)
class Signal:
    name: str = STATED
    scale: tuple[float, float] = UNIT
    """Of the stated confidence, alone or as a part."""
    parts: Mapping[str, Curve] = field(default_factory=dict)
    """Of a combination: what each single signal's score adds to the log-odds."""
    intercept: float = 0.0

    @property
    def inputs(self) -> list[str]:
        return list(self.parts) if self.name == COMBINED else [self.name]

    @property
    def words(self) -> str:
        return "combined score" if self.name == COMBINED else SINGLE[self.name].words

    def score(self, raw: Mapping[str, float]) -> float:
        """Higher is surer. NaN if every input is. A missing part counts as a middling one."""
        known = {n: self.single(n, raw[n]) for n in self.inputs if not math.isnan(raw[n])}
        if self.name != COMBINED or not known:
            return known.get(self.name, math.nan)
        return _logistic(self.intercept + sum(self.parts[n](x) for n, x in known.items()))

    def single(self, name: str, raw: float) -> float:
        low, high = self.scale if name == STATED else UNIT
        return math.exp(-raw) if name == ENTROPY else (raw - low) / (high - low)

    def raw(self, score: float) -> float:
        """A score in the signal's own unit."""
        if self.name == ENTROPY:
            return abs(math.log(score)) if score else math.inf
        low, high = self.scale if self.name == STATED else UNIT
        return low + score * (high - low)

    def allowed(self, name: str) -> tuple[float, float, str]:
        """The least and the most that a single signal can be, and the same in words."""
        if name == ENTROPY:
            return -TOLERANCE, 100, "a number of nats from 0 to 100"
        low, high = self.scale if name == STATED else UNIT
        return low, high + TOLERANCE * (high - low), f"a number from {low:g} to {high:g}"


def _logistic(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2
