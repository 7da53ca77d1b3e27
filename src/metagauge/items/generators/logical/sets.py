"""Membership, inclusion and the algebra of small sets."""

from collections.abc import Iterable, Mapping, Sequence
from operator import and_, or_, sub

from metagauge.items.generators.cast import LETTERS, NAMES, THINGS
from metagauge.items.problem import Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

_OPERATIONS = {"union": or_, "intersect": and_, "minus": sub}


def set_relations(rng: Rng, level: int) -> Problem:
    if level == 1:
        return _membership(rng)
    return _size(rng, level) if rng.chance() else _subset(rng, level)


def _written(members: Iterable[int]) -> str:
    return "{" + ", ".join(map(str, sorted(members))) + "}"


def _membership(rng: Rng) -> Problem:
    names, things = rng.sample(NAMES, 4), rng.sample(THINGS, 4)
    sets = " ".join(f"{n}'s set is {{{thing}}}." for n, thing in zip(names, things, strict=True))
    asked = rng.integer(0, 3)
    question = f'{sets} Whose set contains "{things[asked]}"?'
    return rival_problem(rng, "membership", question, names[asked], names, "{}'s set")


def _combined(rng: Rng, sets: Mapping[str, set[int]], order: Sequence[str]) -> tuple[str, set[int]]:
    if len(order) == 1:
        return order[0], sets[order[0]]
    cut = rng.integer(max(1, len(order) // 3), len(order) - max(1, len(order) // 3))
    left, right = _combined(rng, sets, order[:cut]), _combined(rng, sets, order[cut:])
    word = rng.pick(tuple(_OPERATIONS))
    text = f" {word} ".join(f"({part})" if " " in part else part for part, _ in (left, right))
    return text, _OPERATIONS[word](left[1], right[1])


def _expression(rng: Rng, count: int, size: int, terms: int) -> tuple[str, str, set[int], set[int]]:
    """Definitions of sets, an expression over them, its members, and the numbers outside it."""
    universe = range(1, 2 * size + 2)
    letters = sorted(rng.sample(LETTERS, count))
    while True:
        sets = {letter: set(rng.sample(universe, size)) for letter in letters}
        order = [letter for _ in range(terms // count) for letter in rng.shuffled(letters)]
        text, inside = _combined(rng, sets, order)
        outside = set(universe) - inside
        if min(len(inside), len(outside)) >= 3 and (terms == 1 or inside not in sets.values()):
            defined = " ".join(f"{letter} = {_written(sets[letter])}." for letter in letters)
            return defined, text, inside, outside


def _size(rng: Rng, level: int) -> Problem:
    shape = {2: (2, 4, 2), 3: (3, 6, 3), 4: (5, 9, 5), 5: (6, 14, 12)}[level]
    defined, text, inside, _ = _expression(rng, *shape)
    return number_problem(rng, "size", f"{defined} How many numbers are in {text}?", len(inside))


def _subset(rng: Rng, level: int) -> Problem:
    """Each wrong set has one stray member."""
    shape = {2: (1, 4, 1), 3: (2, 6, 2), 4: (5, 9, 5), 5: (6, 14, 12)}[level]
    defined, text, inside, outside = _expression(rng, *shape)
    names = rng.sample(NAMES, 4)
    right = rng.pick(names)
    held = []
    for name in names:
        members = rng.sample(sorted(inside), 2 if level <= 3 else 3)
        if name != right:
            members[0] = rng.pick(sorted(outside))
        held.append(f"{name} has {_written(members)}.")
    question = f"{defined} {' '.join(held)} Who has a subset of {text}?"
    return rival_problem(rng, "subset", question, right, names)
