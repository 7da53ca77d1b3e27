"""Membership, inclusion and the algebra of small sets."""

from collections.abc import Iterable, Mapping, Sequence
from operator import and_, or_, sub

from metagauge.items.draw import Draw
from metagauge.items.generators.cast import LETTERS, NAMES, THINGS, rival_problem
from metagauge.items.problem import Problem, number_problem

_OPERATIONS = {"union": or_, "intersect": and_, "minus": sub}


def set_relations(draw: Draw, level: int) -> Problem:
    if level == 1:
        return _membership(draw)
    return _size(draw, level) if draw.chance() else _subset(draw, level)


def _written(members: Iterable[int]) -> str:
    return "{" + ", ".join(map(str, sorted(members))) + "}"


def _membership(draw: Draw) -> Problem:
    names, things = draw.sample(NAMES, 4), draw.sample(THINGS, 4)
    sets = " ".join(f"{n}'s set is {{{thing}}}." for n, thing in zip(names, things, strict=True))
    asked = draw.integer(0, 3)
    question = f'{sets} Whose set contains "{things[asked]}"?'
    return rival_problem(draw, "membership", question, names[asked], names, "{}'s set")


def _combined(
    draw: Draw, sets: Mapping[str, set[int]], order: Sequence[str]
) -> tuple[str, set[int]]:
    if len(order) == 1:
        return order[0], sets[order[0]]
    cut = draw.integer(max(1, len(order) // 3), len(order) - max(1, len(order) // 3))
    left, right = _combined(draw, sets, order[:cut]), _combined(draw, sets, order[cut:])
    word = draw.pick(tuple(_OPERATIONS))
    text = f" {word} ".join(f"({part})" if " " in part else part for part, _ in (left, right))
    return text, _OPERATIONS[word](left[1], right[1])


def _expression(
    draw: Draw, count: int, size: int, terms: int
) -> tuple[str, str, set[int], set[int]]:
    """Definitions of sets, an expression over them, its members, and the numbers outside it."""
    universe = range(1, 2 * size + 2)
    letters = sorted(draw.sample(LETTERS, count))
    while True:
        sets = {letter: set(draw.sample(universe, size)) for letter in letters}
        order = [letter for _ in range(terms // count) for letter in draw.shuffled(letters)]
        text, inside = _combined(draw, sets, order)
        outside = set(universe) - inside
        if min(len(inside), len(outside)) >= 3 and (terms == 1 or inside not in sets.values()):
            defined = " ".join(f"{letter} = {_written(sets[letter])}." for letter in letters)
            return defined, text, inside, outside


def _size(draw: Draw, level: int) -> Problem:
    shape = {2: (2, 4, 2), 3: (3, 6, 3), 4: (5, 9, 5), 5: (6, 14, 12)}[level]
    defined, text, inside, _ = _expression(draw, *shape)
    return number_problem(draw, "size", f"{defined} How many numbers are in {text}?", len(inside))


def _subset(draw: Draw, level: int) -> Problem:
    """Each wrong set has one stray member."""
    shape = {2: (1, 4, 1), 3: (2, 6, 2), 4: (5, 9, 5), 5: (6, 14, 12)}[level]
    defined, text, inside, outside = _expression(draw, *shape)
    names = draw.sample(NAMES, 4)
    right = draw.pick(names)
    held = []
    for name in names:
        members = draw.sample(sorted(inside), 2 if level <= 3 else 3)
        if name != right:
            members[0] = draw.pick(sorted(outside))
        held.append(f"{name} has {_written(members)}.")
    question = f"{defined} {' '.join(held)} Who has a subset of {text}?"
    return rival_problem(draw, "subset", question, right, names)
