"""Reasoning with "if": detachment, contraposition and their fallacies."""

from itertools import pairwise, product

from metagauge.items.draw import Draw
from metagauge.items.generators.cast import COLOURS, LETTERS, NAMES, THINGS, rival_problem
from metagauge.items.problem import Problem, yes_no_problem

_WEATHER = ("rainy", "sunny", "windy", "foggy", "snowy", "stormy")
_CONTRASTS = (("big", "small"), ("old", "new"), ("wet", "dry"), ("cheap", "costly"))

State = tuple[str, bool]


def conditionals(draw: Draw, level: int) -> Problem:
    if level == 1:
        return _one_condition(draw)
    if level == 2 and draw.chance():
        return _two_conditions(draw)
    return _circuit(draw, level)


def _one_condition(draw: Draw) -> Problem:
    name, colours, weather = draw.pick(NAMES), draw.sample(COLOURS, 4), draw.sample(_WEATHER, 4)
    rules = ", ".join(f"{colour} if {sky}" for colour, sky in zip(colours, weather, strict=True))
    today = draw.integer(0, 3)
    question = (
        f"{name} wears {rules.replace(' if ', ' if it is ', 1)}. It is {weather[today]}. "
        f"What colour does {name} wear?"
    )
    return rival_problem(draw, "one_condition", question, colours[today], colours)


def _two_conditions(draw: Draw) -> Problem:
    thing, colours = draw.pick(THINGS), draw.sample(COLOURS, 4)
    cases = [" and ".join(case) for case in draw.shuffled(product(*draw.sample(_CONTRASTS, 2)))]
    rules = ", ".join(f"{colour} if {case}" for colour, case in zip(colours, cases, strict=True))
    asked = draw.integer(0, 3)
    question = f"A {thing} is {rules}. This {thing} is {cases[asked]}. What colour is it?"
    return rival_problem(draw, "two_conditions", question, colours[asked], colours)


def _said(state: State, *, denied: bool = False) -> str:
    return f"{state[0]} is {'on' if state[1] != denied else 'off'}"


def _implication(draw: Draw, cause: State, effect: State, level: int) -> str:
    if level >= 3 and draw.chance():
        before, after = _said(effect, denied=True), _said(cause, denied=True)
    else:
        before, after = _said(cause), _said(effect)
    if level >= 4 and draw.chance(0.3):
        return f"{before[0].upper()}{before[1:]} only if {after}."
    return f"If {before}, {after}."


def _circuit(draw: Draw, level: int) -> Problem:
    """Chains of implications from one switch to lamps; a link turned round breaks a chain."""
    one_lamp = draw.chance()
    if one_lamp:
        lamps, links = {2: (1, 2), 3: (1, 3), 4: (2, 5), 5: (2, 10)}[level]
    else:
        lamps, links = {2: (2, 1), 3: (4, 1), 4: (4, 3), 5: (4, 5)}[level]
    switches = [(letter, draw.chance()) for letter in draw.shuffled(LETTERS)]
    source, colours = switches.pop(), draw.sample(COLOURS, lamps)
    intact = [draw.chance() if one_lamp else place == 0 for place in range(lamps)]
    rules = []
    for colour, whole in zip(colours, intact, strict=True):
        chain = [source, *(switches.pop() for _ in range(links - 1)), (f"the {colour} lamp", True)]
        turned = None if whole else draw.integer(0, links - 1)
        for place, (a, b) in enumerate(pairwise(chain)):
            rules.append(_implication(draw, *((b, a) if place == turned else (a, b)), level))
    story = f"Switch {_said(source)}. {' '.join(draw.shuffled(rules))}"
    if one_lamp:
        question = f"{story} Does it follow that the {colours[0]} lamp is on?"
        return yes_no_problem("one_lamp", question, intact[0])
    question = f"{story} What colour is the lamp that must be on?"
    return rival_problem(draw, "which_lamp", question, colours[0], colours, "{} lamp")
