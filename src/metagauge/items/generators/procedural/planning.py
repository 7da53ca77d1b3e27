"""Finding the best plan: what to fetch, the cheapest route, the soonest finish."""

from itertools import combinations

from metagauge.items.draw import Draw
from metagauge.items.generators.cast import COLOURS, LETTERS, NAMES, listed, rival_problem
from metagauge.items.problem import Problem, number_problem

_DOORS = ("shed", "gate", "car", "safe", "attic", "garage", "office", "cellar")


def planning(draw: Draw, level: int) -> Problem:
    if level == 1:
        colours, doors, asked = draw.sample(COLOURS, 4), draw.sample(_DOORS, 4), draw.integer(0, 3)
        keys = ", ".join(f"{c} opens the {door}" for c, door in zip(colours, doors, strict=True))
        question = (
            f"Keys: {keys}. Which colour does {draw.pick(NAMES)} need for the {doors[asked]}?"
        )
        return rival_problem(draw, "keys", question, colours[asked], colours, "{} key")
    return _route(draw, level) if draw.chance() else _project(draw, level)


def _route(draw: Draw, level: int) -> Problem:
    count, extra, dearest = {2: (4, 1, 6), 3: (5, 3, 9), 4: (10, 8, 15), 5: (19, 22, 29)}[level]
    towns = draw.sample(LETTERS, count)
    pairs = list(combinations(range(count), 2))
    shortcuts = [(a, b) for a, b in pairs if 2 <= b - a <= min(4, count - 2)]
    roads = [(a, b) for a, b in pairs if b - a == 1] + draw.sample(shortcuts, extra)
    tolls = {road: draw.integer(2, dearest) for road in draw.shuffled(roads)}
    cheapest = [0] + [dearest * count] * (count - 1)
    for _ in towns:
        for (a, b), toll in tolls.items():
            cheapest[a] = min(cheapest[a], cheapest[b] + toll)
            cheapest[b] = min(cheapest[b], cheapest[a] + toll)
    network = ", ".join(
        f"{'-'.join(draw.shuffled((towns[a], towns[b])))} {toll}" for (a, b), toll in tolls.items()
    )
    question = (
        f"Two-way roads have these tolls: {network}. "
        f"What is the lowest total toll from {towns[0]} to {towns[-1]}?"
    )
    return number_problem(draw, "route", question, cheapest[-1])


def _project(draw: Draw, level: int) -> Problem:
    count, longest = {2: (3, 6), 3: (5, 9), 4: (10, 15), 5: (19, 29)}[level]
    jobs = draw.sample(LETTERS, count)
    finish: dict[str, int] = {}
    notes = []
    for place, job in enumerate(jobs):
        days = draw.integer(2, longest)
        recent = jobs[max(0, place - 4) : place] if place >= 2 else []
        needs = draw.sample(recent, draw.integer(1, 2)) if recent else []
        if level == 2 and needs:
            needs = recent
        finish[job] = days + max((finish[need] for need in needs), default=0)
        notes.append(
            f"{job} takes {days} days{f', starting after {listed(needs)}' if needs else ''}."
        )
    question = (
        f"Jobs can run in parallel. {' '.join(draw.shuffled(notes) if level >= 4 else notes)} "
        "What is the shortest time, in days, to finish all?"
    )
    return number_problem(draw, "project", question, max(finish.values()))
