"""Procedural keys, worked out again by interpreting the text."""

import heapq
import re
from fractions import Fraction

import pytest

from metagauge.items.generators.procedural import DOMAIN
from metagauge.items.problem import LINK_VALUES
from metagauge.items.rng import Rng
from tests.items.solving import check_sole_answers, look_up, one


def numbers(text):
    return [int(number) for number in re.findall(r"\d+", text)]


def operate(words, value):
    verb, amount = words.split()[0].lower(), sum(numbers(words))
    results = {"add": value + amount, "subtract": value - amount, "double": value * 2}
    return (results | {"halve": Fraction(value, 2)})[verb]


def list_edits(text):
    """Follows the asked position backwards to the word that started there."""
    words = one(r"list: (.*?)\.", text).split(", ")
    _, _, *steps, question = text.split(". ")
    (place,) = numbers(question)
    for step in reversed(steps):
        at = numbers(step)
        if step.startswith("Swap"):
            place = sum(at) - place if place in at else place
        elif step.startswith("Reverse"):
            place = sum(at) - place if at[0] <= place <= at[1] else place
        elif step.endswith("front"):
            place = at[0] if place == 1 else place - (place <= at[0])
        else:
            place = place % len(words) + 1
    return [words[place - 1]]


def loop(text):
    x, y, rounds, *rise = numbers(text)
    for _ in range(rounds):
        if "if x is even, halve x" in text and not x & 1:
            x >>= 1
        else:
            x += y + (2 * x if "triple x" in text else 0)
        y += sum(rise)
    return [x]


def readout(text):
    opening, *steps, _ = text.split(". ")
    (value,) = numbers(opening)
    for step in steps:
        if branch := re.fullmatch(r"If it is (.*), (.*); otherwise (.*)", step):
            test, then, otherwise = branch.groups()
            parity = "odd" if value % 2 else "even"
            met = value > numbers(test)[0] if "above" in test else test == parity
            step = then if met else otherwise
        value = operate(step, value)
    return [value]


def scrambled(text):
    notes = re.findall(r"Add (\w+) (?:just|(\d+) steps) (after|before) (\w+)\.", text)
    places = {notes[0][0]: 0}
    for _ in notes:
        for a, gap, side, b in notes:
            offset = int(gap or 1) * (1 if side == "after" else -1)
            if b in places:
                assert places.setdefault(a, places[b] + offset) == places[b] + offset
            elif a in places:
                places[b] = places[a] - offset
    total, *_, asked = numbers(text)
    steps = {food: place - min(places.values()) + 1 for food, place in places.items()}
    assert sorted(steps.values()) == list(range(1, total + 1))
    return [food for food, step in steps.items() if step == asked]


def bowls(text):
    held = {bowl: Fraction(n) for bowl, n in re.findall(r"[:,] (\w+) (\d+)", text)}
    for amount, source, target in re.findall(r"Pour (\w+) (?:of|from) (\w+) into (\w+)", text):
        poured = held[source] / 2 if amount == "half" else int(amount)
        assert poured <= held[source]
        held[source] -= poured
        held[target] += poured
    return [held[one(r"the (\w+) bowl", text)]]


def first_rule(text):
    traits = set(one(r"A parcel is (.*?)\.", text).split(", "))
    rules = re.findall(r"If (.*?): (\w+)\.", text)
    return [name for needs, name in rules if set(needs.split(", ")) <= traits][:1]


def signals(text):
    state = one(r"An alert is (\w+)", text)
    for signal in one(r"after (?:one|this sequence:) (.*)\?", text).split(", "):
        state = one(rf"\b{state} to (\w+)", one(rf"A {signal} changes (.*?)\.", text))
    return [state]


def route(text):
    roads = re.findall(r"(\w)-(\w) (\d+)", text)
    start, goal = one(r"from (\w) to (\w)", text)
    frontier, reached = [(0, start)], set()
    while True:
        paid, town = heapq.heappop(frontier)
        if town == goal:
            return [paid]
        reached.add(town)
        for a, b, toll in roads:
            if town in (a, b) and not {a, b} <= reached:
                heapq.heappush(frontier, (paid + int(toll), b if town == a else a))


def project(text):
    """Works day by day on every job that is free to start."""
    jobs = re.findall(r"(\w) takes (\d+) days(.*?)\.", text)
    left = {job: int(days) for job, days, _ in jobs}
    needs = {job: re.findall("[A-Z]", after) for job, _, after in jobs}
    day = 0
    while free := [job for job in left if left[job] and not any(map(left.get, needs[job]))]:
        day += 1
        for job in free:
            left[job] -= 1
    assert not any(left.values())
    return [day]


def undo(text):
    script = one(r"You do this: (.*?)\.", text) + ", "
    while "undo" in script:
        script, cancelled = re.subn(r"(double|\w+ \d+), undo, ", "", script)
        assert cancelled
    value = int(one(r"holds (\d+)", text))
    for step in script.split(", ")[:-1]:
        value = operate(step, value)
    return [value]


def rewind(text):
    values = {name: Fraction(n) for name, n in re.findall(r"(\w) is (\d+)", text)}
    for step in reversed(one(r"mistake: (.*?)\.", text).split("; ")):
        verb, operand, *_ = words = step.split()
        if verb == "double":
            values[operand] /= 2
        else:
            amount = int(operand) if operand.isdigit() else values[operand]
            values[words[-1]] += -amount if verb == "add" else amount
    return [values[one(r"What was (\w)", text)]]


SOLVERS = {
    "algorithm_execution": {
        "variables": look_up(r"Set (?P<key>\w) to (?P<value>\d+)", r"Print (\w)"),
        "list_edits": list_edits,
        "loop": loop,
    },
    "recipes": {
        "read_step": look_up(r"Step (?P<key>\d): add (?P<value>\w+)", r"step (\d)\?"),
        "scrambled": scrambled,
        "bowls": bowls,
    },
    "protocol_compliance": {
        "post": look_up(r"(?P<key>\w+) to (?P<value>\w+)", r"the (\w+)\?"),
        "first_rule": first_rule,
        "signals": signals,
    },
    "planning": {
        "keys": look_up(r"(?P<value>\w+) opens the (?P<key>\w+)", r"the (\w+)\?"),
        "route": route,
        "project": project,
    },
    "error_recovery": {
        "fallback": look_up(r"(?P<value>\w+) for the (?P<key>\w+)", r"The (\w+) fails"),
        "undo": undo,
        "rewind": rewind,
    },
    "lead": {"readout": readout},
    "follow": {"keypad": readout},
}


@pytest.mark.parametrize("part", [*DOMAIN.subcategories, "lead", "follow"])
def test_the_text_allows_only_the_key(part):
    check_sole_answers(DOMAIN, part, SOLVERS[part])


@pytest.mark.parametrize("level", range(1, 6))
def test_a_wrong_first_half_never_leads_to_the_right_answer(level):
    for index in range(10):
        answers = {DOMAIN.follow(Rng(index), level, n, "N").answer for n in LINK_VALUES}
        assert len(answers) == len(LINK_VALUES)
