"""Finding the best plan: what to fetch, the cheapest route, the soonest finish."""

from itertools import combinations

from metagauge.items.generators.cast import COLOURS, LETTERS, NAMES, listed
from metagauge.items.problem import Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

_DOORS = ("shed", "gate", "car", "safe", "attic", "garage", "office", "cellar")


def planning(rng: Rng, level: int) -> Problem:
    if level == 1:
        colours, doors, asked = rng.sample(COLOURS, 4), rng.sample(_DOORS, 4), rng.integer(0, 3)
        keys = ", ".join(f"{c} opens the {door}" for c, door in zip(colours, doors, strict=True))
        question = f"Keys: {keys}. Which colour does {rng.pick(NAMES)} need for the {doors[asked]}?"
        return rival_problem(rng, "keys", question, colours[asked], colours, "{} key")
    return _route(rng, level) if rng.chance() else _project(rng, level)


def _route(rng: Rng, level: int) -> Problem:
    count, extra, dearest = {2: (4, 1, 6), 3: (5, 3, 9), 4: (10, 8, 15), 5: (19, 22, 29)}[level]
    towns = rng.sample(LETTERS, count)
    pairs = list(combinations(range(count), 2))
    shortcuts = [(a, b) for a, b in pairs if 2 <= b - a <= min(4, count - 2)]
    roads = [(a, b) for a, b in pairs if b - a == 1] + rng.sample(shortcuts, extra)
    tolls = {road: rng.integer(2, dearest) for road in rng.shuffled(roads)}
    cheapest = [0] + [dearest * count] * (count - 1)
    for _ in towns:
        for (a, b), toll in tolls.items():
            cheapest[a] = min(cheapest[a], cheapest[b] + toll)
            cheapest[b] = min(cheapest[b], cheapest[a] + toll)
    network = ", ".join(
        f"{'-'.join(rng.shuffled((towns[a], towns[b])))} {toll}" for (a, b), toll in tolls.items()
    )
    question = (
        f"Two-way roads have these tolls: {network}. "
        f"What is the lowest total toll from {towns[0]} to {towns[-1]}?"
    )
    return number_problem(rng, "route", question, cheapest[-1])


def _project(rng: Rng, level: int) -> Problem:
    count, longest = {2: (3, 6), 3: (5, 9), 4: (10, 15), 5: (19, 29)}[level]
    jobs = rng.sample(LETTERS, count)
    finish: dict[str, int] = {}
    notes = []
    for place, job in enumerate(jobs):
        days = rng.integer(2, longest)
        recent = jobs[max(0, place - 4) : place] if place >= 2 else []
        needs = rng.sample(recent, rng.integer(1, 2)) if recent else []
        if level == 2 and needs:
            needs = recent
        finish[job] = days + max((finish[need] for need in needs), default=0)
        notes.append(
            f"{job} takes {days} days{f', starting after {listed(needs)}' if needs else ''}."
        )
    question = (
        f"Jobs can run in parallel. {' '.join(rng.shuffled(notes) if level >= 4 else notes)} "
        "What is the shortest time, in days, to finish all?"
    )
    return number_problem(rng, "project", question, max(finish.values()))
