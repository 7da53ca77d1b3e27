"""Time zones. The towns are invented, so that no key depends on a law that may change."""

from itertools import pairwise

from metagauge.items.generators.temporal.notation import clock, clock_problem, span
from metagauge.items.problem import Problem, number_problem
from metagauge.items.rng import Rng

TOWNS = (
    "Arlo", "Brill", "Corvo", "Dunmar", "Esker", "Farrow", "Galt", "Hollin",
    "Ismar", "Jessa", "Korr", "Lorne", "Marn", "Norra", "Ostel", "Pell",
)  # fmt: skip


def time_zones(rng: Rng, level: int) -> Problem:
    other = {1: _hours_ahead, 2: _utc_offsets}.get(level, _flights)
    return rng.pick((_relative_clocks, other))(rng, level)


def _utc(offset: int) -> str:
    hours, minutes = divmod(abs(offset), 60)
    return f"UTC{'-' if offset < 0 else '+'}{hours}" + (f":{minutes}" if minutes else "")


def _hours_ahead(rng: Rng, level: int) -> Problem:
    here, there = rng.sample(TOWNS, 2)
    hour, ahead = rng.integer(1, 6), rng.integer(3, 5)
    question = (
        f"When it is {hour} pm in {here}, it is {hour + ahead} pm that day in {there}. "
        f"How many hours ahead is {there}?"
    )
    return number_problem(rng, "hours_ahead", question, ahead)


def _utc_offsets(rng: Rng, level: int) -> Problem:
    here, there = rng.sample(TOWNS, 2)
    ours, theirs = rng.sample(range(-300, 421, 60), 2)
    now = 30 * rng.integer(14, 36)
    question = (
        f"{here} is on {_utc(ours)} and {there} is on {_utc(theirs)}. It is {clock(now)} in "
        f"{here}. What is the 24-hour time in {there}?"
    )
    return clock_problem(rng, "utc_offsets", question, now + theirs - ours, 60)


def _relative_clocks(rng: Rng, level: int) -> Problem:
    hops, grain = {1: (1, 60), 2: (2, 60), 3: (3, 30), 4: (7, 15), 5: (15, 5)}[level]
    towns = rng.sample(TOWNS, hops + 1)
    if level <= 2:
        now = 60 * rng.integer(10, 17)
        gaps = [60 * rng.integer(1, 3) * rng.pick((1, 1, -1)) for _ in range(hops)]
        offsets = [sum(gaps[:count]) for count in range(hops + 1)]
    else:
        now = 5 * rng.integer(0, 287)
        offsets = rng.sample(range(-660, 661, grain), hops + 1)
    facts = []
    for pair in pairwise(zip(towns, offsets, strict=True)):
        (base, start), (town, offset) = rng.shuffled(pair) if level > 2 else pair
        relation = "ahead of" if offset > start else "behind"
        facts.append(f"{town} is {span(abs(offset - start))} {relation} {base}.")
    question = (
        f"It is {clock(now)} in {towns[0]}. {' '.join(rng.shuffled(facts))} "
        f"What is the 24-hour time in {towns[-1]}?"
    )
    return clock_problem(rng, "relative_clocks", question, now + offsets[-1] - offsets[0], grain)


def _flights(rng: Rng, level: int) -> Problem:
    legs, grain = {3: (1, 60), 4: (3, 30), 5: (9, 15)}[level]
    stops = [(town, grain * rng.integer(-600 // grain, 720 // grain)) for town in TOWNS]
    now, total, facts = rng.integer(0, 1439), 0, []
    for (here, ours), (there, theirs) in pairwise(rng.sample(stops, legs + 1)):
        flown = 30 + abs(theirs - ours) // 2 + rng.integer(40, 400)
        facts.append(
            f"It leaves {here} ({_utc(ours)}) at {clock(now + ours)} and lands in {there} "
            f"({_utc(theirs)}) at {clock(now + flown + theirs)}."
        )
        total += flown
        now += flown + rng.integer(50, 300)
    question = (
        "A plane's log uses local 24-hour times, and no flight lasts a day or more. "
        f"{' '.join(facts)} How many minutes does it spend in the air?"
    )
    return number_problem(rng, "flights", question, total, step=10)
