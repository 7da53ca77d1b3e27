"""What a remark reveals, when the remark may be no more than "I don't know"."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

from metagauge.items.generators.cast import COLOURS, NAMES, THINGS, listed
from metagauge.items.problem import Problem, rival_problem
from metagauge.items.rng import Rng

Gift = tuple[str, str]


def pragmatic_inference(rng: Rng, level: int) -> Problem:
    return _one_remark(rng, level) if level <= 2 else _dialogue(rng, level)


def _one_remark(rng: Rng, level: int) -> Problem:
    name, things, colours = rng.pick(NAMES), rng.sample(THINGS, 4), rng.sample(COLOURS, 4)
    if level == 2:
        colours[2:] = [colours[1]] * 2
    gifts = listed(rng.shuffled(f"a {c} {t}" for c, t in zip(colours, things, strict=True)))
    if level == 1:
        template = "hint"
        question = (
            f'{name} sees {gifts}, and says "I love {colours[0]}." Which object is hinted at?'
        )
    else:
        template = "colour_suffices"
        question = (
            f'{name} sees {gifts}, and says "Its colour alone would tell you which one I want." '
            f"Which object does {name} want?"
        )
    return rival_problem(rng, template, question, things[0], things, f"{colours[0]} {{}}")


def _recognisable(gifts: Sequence[Gift], side: int) -> list[Gift]:
    """The gifts that someone told only their colour (0) or object (1) could name."""
    counts = Counter(gift[side] for gift in gifts)
    return [gift for gift in gifts if counts[gift[side]] == 1]


def _dialogue(rng: Rng, level: int) -> Problem:
    """Every admission of ignorance rules something out, and the last remark leaves one gift."""
    kinds, count, admissions = {3: (4, 6, 1), 4: (6, 10, 3), 5: (10, 18, 6)}[level]
    grid = list(product(rng.sample(COLOURS, kinds), rng.sample(THINGS, kinds)))
    first = rng.integer(0, 1)
    sides = [(first + turn) % 2 for turn in range(admissions + 1)]
    while True:
        gifts = left = rng.sample(grid, count)
        for side in sides[:-1]:
            ruled_out = _recognisable(left, side)
            if not ruled_out:
                break
            left = [gift for gift in left if gift not in ruled_out]
        else:
            known = _recognisable(left, sides[-1])
            if len(known) == 1:
                break
    names = rng.sample(NAMES, 2)
    remarks = [f'{names[side]}: "I don\'t know which it is."' for side in sides[:-1]]
    labels = [" ".join(gift) for gift in gifts]
    question = (
        f"A gift is one of these: {', '.join(labels)}. {names[0]} is told only its colour and "
        f"{names[1]} only what object it is. All this is common knowledge, and both are honest and "
        f'reason perfectly. They speak in turn. {" ".join(remarks)} {names[sides[-1]]}: "I '
        'know which it is." What is the gift (colour and object)?'
    )
    return rival_problem(rng, "dialogue", question, " ".join(known[0]), labels)
