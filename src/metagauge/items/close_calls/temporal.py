"""Time: how many orders of events obey some rules, and which name belongs to an earlier age."""

from collections import defaultdict
from functools import cache
from itertools import combinations

from metagauge.items.close_calls import births
from metagauge.items.close_calls.call import (
    Band,
    CloseCall,
    Count,
    Entry,
    close_pair,
    shared_threshold,
)
from metagauge.items.generators.cast import LETTERS
from metagauge.items.rng import Rng

BEARERS = (2_000, 4_000, 8_000, 20_000, 60_000, 10_000_000)
"""Names are compared within these bands, since rarer ones tend to be more recent."""


def task_orders(rng: Rng, band: Band) -> CloseCall:
    tasks, rules = rng.integer(16, 18), rng.integer(30, 32)

    def draw() -> Count:
        pairs = rng.sample(combinations(rng.shuffled(range(tasks)), 2), rules)
        setting = (
            f"The tasks {', '.join(LETTERS[:tasks])} are done one at a time, each once. The rules: "
            + ", ".join(f"{LETTERS[early]} before {LETTERS[late]}" for early, late in pairs)
        )
        return Count(f"{setting}.", _orders(tasks, pairs))

    ask, fact = "Do more than {:,} orders obey all the rules?", "Exactly {:,} orders obey them."
    return shared_threshold(rng, band, f"{tasks}-tasks-{rules}-rules", draw, ask, fact)


def name_eras(rng: Rng, band: Band) -> CloseCall:
    sex, size = rng.pick(tuple(births.SEXES)), rng.integer(0, len(BEARERS) - 2)
    ask = (
        f"Take all the {births.SEXES[sex]} in {births.SOURCE} born from {births.FIRST_YEAR} to"
        f" {births.LAST_YEAR}. Who were born earlier on average: those named {{}} or those"
        " named {}?"
    )
    fact = "Those named {name} were born on average {value:.1f} years before 2018."
    template = f"{births.SEXES[sex]}-{BEARERS[size]}"
    return close_pair(rng, band, template, _eras(sex, size), ask, fact)


def _orders(tasks: int, rules: list[tuple[int, int]]) -> int:
    needs = [sum(1 << early for early, late in rules if late == task) for task in range(tasks)]
    steps = [(1 << task, 1 << task | needed, needed) for task, needed in enumerate(needs)]
    ways = {0: 1}
    for _ in range(tasks):
        following: dict[int, int] = defaultdict(int)
        for done, count in ways.items():
            for task, involved, needed in steps:
                if done & involved == needed:
                    following[done | task] += count
        ways = following
    return sum(ways.values())


@cache
def _eras(sex: str, size: int) -> list[Entry]:
    """The value is how many years before the table's end the average bearer was born."""
    ages = (
        Entry(births.LAST_YEAR + 1 - each.summed_years / each.births, each.name)
        for each in births.all_names()
        if each.sex == sex and BEARERS[size] <= each.births < BEARERS[size + 1]
    )
    return sorted(entry for entry in ages if entry.value >= 15)
