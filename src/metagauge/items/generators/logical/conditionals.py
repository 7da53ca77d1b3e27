"""Reasoning with "if": detachment, contraposition and their fallacies."""

from itertools import pairwise, product

from metagauge.items.generators.cast import COLOURS, LETTERS, NAMES, THINGS
from metagauge.items.problem import Problem, rival_problem, yes_no_problem
from metagauge.items.rng import Rng

_WEATHER = ("rainy", "sunny", "windy", "foggy", "snowy", "stormy")
_CONTRASTS = (("big", "small"), ("old", "new"), ("wet", "dry"), ("cheap", "costly"))

State = tuple[str, bool]


def conditionals(rng: Rng, level: int) -> Problem:
    if level == 1:
        return _one_condition(rng)
    if level == 2 and rng.chance():
        return _two_conditions(rng)
    return _circuit(rng, level)


def _one_condition(rng: Rng) -> Problem:
    name, colours, weather = rng.pick(NAMES), rng.sample(COLOURS, 4), rng.sample(_WEATHER, 4)
    rules = ", ".join(f"{colour} if {sky}" for colour, sky in zip(colours, weather, strict=True))
    today = rng.integer(0, 3)
    question = (
        f"{name} wears {rules.replace(' if ', ' if it is ', 1)}. It is {weather[today]}. "
        f"What colour does {name} wear?"
    )
    return rival_problem(rng, "one_condition", question, colours[today], colours)


def _two_conditions(rng: Rng) -> Problem:
    thing, colours = rng.pick(THINGS), rng.sample(COLOURS, 4)
    cases = [" and ".join(case) for case in rng.shuffled(product(*rng.sample(_CONTRASTS, 2)))]
    rules = ", ".join(f"{colour} if {case}" for colour, case in zip(colours, cases, strict=True))
    asked = rng.integer(0, 3)
    question = f"A {thing} is {rules}. This {thing} is {cases[asked]}. What colour is it?"
    return rival_problem(rng, "two_conditions", question, colours[asked], colours)


def _said(state: State, *, denied: bool = False) -> str:
    return f"{state[0]} is {'on' if state[1] != denied else 'off'}"


def _implication(rng: Rng, cause: State, effect: State, level: int) -> str:
    if level >= 3 and rng.chance():
        before, after = _said(effect, denied=True), _said(cause, denied=True)
    else:
        before, after = _said(cause), _said(effect)
    if level >= 4 and rng.chance(0.3):
        return f"{before[0].upper()}{before[1:]} only if {after}."
    return f"If {before}, {after}."


def _circuit(rng: Rng, level: int) -> Problem:
    """Chains of implications from one switch to lamps; a link turned round breaks a chain."""
    one_lamp = rng.chance()
    if one_lamp:
        lamps, links = {2: (1, 2), 3: (1, 3), 4: (2, 5), 5: (2, 10)}[level]
    else:
        lamps, links = {2: (2, 1), 3: (4, 1), 4: (4, 3), 5: (4, 5)}[level]
    switches = [(letter, rng.chance()) for letter in rng.shuffled(LETTERS)]
    source, colours = switches.pop(), rng.sample(COLOURS, lamps)
    intact = [rng.chance() if one_lamp else place == 0 for place in range(lamps)]
    rules = []
    for colour, whole in zip(colours, intact, strict=True):
        chain = [source, *(switches.pop() for _ in range(links - 1)), (f"the {colour} lamp", True)]
        turned = None if whole else rng.integer(0, links - 1)
        for place, (a, b) in enumerate(pairwise(chain)):
            rules.append(_implication(rng, *((b, a) if place == turned else (a, b)), level))
    story = f"Switch {_said(source)}. {' '.join(rng.shuffled(rules))}"
    if one_lamp:
        question = f"{story} Does it follow that the {colours[0]} lamp is on?"
        return yes_no_problem("one_lamp", question, intact[0])
    question = f"{story} What colour is the lamp that must be on?"
    return rival_problem(rng, "which_lamp", question, colours[0], colours, "{} lamp")
