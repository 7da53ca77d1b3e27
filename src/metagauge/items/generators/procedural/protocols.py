"""Applying a written protocol to a case, or to a run of signals."""

from metagauge.items.generators.cast import COLOURS, NAMES
from metagauge.items.problem import Problem, rival_problem
from metagauge.items.rng import Rng

_POST = ("letters", "bills", "books", "photos", "forms", "maps", "tickets", "parcels")
_TRAITS = (
    ("heavy", "light"), ("large", "small"), ("wet", "dry"), ("sealed", "open"),
    ("early", "late"), ("foreign", "domestic"), ("insured", "uninsured"), ("hot", "cold"),
)  # fmt: skip


def protocol_compliance(rng: Rng, level: int) -> Problem:
    if level == 1:
        names, post, asked = rng.sample(NAMES, 4), rng.sample(_POST, 4), rng.integer(0, 3)
        rules = ", ".join(f"{kind} to {name}" for kind, name in zip(post, names, strict=True))
        question = f"Office rule: send {rules}. Who should get the {post[asked]}?"
        return rival_problem(rng, "post", question, names[asked], names)
    return _first_rule(rng, level) if level <= 4 and rng.chance() else _signals(rng, level)


def _first_rule(rng: Rng, level: int) -> Problem:
    """Each rule before the one that fits misses by a single trait."""
    known, needed, count = {2: (4, 1, 4), 3: (5, 2, 6), 4: (8, 4, 14)}[level]
    traits = [rng.shuffled(pair) for pair in rng.sample(_TRAITS, known)]
    names, fitting = rng.sample(NAMES, count), rng.integer(0, count - 1)
    conditions: list[str] = []
    while len(conditions) < count:
        place = len(conditions)
        chosen = sorted(rng.sample(range(known), needed))
        misses = place < fitting or (place > fitting and rng.chance())
        wrong = rng.pick(chosen) if misses else None
        condition = ", ".join(traits[trait][trait == wrong] for trait in chosen)
        if condition not in conditions:
            conditions.append(condition)
    rules = " ".join(
        f"If {condition}: {name}." for condition, name in zip(conditions, names, strict=True)
    )
    scope = "fits" if level == 2 else "fits in every detail"
    question = (
        f"Route parcels by the first rule that {scope}. {rules} A parcel is "
        f"{', '.join(rng.shuffled(pair[0] for pair in traits))}. Who gets it?"
    )
    return rival_problem(rng, "first_rule", question, names[fitting], names)


def _signals(rng: Rng, level: int) -> Problem:
    """Each signal permutes the states, so none is named more often or forgets the past."""
    count, kinds, length = {2: (5, 1, 1), 3: (5, 2, 3), 4: (6, 3, 8), 5: (8, 4, 24)}[level]
    colours = rng.sample(COLOURS, count)
    signals = rng.sample(("beep", "click", "knock", "buzz", "tap"), kinds)
    while True:
        tables = {}
        for signal in signals:
            cycle = rng.shuffled(colours)
            tables[signal] = dict(rng.shuffled(zip(cycle, cycle[1:] + cycle[:1], strict=True)))
        heard = [rng.pick(signals) for _ in range(length)]
        state = colours[0]
        for signal in heard:
            state = tables[signal][state]
        if state != colours[0]:
            break
    rules = " ".join(
        f"A {signal} changes {', '.join(f'{old} to {new}' for old, new in table.items())}."
        for signal, table in tables.items()
    )
    run = f"one {heard[0]}" if length == 1 else f"this sequence: {', '.join(heard)}"
    question = f"An alert is {colours[0]}. {rules} What colour is the alert after {run}?"
    return rival_problem(rng, "signals", question, state, colours[1:])
