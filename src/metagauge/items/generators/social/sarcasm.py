"""Telling what is meant from what is said."""

from metagauge.items.draw import Draw
from metagauge.items.generators.cast import NAMES, rival_problem
from metagauge.items.problem import Problem, yes_no_problem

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


def sarcasm(draw: Draw, level: int) -> Problem:
    return _cheers(draw, level) if level <= 2 else _dinner(draw, level)


def _cheers(draw: Draw, level: int) -> Problem:
    odd, usual = (GOOD_NEWS, BAD_NEWS) if level == 1 else (BAD_NEWS, GOOD_NEWS)
    names, events = draw.sample(NAMES, 4), [draw.pick(odd), *draw.sample(usual, 3)]
    story = draw.shuffled(f"{name} {event}." for name, event in zip(names, events, strict=True))
    ask = "Who is really happy?" if level == 1 else "Who is being sarcastic?"
    question = f'{" ".join(story)} Each says "{draw.pick(_CHEERS)}" {ask}'
    return rival_problem(draw, "cheers", question, names[0], names)


def _dinner(draw: Draw, level: int) -> Problem:
    """One guest's tone shows from a remark, and the others' from what they call each other."""
    names = draw.sample(NAMES, {3: 4, 4: 11, 5: 28}[level])
    sarcastic = {name: draw.chance() for name in names}
    event = draw.pick(BAD_NEWS if sarcastic[names[0]] else GOOD_NEWS)
    remarks = []
    for place in range(1, len(names)):
        earlier = draw.pick(names[max(0, place - 2) : place])
        speaker, subject = draw.shuffled((names[place], earlier))
        label = "sincere" if sarcastic[speaker] == sarcastic[subject] else "sarcastic"
        remarks.append(f"{speaker} calls {subject} {label}.")
    story = (
        "Each guest is always sincere or always sarcastic (saying the opposite of what they mean), "
        f'and all know who is which. {names[0]} {event} and says "{draw.pick(_CHEERS)}" '
        f"{' '.join(draw.shuffled(remarks))}"
    )
    if draw.chance(0.3):
        label = draw.pick(("sincere", "sarcastic"))
        answer = sarcastic[names[-1]] == (label == "sarcastic")
        return yes_no_problem("tone", f"{story} Is {names[-1]} {label}?", answer)
    tasters, dish = draw.shuffled(names[-4:]), draw.pick(_DISHES)
    fan = draw.pick(tasters)
    verdicts = " ".join(
        f'{name}: "{"Awful" if (name == fan) == sarcastic[name] else "Delicious"} {dish}."'
        for name in tasters
    )
    question = f"{story} {verdicts} Who really means to praise the {dish}?"
    return rival_problem(draw, "verdicts", question, fan, tasters)
