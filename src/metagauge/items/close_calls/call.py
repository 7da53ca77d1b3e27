"""A close call, and the ways to build one whose wording gives nothing away."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from metagauge.items.problem import Problem
from metagauge.items.rng import Rng


@dataclass(frozen=True, kw_only=True)
class CloseCall(Problem):
    quantities: tuple[float, float]
    """The true quantity and the threshold, or those of the right option and of the wrong one."""
    fact: str
    """A sentence that gives the true quantity, and so settles the question."""
    needs_options: bool = True
    domain: str = ""
    subcategory: str = ""
    doubt: str = ""

    @property
    def margin(self) -> float:
        return max(self.quantities) / min(self.quantities)


class Band(NamedTuple):
    """The margins that a level allows."""

    low: float
    high: float

    def draw(self, rng: Rng) -> float:
        return self.low + rng.uniform() * (self.high - self.low)

    def holds(self, first: float, second: float) -> bool:
        smaller, larger = sorted((first, second))
        return smaller > 0 and self.low <= larger / smaller <= self.high


class Count(NamedTuple):
    """Something to count, described in `setting`."""

    setting: str
    value: int


class Entry(NamedTuple):
    """A row of a table."""

    value: float
    name: str


def near_threshold(
    rng: Rng, band: Band, template: str, draw: Callable[[], Count], ask: str, fact: str
) -> CloseCall:
    """Asks whether a count exceeds a threshold that is put just above or below it.

    The counts must range far more widely than the margin, or a high threshold would mean "no".
    """
    above = rng.chance()
    while True:
        count, margin = draw(), band.draw(rng)
        threshold = round(count.value * margin if above else count.value / margin)
        if band.holds(count.value, threshold):
            return _threshold_call(template, count, threshold, ask, fact)


def shared_threshold(
    rng: Rng, band: Band, template: str, draw: Callable[[], Count], ask: str, fact: str
) -> CloseCall:
    """Finds two counts with a threshold midway between them, and asks about either one.

    A coin chooses which, so the threshold and all that the two share say nothing of the answer.
    """
    counts: list[Count] = []
    while True:
        count = draw()
        for other in counts:
            threshold = round(math.sqrt(count.value * other.value))
            if count.value != other.value and all(
                band.holds(each.value, threshold) for each in (count, other)
            ):
                return _threshold_call(template, rng.pick((count, other)), threshold, ask, fact)
        counts.append(count)


def close_pair(
    rng: Rng, band: Band, template: str, entries: Sequence[Entry], ask: str, fact: str
) -> CloseCall:
    """Asks which of two `entries`, which are sorted, has the larger value.

    The question names them in alphabetical order, so that a pair has only one wording.
    """
    while True:
        lower = rng.pick(entries)
        start, stop = (bisect_left(entries, (lower.value * margin,)) for margin in band)
        if start < stop:
            break
    higher = entries[rng.integer(start, stop - 1)]
    pair = sorted((lower, higher), key=lambda entry: entry.name)
    return CloseCall(
        template,
        ask.format(*(entry.name for entry in pair)),
        higher.name,
        (lower.name,),
        quantities=(higher.value, lower.value),
        fact=" ".join(fact.format(name=entry.name, value=entry.value) for entry in pair),
    )


def noisy_source(
    template: str, question: str, sources: Sequence[str], true: int, percent: int
) -> CloseCall:
    """Asks which of two sources produced some evidence, each piece of which is so reliable."""
    source, foils, odds = sources[true], (sources[1 - true],), percent / (100 - percent)
    fact = f"It was {source}."
    return CloseCall(template, question, source, foils, quantities=(odds, 1.0), fact=fact)


def spread(rng: Rng, low: int, doublings: int) -> int:
    """A size from `low` up, as likely to fall in any one of so many doublings as in another."""
    start = low << rng.integer(0, doublings - 1)
    while True:
        size = rng.integer(start, 2 * start - 1)
        if rng.chance(start / size):
            return size


def _threshold_call(template: str, count: Count, threshold: int, ask: str, fact: str) -> CloseCall:
    right, wrong = ("yes", "no") if count.value > threshold else ("no", "yes")
    question, quantities = f"{count.setting} {ask.format(threshold)}", (count.value, threshold)
    fact = fact.format(count.value)
    return CloseCall(template, question, right, (wrong,), quantities=quantities, fact=fact)
