"""Whether a reply to an invitation accepts it."""

from metagauge.items.generators.cast import NAMES
from metagauge.items.problem import Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

PLAIN = {
    True: ("Yes, please", "Sure", "Gladly", "Of course", "Yes"),
    False: ("No, thanks", "Sorry, no", "I can't", "Not today", "No"),
}
INDIRECT = {
    True: (
        "Save me a seat", "I wouldn't miss it", "Try stopping me", "Count me in", "See you there",
        "You needn't ask twice", "I can't wait",
    ),
    False: (
        "I'm away that day", "Maybe another time", "I wish I could", "Have fun without me",
        "I have other plans", "I'm working then", "Count me out",
    ),
}  # fmt: skip
_OCCASIONS = ("lunch", "dinner", "tea", "brunch", "supper")
# Whether the speaker comes, by how many of the people named do.
_CONDITIONS = {
    "If {} goes": (False, True),
    "If {} stays away": (True, False),
    "If {} and {} both go": (False, False, True),
    "If {} and {} both stay away": (True, False, False),
    "If exactly one of {} and {} goes": (False, True, False),
    "If at least one of {} and {} goes": (False, True, True),
}


def implicature(rng: Rng, level: int) -> Problem:
    return _odd_reply(rng, level) if level <= 2 else _headcount(rng, level)


def _odd_reply(rng: Rng, level: int) -> Problem:
    replies, accepts = (PLAIN, True) if level == 1 else (INDIRECT, rng.chance())
    names = rng.sample(NAMES, 4)
    words = [rng.pick(replies[accepts]), *rng.sample(replies[not accepts], 3)]
    said = rng.shuffled(f'{name}: "{reply}."' for name, reply in zip(names, words, strict=True))
    question = (
        f"Friends are invited to {rng.pick(_OCCASIONS)}. {' '.join(said)} "
        f"Who {'accepts' if accepts else 'declines'}?"
    )
    return rival_problem(rng, "odd_reply", question, names[0], names)


def _headcount(rng: Rng, level: int) -> Problem:
    count, outright = {3: (8, 6), 4: (12, 3), 5: (19, 2)}[level]
    names = rng.sample(NAMES, count)
    total = rng.integer(max(3, count // 3), min(count - 3, 2 * count // 3))
    coming = rng.sample(names, total)
    unused = {accepts: rng.shuffled(replies) for accepts, replies in INDIRECT.items()}
    said = []
    for place, name in enumerate(names):
        comes = name in coming
        if place < outright:
            reply = unused[comes].pop()
        else:
            named = rng.sample(names[max(0, place - 3) : place], 1 + rng.chance(level / 6 - 0.3))
            going = sum(other in coming for other in named)
            fitting = [
                words
                for words, outcomes in _CONDITIONS.items()
                if len(outcomes) == len(named) + 1 and outcomes[going] == comes
            ]
            reply = rng.pick(fitting).format(*named)
        said.append(f'{name}: "{reply}."')
    question = (
        f"Friends are asked if they will go to {rng.pick(_OCCASIONS)}. Anyone who names a "
        f"condition goes if it is met, and otherwise stays away. {' '.join(rng.shuffled(said))} "
        "How many of them go?"
    )
    return number_problem(rng, "headcount", question, total)
