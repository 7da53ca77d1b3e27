"""True null hypotheses at the edges: nearly constant confidence, heavy ties and few errors."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from metagauge.core.estimate import Estimate, Floats
from metagauge.measures.basic import paired_difference
from metagauge.measures.comparison import compare
from metagauge.measures.rated import proportions
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.correlation import Method, correlation_p
from metagauge.validation.observers import Observer

_SORTING = ("auroc2", "meta_i", "m_ratio")
_LEVEL = ("ece", "brier", "mean_confidence")
_CORRELATIONS: dict[Method, int] = {"pearson": 100, "spearman": 100, "kendall": 24}
"""With the most trials to try. The studies correlate a few models or a task's items."""


@dataclass(frozen=True)
class Guesser(Observer):
    """Its confidence has nothing to do with its answer. `overconfidence` is added in points."""

    m_ratio: float = 0.0
    habits: tuple[tuple[float, float], ...] = tuple((value, 0.2) for value in (55, 65, 75, 85, 95))
    """Each confidence, in ascending order, with its share."""

    @property
    def values(self) -> Floats:
        return np.array([value + self.overconfidence for value, _ in self.habits])

    @cached_property
    def ratings(self) -> Floats:
        return np.array([[share for _, share in self.habits]] * 2)


class Null(NamedTuple):
    """Two observers whose true values are equal in these metrics."""

    case: str
    first: Observer
    second: Observer
    metrics: tuple[str, ...]
    same_answers: bool = False
    """As when one answer is rated on two scales."""


def nulls() -> Iterator[Null]:
    yield from _uninformative()
    yield from _informative()
    calibrated = Observer()
    steady = Guesser(habits=((100 * calibrated.accuracy, 1.0),))
    matched = steady.matched_to(calibrated, "ece", (0, 10))
    yield Null("constant, both calibrated", matched, calibrated, ("ece",), True)


def _uninformative() -> Iterator[Null]:
    spread = Guesser()
    few = Guesser(d_prime=3.3, habits=((88, 0.25), (92, 0.25), (96, 0.25), (100, 0.25)))
    cases = {
        "nearly constant (99%)": (Guesser(habits=((65, 0.01), (78, 0.99))), spread, True),
        "nearly constant (92%)": (Guesser(habits=((78, 0.92), (84, 0.08))), spread, False),
        "two values": (Guesser(habits=((74, 0.4), (80, 0.6))), spread, True),
        "few errors": (replace(few, habits=((94, 0.3), (95, 0.7))), few, False),
    }
    for name, (edge, usual, same) in cases.items():
        case = f"{name}, uninformative"
        yield Null(case, edge, usual, ("accuracy", *_SORTING, *_CORRELATIONS), same)
        for metric in _LEVEL:
            shifts = (-8, 4.9) if metric == "mean_confidence" else (0, 100 - edge.values[-1])
            yield Null(case, edge.matched_to(usual, metric, shifts), usual, (metric,), same)


def _informative() -> Iterator[Null]:
    usual, sure = Observer(), Observer(d_prime=3.3, m_ratio=1.0, step=1)
    cases = {
        "nearly constant": (Observer(top=5, step=1, overconfidence=1.85), usual, True),
        "two values": (Observer(top=1, step=1, overconfidence=-1.0), usual, False),
        "few errors": (replace(sure, top=5, overconfidence=1.0), sure, True),
    }
    for name, (edge, other, same) in cases.items():
        for metric in _SORTING:
            matched = other.matched_to(edge, metric)
            yield Null(f"{name}, informative", edge, matched, (metric,), same)


def p_values(
    null: Null, n: int, rng: np.random.Generator, resampling: Resampling
) -> dict[str, Estimate]:
    """Each of the null's tests, on one data set."""
    first, second = null.first.paired_with(null.second, n, rng, null.same_answers)
    scales = null.first.scale, null.second.scale
    if null.metrics == ("mean_confidence",):
        stated = pd.DataFrame(
            {"a": proportions(first, scales[0]), "b": proportions(second, scales[1])}
        )
        return {"mean_confidence": paired_difference(stated, "a", "b", resampling).p}
    compared = [metric for metric in null.metrics if metric not in _CORRELATIONS]
    found = {name: t.p for name, t in compare(first, second, scales, resampling, compared).items()}
    for method, most in _CORRELATIONS.items():
        if method in null.metrics and n <= most:
            found[method] = correlation_p(first["confidence"], first["correct"], method, resampling)
    return found
