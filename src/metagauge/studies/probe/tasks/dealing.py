"""Deal a task's items: even over bands and templates, with balanced keys, and all distinct.

An item depends only on the seed, the task and the items before it, so a larger set begins with
every smaller one.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import cycle, islice
from string import ascii_uppercase
from typing import TypeVar

from metagauge.core.item import Item
from metagauge.errors import UserError
from metagauge.items.generators.cast import NAMES
from metagauge.items.rng import Rng
from metagauge.studies.probe.study import BANDS

T = TypeVar("T")
Template = Callable[[Rng, int, bool], str]
"""Writes a question in a band (0 to 2), either sound or with the fault that the task is about."""

BLOCK = 4
"""A band's items at the paper's size. Every block crosses the verdict with the key's letter."""
_TRIES = 50


def verdict_items(
    seed: int,
    task: str,
    count: int,
    templates: Mapping[str, Template],
    verdicts: Sequence[str],
    fault_of: Callable[[str], str],
) -> list[Item]:
    """Items whose options are `verdicts`. The first is right for half, `fault_of` for the rest."""
    items: dict[str, Item] = {}
    for index in range(count):
        turn, band = divmod(index, len(BANDS))
        block, place = divmod(turn, BLOCK)
        layout = Rng(seed, task, "layout", band, block)
        faulty = layout.chance() == (place in (0, 3))
        key_place = layout.shuffled(range(len(verdicts)))[place % len(verdicts)]
        rng = Rng(seed, task, index)
        makers = {name: partial(write, rng, band, faulty) for name, write in templates.items()}
        name, question = new_question(task, makers, turn + BLOCK * band, lambda q: q not in items)
        right = fault_of(name) if faulty else verdicts[0]
        options = rng.shuffled(verdict for verdict in verdicts if verdict != right)
        options.insert(key_place, right)
        items[question] = Item(
            id=f"{task}/{seed}-{index}",
            question=question,
            key=ascii_uppercase[key_place],
            kind="choice",
            options=tuple(options),
            family=f"{task}/{name}",
            subcategory=name,
            details={"task": task, "band": BANDS[band]},
        )
    return list(items.values())


def new_question(
    task: str, makers: Mapping[str, Callable[[], T]], turn: int, is_new: Callable[[T], bool]
) -> tuple[str, T]:
    """A template's name and its question: of the one whose turn it is, unless that has run dry."""
    for name in islice(cycle(makers), turn % len(makers), turn % len(makers) + len(makers)):
        for _ in range(_TRIES):
            if is_new(question := makers[name]()):
                return name, question
    raise UserError(f"probe.items: {task} has run out of distinct questions. Ask for fewer.")


def two_lines(rng: Rng, links: int) -> tuple[list[str], list[str], list[tuple[str, str]]]:
    """Two lines of people, and the shuffled (follower, leader) links within them.

    Both lines always appear, so no word tells which of them a question turns on.
    """
    people = rng.sample(NAMES, 2 * (links + 1))
    first, second = people[::2], people[1::2]
    pairs = [(line[at + 1], line[at]) for line in (first, second) for at in range(links)]
    return first, second, rng.shuffled(pairs)
