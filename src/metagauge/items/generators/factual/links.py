"""The factual halves of two-domain chains."""

from metagauge.items.generators.factual import nature, records
from metagauge.items.generators.factual.subjects import ATOMIC_NUMBER, LATITUDE
from metagauge.items.generators.lists import Count, mixture, neighbours
from metagauge.items.problem import Problem, number_problem
from metagauge.items.rng import Rng

_ADJECTIVES = {"Europe": "European", "Asia": "Asian", "Africa": "African"}
_ADDITIONS = (
    "Add {shown} to the number of {things}. What do you get?",
    "Take the number of {things} and add {shown}. What do you get?",
    "What is {shown} more than the number of {things}?",
)


def lead(rng: Rng, level: int) -> Problem:
    if level == 1:
        kinds = records.NATURAL_KINDS
        kind, other = rng.sample(("a planet", "a metal", "an insect", "a mammal"), 2)
        value = rng.integer(2, 4)
        size = value + rng.integer(1, 2)
        listed = ", ".join(mixture(rng, kinds[kind], kinds[other], value, size))
        question = f"Count the {kind.split()[-1]}s in this list: {listed}."
        return number_problem(rng, "kinds", question, value)
    size, most = {2: (6, 5), 3: (12, 9), 4: (16, 12), 5: (26, 12)}[level]
    count = Count.between(rng, 2, most)
    if level <= 3:
        continent = rng.pick(list(_ADJECTIVES))
        countries = nature.FAMILIAR_COUNTRIES if level == 2 else nature.OTHER_COUNTRIES
        template = "continent"
        wanted = f"{_ADJECTIVES[continent]} {'countries' if level == 2 else 'capitals'}"
        facts = {c.name if level == 2 else c.capital: c.continent == continent for c in countries}
    elif level == 4:
        limit = rng.integer(40, 80)
        template, wanted = "heavy_elements", f"elements with an atomic number above {limit}"
        facts = {name: number > limit for name, number in ATOMIC_NUMBER.values.items()}
    else:
        template = "thirds"
        wanted = "elements with an atomic number divisible by 3"
        facts = {name: number % 3 == 0 for name, number in ATOMIC_NUMBER.values.items()}
    hits = [name for name, fits in facts.items() if fits]
    misses = [name for name, fits in facts.items() if not fits]
    listed = ", ".join(mixture(rng, hits, misses, count.value, size))
    return count.problem(template, f"Count the {wanted} in this list: {listed}.")


def follow(rng: Rng, level: int, value: int, shown: str) -> Problem:
    if level == 1:
        things = rng.pick(list(records.FAMILIAR_COUNTS))
        question = rng.pick(_ADDITIONS).format(shown=shown, things=things)
        return number_problem(rng, "count_plus", question, records.FAMILIAR_COUNTS[things] + value)
    if level == 2:
        event, later = rng.pick(list(records.EVENTS)), rng.chance()
        question = f"Which year was {shown} years {'after' if later else 'before'} {event}?"
        year = records.EVENTS[event] + (value if later else -value)
        return number_problem(rng, "year_offset", question, year)
    if level == 3:
        names = list(ATOMIC_NUMBER.values)
        start = rng.integer(0, 91)
        question = f"Which element has an atomic number {shown} higher than that of {names[start]}?"
        answer = names[start + value]
        foils = neighbours(rng, names[start + 1 :], value - 1)
        aliases = nature.OTHER_NAMES.get(answer, ())
        return Problem("element_offset", question, answer, foils, aliases=aliases)
    if level == 4:
        return ATOMIC_NUMBER.numbered(rng, 13, 3, value, shown)
    return LATITUDE.numbered(rng, 20, 2, value, shown)
