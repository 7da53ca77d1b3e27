"""Truth values of compound statements; also the domain's two halves of a chain."""

from collections.abc import Sequence
from itertools import product

from metagauge.items.generators.cast import COLOURS, LETTERS, NAMES, THINGS
from metagauge.items.generators.logical.formulas import (
    Formula,
    connectives,
    formula,
    legend,
    literals,
)
from metagauge.items.problem import (
    LINK_VALUES,
    Problem,
    number_problem,
    rival_problem,
    yes_no_problem,
)
from metagauge.items.rng import Rng

# Whether a remark about two islanders is true, by how many of them are knights.
_REMARKS = {
    "{} and {} are both knights": (False, False, True),
    "{} and {} are both knaves": (True, False, False),
    "{} and {} are the same kind": (True, False, True),
    "{} and {} are different kinds": (False, True, False),
    "At least one of {} and {} is a knight": (False, True, True),
    "At least one of {} and {} is a knave": (True, True, False),
}


def propositional_logic(rng: Rng, level: int) -> Problem:
    if level >= 3 and rng.chance(0.4):
        return _knights(rng, level)
    names = rng.sample(NAMES, 4)
    right = rng.pick(names)
    if level == 1:
        claims = rng.sample(COLOURS, 4)
        facts = f"The {rng.pick(THINGS)} is {claims[names.index(right)]}."
    else:
        facts, claims = _statements(rng, level, [name == right for name in names])
    said = " ".join(f'{name} says "{claim}".' for name, claim in zip(names, claims, strict=True))
    return rival_problem(rng, "claims", f"{facts} {said} Who is right?", right, names)


def _statements(rng: Rng, level: int, values: Sequence[bool]) -> tuple[str, list[str]]:
    """Facts, and distinct statements to which the facts give the wanted truth values."""
    letters = sorted(rng.sample(LETTERS, {2: 4, 3: 4, 4: 5, 5: 7}[level]))
    truths = rng.shuffled([True, False, *(rng.chance() for _ in letters[2:])])
    atoms = [Formula(letter, int(truth)) for letter, truth in zip(letters, truths, strict=True)]
    pairs = literals(atoms, 1)
    statements: list[str] = []
    for value in values:
        # Fixed before the value is sought, or else "or" would mark the true statement.
        joins = connectives(rng, {2: 0, 3: 2, 4: 5, 5: 11}[level], level)
        while True:
            made = formula(rng, pairs, joins)
            if made.rows == value and made.text not in statements:
                statements.append(made.text)
                break
    true, false = ([atom.text for atom in atoms if atom.rows == row] for row in (1, 0))
    return f"True: {', '.join(true)}. False: {', '.join(false)}.{legend(level)}", statements


def _knights(rng: Rng, level: int) -> Problem:
    count = {3: 3, 4: 5, 5: 9}[level]
    names = rng.sample(NAMES, count)
    knights = [rng.chance() for _ in names]
    while True:
        remarks = []
        for speaker in range(count):
            a, b = rng.sample([other for other in range(count) if other != speaker], 2)
            fitting = [
                words
                for words, truth in _REMARKS.items()
                if truth[knights[a] + knights[b]] == knights[speaker]
            ]
            remarks.append((speaker, rng.pick(fitting), a, b))
        worlds = list(product((False, True), repeat=count))
        for speaker, words, a, b in remarks:
            worlds = [w for w in worlds if _REMARKS[words][w[a] + w[b]] == w[speaker]]
        if len(worlds) == 1:
            break
    said = " ".join(
        f'{names[speaker]}: "{words.format(names[a], names[b])}."'
        for speaker, words, a, b in remarks
    )
    asked, kind = rng.integer(0, count - 1), rng.pick(("knight", "knave"))
    question = (
        "Each speaker is a knight, who always tells the truth, or a knave, who always lies. "
        f"{said} Is {names[asked]} a {kind}?"
    )
    return yes_no_problem("knights", question, knights[asked] == (kind == "knight"))


def lead(rng: Rng, level: int) -> Problem:
    codes = rng.sample(LINK_VALUES, 4)
    answer = rng.pick(codes)
    if level == 1:
        conditions = rng.sample(COLOURS, 4)
        facts = f"The flag is {conditions[codes.index(answer)]}."
        conditions[0] = f"the flag is {conditions[0]}"
    else:
        facts, conditions = _statements(rng, level, [code == answer for code in codes])
    cases = "; ".join(f"{code} if {case}" for code, case in zip(codes, conditions, strict=True))
    question = f"{facts} The code is {cases}. What is the code?"
    return rival_problem(rng, "code", question, answer, codes)


def follow(rng: Rng, level: int, value: int, shown: str) -> Problem:
    if level == 1:
        amounts, colours = rng.sample((1, 2, 3), 2), rng.sample(COLOURS, 2)
        holds = rng.shuffled((True, False))
        facts = f"The flag is {colours[holds.index(True)]}."
        conditions = [f"the flag is {colour}" for colour in colours]
    else:
        amounts = rng.sample(range(1, 7), 2 if level == 2 else 4)
        holds = rng.shuffled([True, False, *(rng.chance() for _ in amounts[2:])])
        facts, conditions = _statements(rng, level, holds)
    rules = " ".join(f"Add {n} if {case}." for n, case in zip(amounts, conditions, strict=True))
    question = f"{facts} Start with the number {shown}. {rules} What is the total?"
    total = value + sum(amount for amount, held in zip(amounts, holds, strict=True) if held)
    return number_problem(rng, "bonuses", question, total)
