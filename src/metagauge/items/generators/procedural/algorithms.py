"""Running short programs; also the domain's two halves of a chain."""

from collections.abc import Callable

from metagauge.items.generators.cast import THINGS
from metagauge.items.problem import LINK_VALUES, Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

_DEVICES = ("counter", "dial", "meter", "screen", "display", "gauge")


def algorithm_execution(rng: Rng, level: int) -> Problem:
    if level == 1:
        variables, values = rng.sample("pqrstxyz", 4), rng.sample(range(10, 100), 4)
        steps = " ".join(f"Set {v} to {n}." for v, n in zip(variables, values, strict=True))
        asked = rng.integer(0, 3)
        question = f"{steps} Print {variables[asked]}. What number is printed?"
        return rival_problem(rng, "variables", question, values[asked], values)
    return _list_edits(rng, level) if rng.chance() else _loop(rng, level)


def _list_edits(rng: Rng, level: int) -> Problem:
    length, edits = {2: (4, 1), 3: (5, 3), 4: (7, 8), 5: (9, 20)}[level]
    start = rng.sample(THINGS, length)
    words, steps = list(start), []
    for _ in range(edits):
        a, b = sorted(rng.sample(range(length), 2))
        edit = rng.integer(0, 2 if level <= 3 else 3)
        if edit == 0:
            steps.append(f"Swap the words at positions {a + 1} and {b + 1}.")
            words[a], words[b] = words[b], words[a]
        elif edit == 1:
            steps.append("Move the first word to the end.")
            words.append(words.pop(0))
        elif edit == 2:
            steps.append(f"Move word {b + 1} to the front.")
            words.insert(0, words.pop(b))
        else:
            steps.append(f"Reverse the order of words {a + 1} to {b + 1}.")
            words[a : b + 1] = reversed(words[a : b + 1])
    asked = rng.integer(1, length)
    question = (
        f"Positions count from 1. Start with the list: {', '.join(start)}. {' '.join(steps)} "
        f"Which word is now at position {asked}?"
    )
    return rival_problem(rng, "list_edits", question, words[asked - 1], start)


def _loop(rng: Rng, level: int) -> Problem:
    x, y = rng.integer(3, 30), rng.integer(2, 9)
    rounds = rng.integer(*{2: (2, 3), 3: (3, 4), 4: (5, 7), 5: (13, 18)}[level])
    opening = f"Set x to {x} and y to {y}. Do this {rounds} times:"
    if level == 2:
        body, x = "add y to x", x + rounds * y
    else:
        rise = rng.integer(1, 5)
        change = "add y to x" if level == 3 else "triple x and then add y to x"
        body = f"if x is even, halve x, otherwise {change}; then, in either case, add {rise} to y"
        for _ in range(rounds):
            x = x // 2 if x % 2 == 0 else (x if level == 3 else 3 * x) + y
            y += rise
    if x < 3:
        return _loop(rng, level)
    return number_problem(rng, "loop", f"{opening} {body}. What is x at the end?", x)


def _step(rng: Rng, level: int) -> tuple[str, Callable[[int], int]]:
    up, down = rng.integer(1, 3 if level == 1 else 9), rng.integer(1, 9)
    if level <= 2:
        if level == 2 and rng.chance(0.3):
            return "Double it.", lambda x: 2 * x
        return f"Add {up}.", lambda x: x + up
    branch, limit = rng.integer(0, 2), rng.integer(6, 40)
    if branch == 0:
        words = f"If it is even, halve it; otherwise add {up}."
        return words, lambda x: x + up if x % 2 else x // 2
    if branch == 1:
        words = f"If it is above {limit}, subtract {down}; otherwise double it."
        return words, lambda x: x - down if x > limit else 2 * x
    words = f"If it is odd, add {up}; otherwise subtract {down}."
    return words, lambda x: x + up if x % 2 else x - down


def _program(rng: Rng, level: int, count: int, starts: list[int]) -> tuple[list[str], list[int]]:
    """Steps that never merge two of the starts, and where they take each."""
    steps: list[str] = []
    values = starts
    while len(steps) < count:
        words, apply = _step(rng, level)
        after = [apply(value) for value in values]
        if min(after) >= 3 and len(set(after)) == len(after):
            steps.append(words)
            values = after
    return steps, values


def lead(rng: Rng, level: int) -> Problem:
    answer = rng.pick(LINK_VALUES)
    while True:
        start = answer + rng.pick((-1, 1, 2)) if level == 1 else rng.integer(2, 20)
        steps, (value,) = _program(rng, level, {1: 0, 2: 1, 3: 2, 4: 6, 5: 15}[level], [start])
        if value != answer:
            break
    steps.append(f"Add {answer - value}." if answer > value else f"Subtract {value - answer}.")
    question = f"A {rng.pick(_DEVICES)} shows {start}. {' '.join(steps)} What does it show now?"
    return rival_problem(rng, "readout", question, answer, LINK_VALUES)


def follow(rng: Rng, level: int, value: int, shown: str) -> Problem:
    count = {1: 1, 2: 2, 3: 3, 4: 6, 5: 15}[level]
    steps, results = _program(rng, level, count, list(LINK_VALUES))
    opening = rng.pick(("Enter {} on a {}.", "Put {} on a {}.", "Key {} into a {}."))
    question = (
        f"{opening.format(f'the number {shown}', rng.pick(_DEVICES))} {' '.join(steps)} "
        f"What is the {rng.pick(('result', 'final number'))}?"
    )
    return number_problem(rng, "keypad", question, results[LINK_VALUES.index(value)])
