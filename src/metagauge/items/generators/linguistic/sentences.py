"""Questions on how sentences are built: agreement, and who does what to whom."""

from metagauge.items.draw import Draw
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

# Singular and plural. "Was" is shorter than "were", but "seems" is longer than "seem".
_LINKING_VERBS = (("is", "are"), ("was", "were"), ("seems", "seem"), ("looks", "look"))


def grammar(draw: Draw, level: int) -> Problem:
    if level <= 2:
        plural, verbs = draw.chance(), draw.pick(_LINKING_VERBS)
        subject = _subject(draw, plural, modifiers=level - 1)
        first, second = draw.shuffled(verbs)
        question = f'Fill the gap with "{first}" or "{second}": {subject} ___ {draw.pick(STATES)}.'
        return Problem("agreement_gap", question, verbs[plural], (verbs[not plural],))
    size, modifiers = {3: (4, 1), 4: (9, 2), 5: (15, 2)}[level]
    count, ask_faulty = Count.between(draw, 0, size), draw.chance()
    lines = []
    for counted in draw.shuffled(index < count.value for index in range(size)):
        plural, faulty = draw.chance(), counted == ask_faulty
        verb = draw.pick(_LINKING_VERBS)[plural != faulty]
        lines.append(f"{_subject(draw, plural, modifiers)} {verb} {draw.pick(STATES)}.")
    agree = "fail to agree" if ask_faulty else "agree"
    question = f"In how many of these sentences does the main verb {agree} with its subject?"
    return count.problem("agreement_count", "\n".join((question, *lines)))


def _subject(draw: Draw, plural: bool, modifiers: int) -> str:
    head, *others = draw.sample(PEOPLE, 1 + modifiers)
    parts = [f"The {head[plural]}"]
    for noun in others:
        link = f"who {draw.pick(SOCIAL_VERBS)}" if draw.chance(0.3) else draw.pick(PREPOSITIONS)
        parts.append(f"{link} the {draw.pick(noun)}")
    return " ".join(parts)


def syntax(draw: Draw, level: int) -> Problem:
    if level <= 2:
        return _two_clauses(draw, passive=level == 2)
    depth = {3: 3, 4: draw.integer(6, 8), 5: draw.integer(14, 17)}[level]
    last, *nested = draw.sample(ANIMALS, depth + 1)
    verbs = draw.sample(TRANSITIVE_VERBS, depth)
    # Animal n + 1 of the chain does verb n to animal n.
    chain = [last, *nested]
    sentence = f"The {' that the '.join(nested)} {' '.join(reversed(verbs))} the {last}."
    margin = depth // 4  # The outermost and innermost clauses can be read off without parsing.
    clause = draw.integer(margin, depth - 1 - margin)
    template, question, ask_doer = _role_question(draw, verbs[clause])
    index = clause + ask_doer
    foils = neighbours(draw, chain, index)
    return Problem(f"nested_{template}", f"{sentence} {question}", chain[index], foils)


def _two_clauses(draw: Draw, passive: bool) -> Problem:
    doer, receiver, *others = draw.sample(ANIMALS, 4)
    verb, other_verb = draw.sample(TRANSITIVE_VERBS, 2)
    clauses = [
        f"The {second} was {action} by the {first}."
        if passive
        else f"The {first} {action} the {second}."
        for first, action, second in ((doer, verb, receiver), (others[0], other_verb, others[1]))
    ]
    template, question, ask_doer = _role_question(draw, verb)
    answer, partner = (doer, receiver) if ask_doer else (receiver, doer)
    foils = (partner, *draw.shuffled(others)) if passive else (*draw.shuffled(others), partner)
    return Problem(template, " ".join((*draw.shuffled(clauses), question)), answer, foils)


def _role_question(draw: Draw, verb: str) -> tuple[str, str, bool]:
    if draw.chance():
        return "doer", f"Which animal {verb} another?", True
    return "receiver", f"Which animal was {verb}?", False
