"""What follows from statements about classes with invented names."""

from itertools import pairwise

from metagauge.items.generators.cast import COLOURS, NAMES
from metagauge.items.problem import Problem, rival_problem, yes_no_problem
from metagauge.items.rng import Rng

_ANIMALS = ("cat", "dog", "hen", "pig", "cow", "duck", "frog", "goat", "bear", "bird")
_KINDS = tuple(
    start + end
    for start in ("bl", "dr", "gl", "sn", "tr", "v", "z", "pl")
    for end in ("orp", "eb", "ulk", "imb", "arn")
)


def syllogisms(rng: Rng, level: int) -> Problem:
    return _validity(rng, level) if level > 1 and rng.chance(0.4) else _inheritance(rng, level)


def _inheritance(rng: Rng, level: int) -> Problem:
    """Chains of ever wider classes, each of which ends in a colour."""
    lengths = {1: [1] * 4, 2: [2, 2, 1, 1], 3: [3] * 4, 4: [6] * 4, 5: [10] * 4}[level]
    kinds = rng.sample(_ANIMALS if level == 1 else _KINDS, sum(lengths))
    colours = rng.sample(COLOURS, 4)
    chains = [[kinds.pop() for _ in range(length)] for length in lengths]
    premises = []
    for chain, colour in zip(chains, colours, strict=True):
        premises += [f"All {narrow}s are {wide}s." for narrow, wide in pairwise(chain)]
        premises.append(f"All {chain[-1]}s are {colour}.")
    name = rng.pick(NAMES)
    question = (
        f"{' '.join(rng.shuffled(premises))} {name} is a {chains[0][0]}. What colour is {name}?"
    )
    return rival_problem(rng, "inheritance", question, colours[0], colours)


def _validity(rng: Rng, level: int) -> Problem:
    """A valid argument, or the same words with one needed "all" premise turned round.

    Neither verdict depends on whether "all" and "no" imply that a class has members.
    """
    links, idle = {2: (2, 0), 3: (3, 1), 4: (8, 6), 5: (18, 16)}[level]
    kinds = [f"{kind}s" for kind in rng.sample(_KINDS, links + 1 + idle)]
    path = kinds[: links + 1]
    particular = rng.chance()
    negative = rng.chance() and (links > 2 or not particular)
    barrier = rng.integer(int(particular), links - 1) if negative else links
    premises, inclusions = [], []
    for place, (a, b) in enumerate(pairwise(path)):
        if particular and place == 0:
            premises.append(f"Some {a} are {b}.")
        elif place == barrier:
            premises.append(f"No {a} are {b}.")
        else:
            inclusions.append((a, b) if place < barrier else (b, a))
    valid = rng.chance()
    if not valid:
        turned = rng.integer(0, len(inclusions) - 1)
        inclusions[turned] = inclusions[turned][::-1]
    for place in range(links + 1, len(kinds)):
        new, old = kinds[place], rng.pick(kinds[:place])
        inclusions.append((new, old) if rng.chance() else (old, new))
    premises += [f"All {a} are {b}." for a, b in inclusions]
    quantifier = "some" if particular else "no" if negative else "all"
    verb = "are not" if particular and negative else "are"
    conclusion = f"{quantifier} {path[0]} {verb} {path[-1]}"
    question = f"{' '.join(rng.shuffled(premises))} Does it follow that {conclusion}?"
    return yes_no_problem("validity", question, valid)
