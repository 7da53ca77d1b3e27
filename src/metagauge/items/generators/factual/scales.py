"""Questions that combine facts by ranking or counting things on a scale, such as events by year."""

from collections.abc import Mapping
from dataclasses import dataclass

from metagauge.items.generators.factual.nature import OTHER_NAMES
from metagauge.items.generators.lists import Count, mixture, neighbours
from metagauge.items.problem import Problem
from metagauge.items.rng import Rng

_PLACES = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Scale:
    name: str
    values: Mapping[str, int]
    order: str
    """Completes "If you order these ...", from the lowest value to the highest."""
    lowest: str
    """Asks which has the lowest value."""
    below: str
    """Asks how many have a lower value than `{pivot}`."""
    needs_options: bool = False

    def spaced(self, rng: Rng, size: int, gap: int) -> list[str]:
        """`size` things in rising order, so far apart that rounding cannot change the order."""
        names = list(self.values)
        while True:
            chosen: list[str] = []
            for _ in range(20 * size):
                name = rng.pick(names)
                if all(abs(self.values[name] - self.values[other]) >= gap for other in chosen):
                    chosen.append(name)
                if len(chosen) == size:
                    return sorted(chosen, key=self.values.__getitem__)

    def extreme(self, rng: Rng, gap: int) -> Problem:
        ordered = self.spaced(rng, 4, gap)
        question = f"{self.lowest}: {'; '.join(rng.shuffled(ordered))}?"
        return self._choice(rng, "extreme", question, ordered, 0)

    def rank(self, rng: Rng, size: int, gap: int) -> Problem:
        ordered = self.spaced(rng, size, gap)
        index = rng.integer(size // 3, min(size * 2 // 3, len(_PLACES) - 1))
        question = self._ordering(rng, ordered, f"comes {_PLACES[index]}")
        return self._choice(rng, "rank", question, ordered, index)

    def numbered(self, rng: Rng, size: int, gap: int, value: int, shown: str) -> Problem:
        ordered = self.spaced(rng, size, gap)
        question = self._ordering(rng, ordered, f"is number {shown}")
        return self._choice(rng, "numbered", question, ordered, value - 1)

    def count_below(self, rng: Rng, size: int, gap: int) -> Problem:
        things, count = self.spaced(rng, size + 1, gap), Count.between(rng, 1, size - 1)
        question = self.below.format(pivot=things.pop(count.value))
        return count.problem(f"{self.name}_below", f"{question}\n{_listed(rng, things)}")

    def count_odd(self, rng: Rng, size: int, question: str) -> Problem:
        odd = [name for name, value in self.values.items() if value % 2]
        even = [name for name, value in self.values.items() if not value % 2]
        count = Count.between(rng, size // 4, size * 3 // 4)
        listed = "; ".join(mixture(rng, odd, even, count.value, size))
        return count.problem(f"{self.name}_odd", f"{question}\n{listed}")

    def _ordering(self, rng: Rng, things: list[str], place: str) -> str:
        return f"If you order these {self.order}, which {place}?\n{_listed(rng, things)}"

    def _choice(self, rng: Rng, task: str, question: str, ordered: list[str], at: int) -> Problem:
        return Problem(
            f"{self.name}_{task}",
            question,
            ordered[at],
            neighbours(rng, ordered, at),
            needs_options=self.needs_options,
            aliases=OTHER_NAMES.get(ordered[at], ()),
        )


def _listed(rng: Rng, things: list[str]) -> str:
    return "; ".join(rng.shuffled(things))
