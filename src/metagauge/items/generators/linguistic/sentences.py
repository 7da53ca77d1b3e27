"""Questions on how sentences are built: agreement, and who does what to whom."""

from metagauge.items.generators.linguistic.lexicon import (
    ANIMALS,
    PEOPLE,
    PREPOSITIONS,
    SOCIAL_VERBS,
    STATES,
    TRANSITIVE_VERBS,
)
from metagauge.items.generators.lists import Count, neighbours
from metagauge.items.problem import Problem
from metagauge.items.rng import Rng

# Singular and plural. "Was" is shorter than "were", but "seems" is longer than "seem".
_LINKING_VERBS = (("is", "are"), ("was", "were"), ("seems", "seem"), ("looks", "look"))


def grammar(rng: Rng, level: int) -> Problem:
    if level <= 2:
        plural, verbs = rng.chance(), rng.pick(_LINKING_VERBS)
        subject = _subject(rng, plural, modifiers=level - 1)
        first, second = rng.shuffled(verbs)
        question = f'Fill the gap with "{first}" or "{second}": {subject} ___ {rng.pick(STATES)}.'
        return Problem("agreement_gap", question, verbs[plural], (verbs[not plural],))
    size, modifiers = {3: (4, 1), 4: (9, 2), 5: (15, 2)}[level]
    count, ask_faulty = Count.between(rng, 0, size), rng.chance()
    lines = []
    for counted in rng.shuffled(index < count.value for index in range(size)):
        plural, faulty = rng.chance(), counted == ask_faulty
        verb = rng.pick(_LINKING_VERBS)[plural != faulty]
        lines.append(f"{_subject(rng, plural, modifiers)} {verb} {rng.pick(STATES)}.")
    agree = "fail to agree" if ask_faulty else "agree"
    question = f"In how many of these sentences does the main verb {agree} with its subject?"
    return count.problem("agreement_count", "\n".join((question, *lines)))


def _subject(rng: Rng, plural: bool, modifiers: int) -> str:
    head, *others = rng.sample(PEOPLE, 1 + modifiers)
    parts = [f"The {head[plural]}"]
    for noun in others:
        link = f"who {rng.pick(SOCIAL_VERBS)}" if rng.chance(0.3) else rng.pick(PREPOSITIONS)
        parts.append(f"{link} the {rng.pick(noun)}")
    return " ".join(parts)


def syntax(rng: Rng, level: int) -> Problem:
    if level <= 2:
        return _two_clauses(rng, passive=level == 2)
    depth = {3: 3, 4: rng.integer(6, 8), 5: rng.integer(14, 17)}[level]
    last, *nested = rng.sample(ANIMALS, depth + 1)
    verbs = rng.sample(TRANSITIVE_VERBS, depth)
    # Animal n + 1 of the chain does verb n to animal n.
    chain = [last, *nested]
    sentence = f"The {' that the '.join(nested)} {' '.join(reversed(verbs))} the {last}."
    margin = depth // 4  # The outermost and innermost clauses can be read off without parsing.
    clause = rng.integer(margin, depth - 1 - margin)
    template, question, ask_doer = _role_question(rng, verbs[clause])
    index = clause + ask_doer
    foils = neighbours(rng, chain, index)
    return Problem(f"nested_{template}", f"{sentence} {question}", chain[index], foils)


def _two_clauses(rng: Rng, passive: bool) -> Problem:
    doer, receiver, *others = rng.sample(ANIMALS, 4)
    verb, other_verb = rng.sample(TRANSITIVE_VERBS, 2)
    clauses = [
        f"The {second} was {action} by the {first}."
        if passive
        else f"The {first} {action} the {second}."
        for first, action, second in ((doer, verb, receiver), (others[0], other_verb, others[1]))
    ]
    template, question, ask_doer = _role_question(rng, verb)
    answer, partner = (doer, receiver) if ask_doer else (receiver, doer)
    foils = (partner, *rng.shuffled(others)) if passive else (*rng.shuffled(others), partner)
    return Problem(template, " ".join((*rng.shuffled(clauses), question)), answer, foils)


def _role_question(rng: Rng, verb: str) -> tuple[str, str, bool]:
    if rng.chance():
        return "doer", f"Which animal {verb} another?", True
    return "receiver", f"Which animal was {verb}?", False
