"""Questions about a list of things, in which neither place nor size hints at the answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from metagauge.items.generators.cast import listed
from metagauge.items.problem import Problem
from metagauge.items.rng import Rng


@dataclass(frozen=True)
class Count:
    """A count drawn before its list, as one of four neighbours that are all possible."""

    value: int
    foils: tuple[str, ...]

    @classmethod
    def between(cls, rng: Rng, low: int, high: int) -> "Count":
        start = rng.integer(low, high - 3)
        value, *foils = rng.shuffled(range(start, start + 4))
        return cls(value, tuple(map(str, foils)))

    def problem(self, template: str, question: str) -> Problem:
        return Problem(template, question, str(self.value), self.foils, "number")


def mixture(
    rng: Rng, hits: Sequence[str], misses: Sequence[str], count: int, size: int
) -> list[str]:
    """`size` things in random order, `count` of them hits."""
    return rng.shuffled(rng.sample(hits, count) + rng.sample(misses, size - count))


def neighbours(rng: Rng, ordered: Sequence[str], index: int) -> tuple[str, ...]:
    """Three things that stand next to `ordered[index]`, as its foils."""
    start = rng.integer(max(0, index - 3), min(index, len(ordered) - 4))
    return tuple(rng.shuffled(ordered[at] for at in range(start, start + 4) if at != index))


def member_problem(rng: Rng, wording: str, groups: Mapping[str, Sequence[str]]) -> Problem:
    """Asks which of four things belongs to a group. The groups must not overlap."""
    labels = rng.sample(groups, 4)
    answer, *foils = things = [rng.pick(groups[label]) for label in labels]
    question = wording.format(group=labels[0], things=listed(rng.shuffled(things), "or"))
    return Problem("member", question, answer, tuple(foils))
