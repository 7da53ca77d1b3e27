"""The order of events, and schedules."""

from itertools import pairwise
from math import prod

from metagauge.items.generators.cast import listed
from metagauge.items.generators.quantities import PEOPLE, ordinal
from metagauge.items.generators.temporal.notation import EVENTS, clock, clock_problem, span
from metagauge.items.problem import Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

VERBS = ("arrived", "left", "finished", "called", "woke")
JOBS = (
    "design", "wiring", "paint", "roof", "floor", "drains", "glass", "doors",
    "stairs", "tiles", "fence", "garden", "heating", "lights", "plaster", "signs",
)  # fmt: skip


def event_order(rng: Rng, level: int) -> Problem:
    templates = (_before_after, _years, _time_gaps)
    return rng.pick(templates[:2] if level <= 2 else templates[::2])(rng, level)


def scheduling(rng: Rng, level: int) -> Problem:
    others = (_departures,) if level <= 2 else (_critical_path, _coincidence)
    return rng.pick((_back_to_back, *others))(rng, level)


def _rank_problem(rng: Rng, template: str, facts: str, verb: str, order: list[str]) -> Problem:
    # The ends of a long order are easy to find, so they are neither asked for nor offered.
    margin = len(order) // 4 if len(order) > 6 else 0
    candidates = order[margin : len(order) - margin]
    answer = rng.pick(candidates)
    rank = "last" if answer == order[-1] else ordinal(order.index(answer) + 1)
    return rival_problem(rng, template, f"{facts} Who {verb} {rank}?", answer, candidates)


def _before_after(rng: Rng, level: int) -> Problem:
    order, verb = rng.sample(PEOPLE, (2, 3, 5, 11, 24)[level - 1]), rng.pick(VERBS)
    facts = [
        f"{early} {verb} before {late}." if rng.chance() else f"{late} {verb} after {early}."
        for early, late in pairwise(order)
    ]
    return _rank_problem(rng, "before_after", " ".join(rng.shuffled(facts)), verb, order)


def _years(rng: Rng, level: int) -> Problem:
    order, verb = rng.sample(PEOPLE, 2 * level), rng.pick(("moved", "retired", "graduated"))
    years = sorted(rng.sample(range(1950, 2021, 10 if level == 1 else 1), len(order)))
    facts = [f"{name} {verb} in {year}." for name, year in zip(order, years, strict=True)]
    return _rank_problem(rng, "years", " ".join(rng.shuffled(facts)), verb, order)


def _time_gaps(rng: Rng, level: int) -> Problem:
    count, latest = {3: (4, 30), 4: (8, 60), 5: (18, 200)}[level]
    names, verb = rng.sample(PEOPLE, count), rng.pick(VERBS)
    times = dict(zip(names, rng.sample(range(0, latest * 2, 2), count), strict=True))
    facts = []
    for pair in pairwise(names):
        one, other = rng.shuffled(pair)
        gap = times[one] - times[other]
        facts.append(f"{one} {verb} {abs(gap)} minutes {'after' if gap > 0 else 'before'} {other}.")
    order = sorted(names, key=times.__getitem__)
    return _rank_problem(rng, "time_gaps", " ".join(rng.shuffled(facts)), verb, order)


def _back_to_back(rng: Rng, level: int) -> Problem:
    if level <= 2:
        grain = 60 if level == 1 else 15
        start = grain * rng.integer(600 // grain, 1080 // grain)
        length = 60 * rng.integer(1, 4) if level == 1 else rng.pick((15, 30, 45, 75, 90, 105))
        question = (
            f"A {rng.pick(EVENTS)} starts at {clock(start)} and lasts {span(length)}. "
            "At what 24-hour time does it end?"
        )
        return clock_problem(rng, "back_to_back", question, start + length, grain)
    start, pause = rng.integer(6 * 60, 11 * 60), rng.integer(3, 19)
    lengths = [rng.integer(17, 97) for _ in range({3: 3, 4: 9, 5: 32}[level])]
    question = (
        f"Films lasting {listed(lengths)} minutes are shown one after another, with a break of "
        f"{pause} minutes between each film and the next. The first starts at {clock(start)}. "
        "At what 24-hour time does the last one end?"
    )
    end = start + sum(lengths) + pause * (len(lengths) - 1)
    return clock_problem(rng, "back_to_back", question, end, 10)


def _departures(rng: Rng, level: int) -> Problem:
    vehicle = rng.pick(("bus", "train", "ferry", "tram"))
    if level == 1:
        start, gap, place = 60 * rng.integer(10, 20), rng.pick((10, 15, 20, 25, 30)), 2
    else:
        start, gap, place = 5 * rng.integer(72, 120), 5 * rng.integer(2, 6), rng.integer(3, 5)
    question = (
        f"The first {vehicle} leaves at {clock(start)}, and then one leaves every {gap} minutes. "
        f"At what 24-hour time does the {ordinal(place)} leave?"
    )
    return clock_problem(rng, "departures", question, start + gap * (place - 1), 5)


def _critical_path(rng: Rng, level: int) -> Problem:
    count, longest = {3: (4, 9), 4: (9, 30), 5: (16, 97)}[level]
    ends: dict[str, int] = {}
    facts = []
    for job in rng.sample(JOBS, count):
        needs = rng.sample(list(ends)[-4:], rng.integer(1, 2)) if len(ends) >= 2 else []
        days = rng.integer(2, longest)
        ends[job] = days + max((ends[need] for need in needs), default=0)
        wait = f", after {listed(needs)}" if needs else ""
        facts.append(f"{job.capitalize()}: {days} days{wait}.")
    question = (
        "A project has these jobs. Any number can run at once, but a job cannot start until "
        f"those it comes after are done. {' '.join(rng.shuffled(facts))} "
        "What is the smallest number of days in which all can be done?"
    )
    return number_problem(rng, "critical_path", question, max(ends.values()))


def _coincidence(rng: Rng, level: int) -> Problem:
    # The periods share no factor, so each day of the joint cycle has a pattern of its own.
    pool = {3: (5, 7, 8, 9, 11, 13), 4: (7, 9, 11, 13, 16, 17), 5: (19, 23, 29, 31, 37, 41, 43)}
    periods = rng.sample(pool[level], level - 1)
    day = rng.integer(3 * max(periods) + 1, prod(periods))
    facts = " ".join(
        f"The {colour} ship calls on day {(day - 1) % period + 1} and then every {period} days."
        for colour, period in zip(("red", "blue", "green", "white"), periods, strict=False)
    )
    who = "both" if level == 3 else "all the"
    question = f"{facts} What is the number of the first day on which {who} ships call?"
    return number_problem(rng, "coincidence", question, day, step=rng.pick(periods))
