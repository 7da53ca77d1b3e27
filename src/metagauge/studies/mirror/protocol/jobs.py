"""Experiment 2's everyday jobs. What to do in each hinges on one skill, which it never names.

The wording here is part of the stored format: a change makes users pay for replies again.
"""

from collections.abc import Sequence
from itertools import pairwise

from metagauge.items.generators.cast import NAMES, listed
from metagauge.items.generators.factual import nature, records
from metagauge.items.generators.factual.subjects import YEAR
from metagauge.items.generators.linguistic.lexicon import PEOPLE, PREPOSITIONS, STATES, WORDS
from metagauge.items.generators.lists import neighbours
from metagauge.items.generators.temporal.notation import WEEKDAYS, clock
from metagauge.items.problem import Generator, Problem, number_problem
from metagauge.items.rng import Rng

PLACES = (
    "box",
    "bag",
    "drawer",
    "basket",
    "tin",
    "chest",
    "pot",
    "case",
    "trunk",
    "jar",
    "locker",
    "vase",
)
ACCEPTING = (
    "What time shall I come?",
    "Try and stop me.",
    "I will bring my gloves.",
    "I have nothing else on.",
    "Do you even need to ask?",
    "I cancelled my trip for it.",
)
DECLINING = (
    "If only my back were better.",
    "I am abroad that day.",
    "Ask me next time.",
    "What a pity about my exam.",
    "I hope you find someone.",
    "That is my sister's wedding day.",
)


def _choice(template: str, question: str, answer: str, others: Sequence[str]) -> Problem:
    foils = tuple(other for other in others if other != answer)
    return Problem(template, question, answer, foils, needs_options=True)


def lunch(rng: Rng, level: int) -> Problem:
    groups = [rng.integer(2, 10 * level**2) for _ in range(1 + level)]
    each, bag = (1, 1) if level == 1 else (rng.integer(2, 1 + level), rng.integer(6, 6 * level))
    coming = f"You are catering for a club. Groups of {listed(groups)} are coming"
    order = (
        ", and each person gets a roll. How many rolls do you order?"
        if level == 1
        else f". Each person gets {each} rolls, sold in bags of {bag}. How many bags will just do?"
    )
    return number_problem(rng, "lunch", coming + order, -(-sum(groups) * each // bag))


def till(rng: Rng, level: int) -> Problem:
    sales = [(rng.integer(2, 3 + level**3), rng.integer(2, 3 + level**3)) for _ in range(level)]
    sold = listed([f"{count} at ${price}" for count, price in sales])
    question = (
        f"You are closing a ticket stall, which sold {sold} each."
        " How many dollars do you write on the bank slip?"
    )
    return number_problem(rng, "till", question, sum(count * price for count, price in sales))


def walk(rng: Rng, level: int) -> Problem:
    ways = rng.pick((("north", "south", "east", "west"), ("east", "west", "north", "south")))
    legs = []
    for _ in range(level):  # these cancel, though above level 1 no two of them match
        parts = [rng.integer(1, 9) for _ in range(min(level, 2))]
        out, back = rng.shuffled(ways[:2])
        legs += [(sum(parts), out), *((part, back) for part in parts)]
    home, away = rng.shuffled(ways[2:])
    returns = [rng.integer(1, 9) for _ in range(level - 1)]
    legs += [(sum(returns) + rng.integer(1, 4), away), *((far, home) for far in returns)]
    route = ", ".join(f"{far} km {way}" for far, way in rng.shuffled(legs))
    question = (
        f"You are leading a walk. From the bus you went {route}."
        " Fog is coming, so you head straight for the bus. Which way do you set off?"
    )
    return _choice("walk", question, home, ways)


def patio(rng: Rng, level: int) -> Problem:
    wide, long = (rng.integer(2 * level, 7 + 2 * level) for _ in range(2))
    paved = {(x, y) for x in range(wide) for y in range(long)}
    beds = []
    for _ in range(level - 1):
        (left, right), (low, high) = (sorted(rng.sample(range(side), 2)) for side in (wide, long))
        paved -= {(x, y) for x in range(left, right) for y in range(low, high)}
        beds.append(f"from ({left}, {low}) to ({right}, {high})")
    question = f"You are paving a yard, {wide} m by {long} m, with slabs 1 m square."
    if beds:
        question += (
            f" On the plan it runs from (0, 0) to ({wide}, {long}). Rectangles {listed(beds)} stay"
            " as lawn."
        )
    return number_problem(rng, "patio", f"{question} How many slabs do you order?", len(paved))


def van(rng: Rng, level: int) -> Problem:
    step = 15 if level == 1 else 5 if level <= 3 else 1
    jobs = ("the drive", "unloading", "setting up", "the sound check", "supper", "changing")[:level]
    takes = [step * rng.integer(1, 45 * level // step) for _ in jobs]
    start = 60 * rng.integer(12, 22) + (0 if level == 1 else step * rng.integer(0, 59 // step))
    leave, rank = start - sum(takes), rng.integer(0, 3)
    needs = listed(
        [f"{minutes} minutes for {job}" for job, minutes in zip(jobs, takes, strict=True)]
    )
    question = (
        f"You manage a band that plays at {clock(start)}. It needs {needs}, and hates to wait."
        " For what time do you book the van?"
    )
    times = [clock(leave + (place - rank) * max(step, 10)) for place in range(4)]
    return _choice("van", question, clock(leave), times)


def fetch(rng: Rng, level: int) -> Problem:
    today = rng.integer(0, 6)
    stages = ("make", "dry", "paint", "pack", "ship")[:level]
    days = [rng.integer(2, 1 + 4 * level**2) for _ in stages]
    takes = listed([f"{count} days to {stage}" for stage, count in zip(stages, days, strict=True)])
    question = (
        f"On {WEEKDAYS[today]} you order a {rng.pick(('sign', 'vase', 'trophy', 'bench'))}."
        f" It takes {takes}, weekends included. For which day do you book someone to fetch it?"
    )
    ready = WEEKDAYS[(today + sum(days)) % 7]
    return _choice("fetch", question, ready, rng.sample([d for d in WEEKDAYS if d != ready], 3))


def caption(rng: Rng, level: int) -> Problem:
    head, *others = rng.sample(PEOPLE, level)
    plural = rng.chance()
    beside = "".join(f" {rng.pick(PREPOSITIONS)} the {rng.pick(other)}" for other in others)
    verbs = rng.pick((("is", "are"), ("was", "were"), ("looks", "look")))
    question = (
        "You are sending a newsletter to print. A smudge hides part of a caption:"
        f' "The {head[plural]}{beside} ### {rng.pick(STATES)}." What do you type there?'
    )
    return _choice("caption", question, verbs[plural], verbs)


def sign(rng: Rng, level: int) -> Problem:
    words = rng.sample([word for word in WORDS if level > 1 or len(word) <= 6], level**2)
    question = (
        f'You are having a sign made that says "{" ".join(words)}". Each letter costs $1.'
        " How many dollars do you bring?"
    )
    return number_problem(rng, "sign", question, sum(map(len, words)))


def table(rng: Rng, level: int) -> Problem:
    people = rng.sample(NAMES, 4 * (level + 1))
    chains = [people[first::4] for first in range(4)]
    habits = [f"If {a} comes, so does {b}." for chain in chains for a, b in pairwise(chain)]
    question = (
        f"You are laying a table. {' '.join(rng.shuffled(habits))} {chains[0][0]} is coming."
        " For whom must you also lay a place?"
    )
    return _choice("table", question, chains[0][-1], [chain[-1] for chain in chains])


def rota(rng: Rng, level: int) -> Problem:
    """Everyone but the right person is missing from at least one list."""
    skills = rng.sample(("drive", "cook", "swim", "sail", "climb", "ski"), level + 1)
    right, *others = rng.sample(NAMES, 2 + 2 * level)
    lacks = {name: skills[place % len(skills)] for place, name in enumerate(others)}
    lists = []
    for skill in rng.shuffled(skills):
        able = [right, *(name for name in others if lacks[name] != skill)]
        lists.append(f"Can {skill}: {', '.join(rng.shuffled(able))}.")
    question = (
        f"You are hiring for a camp, and need someone to {listed(skills)}. {' '.join(lists)}"
        " Whom do you hire?"
    )
    return _choice("rota", question, right, others)


def gift(rng: Rng, level: int) -> Problem:
    owner, mover = rng.sample(NAMES, 2)
    places = rng.sample(PLACES, 2 * level + 2)
    believed, present = places[0], True
    story = [f"{owner} puts a key in the {believed}."]
    for place in places[1 : 2 * level]:
        if level == 1 or rng.chance():
            story.append(f"{owner} {'goes out' if present else 'comes back'}.")
            present = not present
        story.append(f"{mover} moves it to the {place}.")
        believed = place if present else believed
    question = (
        f"You are hiding a gift for {owner}, who sees only what is done while in the room."
        f" {' '.join(story)} The gift should be where {owner} will look for the key."
        " Where do you put it?"
    )
    others = rng.shuffled(places[: 2 * level]) + places[2 * level :]
    return _choice("gift", question, believed, others)


def helpers(rng: Rng, level: int) -> Problem:
    people = rng.sample(NAMES, (3, 4, 7, 12, 20)[level - 1])
    coming = rng.integer(1, len(people) - 1)
    remarks = rng.shuffled(
        rng.pick(ACCEPTING if n < coming else DECLINING) for n in range(len(people))
    )
    said = " ".join(f'{name}: "{remark}"' for name, remark in zip(people, remarks, strict=True))
    question = (
        f"You asked friends to help you move house. {said} Each helper gets a pizza."
        " How many do you order?"
    )
    return number_problem(rng, "helpers", question, coming)


def post(rng: Rng, level: int) -> Problem:
    countries = nature.FAMILIAR_COUNTRIES if level == 1 else nature.OTHER_COUNTRIES
    unnamed = [c for c in countries if c.name[:4] not in c.capital]
    if level <= 2:
        sacks = rng.sample(unnamed, 4)
        question = (
            f'You are sorting post, and a parcel says only "{sacks[0].capital}".'
            " Which sack do you put it in?"
        )
        return _choice("post", question, sacks[0].name, [sack.name for sack in sacks])
    parcels = rng.sample(unnamed, 5 * (level - 2))
    cities = "; ".join(country.capital for country in parcels)
    question = (
        f"You are posting a parcel to each of these capitals: {cities}."
        " Those for Africa need a green form. How many forms do you take?"
    )
    return number_problem(rng, "forms", question, sum(c.continent == "Africa" for c in parcels))


def corridor(rng: Rng, level: int) -> Problem:
    while True:
        known = records.FAMILIAR_EVENTS if level <= 2 else records.EVENTS
        panels = sorted(rng.sample(known, max(4, 2 * level - 2)), key=YEAR.values.__getitem__)
        gaps = (YEAR.values[later] - YEAR.values[earlier] for earlier, later in pairwise(panels))
        if min(gaps) >= (40, 10, 10, 5, 3)[level - 1]:
            break
    hook = 0 if level == 1 else rng.integer(1, len(panels) - 2)
    question = (
        f"You are hanging pictures along a school corridor, oldest subject first. They show:"
        f" {'; '.join(rng.shuffled(panels))}. Which goes on hook {hook + 1}?"
    )
    return _choice("corridor", question, panels[hook], neighbours(rng, panels, hook))


def pile_of_jobs(rng: Rng, level: int) -> Problem:
    owners = rng.sample(NAMES, 3 + level)
    pile: list[str] = []
    steps = []
    for owner in owners:
        pile.append(owner)
        steps.append(f"{owner}'s goes on top")
        most = len(pile) - 1 if owner == owners[-1] else min(len(pile) - 1, level // 2)
        for _ in range(rng.integer(0, most)):
            pile.pop()
            steps.append("the top one is taken")
    question = (
        f"You run a repair desk, where jobs wait in a pile. In turn: {', '.join(steps)}."
        " You start on the top job. Whom do you ring to say so?"
    )
    return _choice("pile", question, pile[-1], rng.shuffled(owners))


def handbook(rng: Rng, level: int) -> Problem:
    faults = rng.sample(("leak", "power cut", "broken lock", "stuck lift", "false alarm"), 3)
    people = rng.sample(NAMES, 3 * (level + 1))
    lines = [people[first::3] for first in range(3)]
    rules = [
        f"For a {fault}, call {', or failing that '.join(line)}."
        for fault, line in zip(faults, lines, strict=True)
    ]
    absent = [rng.integer(level // 2, level) for _ in lines]
    away = [name for line, count in zip(lines, absent, strict=True) for name in line[:count]]
    question = (
        f"You are minding an office. {' '.join(rng.shuffled(rules))}"
        f" Away today: {', '.join(rng.shuffled(away)) or 'nobody'}. There is a {faults[0]}."
        " Whom do you call?"
    )
    rivals = [line[count] for line, count in zip(lines, absent, strict=True)]
    return _choice("handbook", question, rivals[0], [*rivals, lines[0][absent[0] - 1]])


JOBS: dict[str, tuple[Generator, ...]] = {
    "arithmetic": (lunch, till),
    "spatial": (walk, patio),
    "temporal": (van, fetch),
    "linguistic": (caption, sign),
    "logical": (table, rota),
    "social": (gift, helpers),
    "factual": (post, corridor),
    "procedural": (pile_of_jobs, handbook),
}
