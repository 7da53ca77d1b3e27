"""Getting back from a fault: fallbacks, undo histories and running steps backwards."""

from metagauge.items.generators.cast import NAMES
from metagauge.items.problem import Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

_MACHINES = ("printer", "phone", "pump", "heater", "lift", "alarm", "fridge", "server")


def error_recovery(rng: Rng, level: int) -> Problem:
    if level == 1:
        names, machines, asked = (
            rng.sample(NAMES, 4),
            rng.sample(_MACHINES, 4),
            rng.integer(0, 3),
        )
        plan = ", ".join(f"{n} for the {m}" for n, m in zip(names, machines, strict=True))
        question = f"For repairs, call {plan}. The {machines[asked]} fails. Who do you call?"
        return rival_problem(rng, "fallback", question, names[asked], names)
    return _undo(rng, level) if rng.chance() else _rewind(rng, level)


def _undo(rng: Rng, level: int) -> Problem:
    changes, undos = {2: (2, 1), 3: (4, 2), 4: (10, 5), 5: (28, 14)}[level]
    start = rng.integer(5, 30)
    history = [start]
    steps: list[str] = []
    while changes or undos:
        if len(history) > 1 and rng.chance(undos / (undos + changes)):
            history.pop()
            steps.append("undo")
            undos -= 1
            continue
        amount, value = rng.integer(2, 9 if level <= 3 else 40), history[-1]
        if level >= 3 and rng.chance(0.25):
            words, value = "double", 2 * value
        elif value - amount >= 3 and rng.chance(0.4):
            words, value = f"subtract {amount}", value - amount
        else:
            words, value = f"add {amount}", value + amount
        steps.append(words)
        history.append(value)
        changes -= 1
    question = (
        f'"Undo" cancels the latest change not yet cancelled. A cell holds {start}. '
        f"You do this: {', '.join(steps)}. What does the cell hold now?"
    )
    return number_problem(rng, "undo", question, history[-1])


def _rewind(rng: Rng, level: int) -> Problem:
    variables = {2: "x", 3: "x", 4: "xy", 5: "xyz"}[level]
    original = {variable: rng.integer(3, 40) for variable in variables}
    values, steps = dict(original), []
    for _ in range({2: 1, 3: 3, 4: 6, 5: 16}[level]):
        target, *others = rng.shuffled(variables)
        amount = rng.integer(2, 9)
        if others and rng.chance(0.7):
            other = others[0]
            if values[target] > values[other]:
                steps.append(f"subtract {other} from {target}")
                values[target] -= values[other]
            else:
                steps.append(f"add {other} to {target}")
                values[target] += values[other]
        elif rng.chance(0.3):
            steps.append(f"double {target}")
            values[target] *= 2
        elif values[target] > amount and rng.chance():
            steps.append(f"subtract {amount} from {target}")
            values[target] -= amount
        else:
            steps.append(f"add {amount} to {target}")
            values[target] += amount
    now = ", ".join(f"{variable} is {value}" for variable, value in values.items())
    asked = rng.pick(variables)
    if values[asked] == original[asked]:
        return _rewind(rng, level)
    question = (
        f"This script ran once by mistake: {'; '.join(steps)}. Now {now}. "
        f"What was {asked} before the script ran?"
    )
    return number_problem(rng, "rewind", question, original[asked])
