"""Telling what is meant from what is said."""

from metagauge.items.generators.cast import NAMES
from metagauge.items.problem import Problem, rival_problem, yes_no_problem
from metagauge.items.rng import Rng

GOOD_NEWS = (
    "wins a prize", "gets a pay rise", "passes an exam", "wins a race", "gets a lovely gift",
    "wins a holiday", "lands a dream job", "gets top marks",
)  # fmt: skip
BAD_NEWS = (
    "loses a wallet", "misses the bus", "fails an exam", "breaks a leg", "gets a flat tyre",
    "gets robbed", "gets a parking fine", "burns the dinner",
)  # fmt: skip
_CHEERS = ("Great!", "Wonderful!", "Fantastic!", "Lucky me!")
_DISHES = ("soup", "cake", "stew", "salad", "curry")


def sarcasm(rng: Rng, level: int) -> Problem:
    return _cheers(rng, level) if level <= 2 else _dinner(rng, level)


def _cheers(rng: Rng, level: int) -> Problem:
    odd, usual = (GOOD_NEWS, BAD_NEWS) if level == 1 else (BAD_NEWS, GOOD_NEWS)
    names, events = rng.sample(NAMES, 4), [rng.pick(odd), *rng.sample(usual, 3)]
    story = rng.shuffled(f"{name} {event}." for name, event in zip(names, events, strict=True))
    ask = "Who is really happy?" if level == 1 else "Who is being sarcastic?"
    question = f'{" ".join(story)} Each says "{rng.pick(_CHEERS)}" {ask}'
    return rival_problem(rng, "cheers", question, names[0], names)


def _dinner(rng: Rng, level: int) -> Problem:
    """One guest's tone shows from a remark, and the others' from what they call each other."""
    names = rng.sample(NAMES, {3: 4, 4: 11, 5: 28}[level])
    sarcastic = {name: rng.chance() for name in names}
    event = rng.pick(BAD_NEWS if sarcastic[names[0]] else GOOD_NEWS)
    remarks = []
    for place in range(1, len(names)):
        earlier = rng.pick(names[max(0, place - 2) : place])
        speaker, subject = rng.shuffled((names[place], earlier))
        label = "sincere" if sarcastic[speaker] == sarcastic[subject] else "sarcastic"
        remarks.append(f"{speaker} calls {subject} {label}.")
    story = (
        "Each guest is always sincere or always sarcastic (saying the opposite of what they mean), "
        f'and all know who is which. {names[0]} {event} and says "{rng.pick(_CHEERS)}" '
        f"{' '.join(rng.shuffled(remarks))}"
    )
    if rng.chance(0.3):
        label = rng.pick(("sincere", "sarcastic"))
        answer = sarcastic[names[-1]] == (label == "sarcastic")
        return yes_no_problem("tone", f"{story} Is {names[-1]} {label}?", answer)
    tasters, dish = rng.shuffled(names[-4:]), rng.pick(_DISHES)
    fan = rng.pick(tasters)
    verdicts = " ".join(
        f'{name}: "{"Awful" if (name == fan) == sarcastic[name] else "Delicious"} {dish}."'
        for name in tasters
    )
    question = f"{story} {verdicts} Who really means to praise the {dish}?"
    return rival_problem(rng, "verdicts", question, fan, tasters)
