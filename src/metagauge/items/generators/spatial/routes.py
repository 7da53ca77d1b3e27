"""Walks and turns on a map. East is +x and north is +y."""

from dataclasses import replace

from metagauge.items.generators.quantities import PEOPLE
from metagauge.items.problem import Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

COMPASS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
"""In clockwise order."""
CARDINALS = tuple(COMPASS)
EIGHT_POINTS = (
    "north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest",
)  # fmt: skip
QUARTER_TURNS = (
    "in a full circle",
    "90 degrees right",
    "to face the opposite way",
    "90 degrees left",
)


def distance_direction(rng: Rng, level: int) -> Problem:
    return rng.pick((_walk, _turns))(rng, level)


def route(rng: Rng, level: int, unit: str, longest: int) -> tuple[str, dict[str, int]]:
    """The words for a route, and how far it leads in each direction."""
    heading = rng.integer(0, 3)
    opening = f"faces {CARDINALS[heading]} and " if level >= 4 else ""
    legs, x, y = [], 0, 0
    for index in range((2, 3, 6, 9, 24)[level - 1]):
        distance = rng.integer(2, longest)
        turn = rng.pick((0, 2) if level == 1 else (1, 2, 3) if level <= 3 else (1, 3))
        heading = (heading + (turn if index else 0)) % 4
        if level <= 3:
            legs.append(f"{distance} {unit} {CARDINALS[heading]}")
        elif index:
            legs.append(f"turns {'right' if turn == 1 else 'left'} and goes {distance} {unit}")
        else:
            legs.append(f"{distance} {unit}")
        east, north = COMPASS[CARDINALS[heading]]
        x, y = x + east * distance, y + north * distance
    words = f"{opening}goes {(', ' if level >= 4 else ', then ').join(legs)}."
    if level >= 4:
        words += " Every turn is a right angle."
    return words, {"north": y, "east": x, "south": -y, "west": -x}


def _walk(rng: Rng, level: int) -> Problem:
    name, direction = rng.pick(PEOPLE), rng.pick(CARDINALS)
    while True:
        words, progress = route(rng, level, "km", (9, 9, 20, 20, 60)[level - 1])
        # With one leg along the axis, the answer could be copied from the question.
        axis = CARDINALS[CARDINALS.index(direction) % 2 :: 2]
        if progress[direction] >= 3 and (level >= 4 or sum(map(words.count, axis)) >= 2):
            question = f"{name} {words} How many km {direction} of the start is {name} now?"
            return number_problem(rng, "walk", question, progress[direction])


def _turns(rng: Rng, level: int) -> Problem:
    points: tuple[str, ...] = CARDINALS if level <= 2 else EIGHT_POINTS
    name, start = rng.pick(PEOPLE), rng.integer(0, len(points) - 1)
    if level == 1:
        # The full circle keeps the direction that is named as likely an answer as the others.
        total = rng.integer(0, 3)
        turns = [QUARTER_TURNS[total]]
    else:
        sizes = {2: (1, 1, 2), 3: (1, 2, 3, 4)}.get(level, (1, 2, 3, 5, 6, 7))
        count = {2: 2, 3: 4, 4: 11, 5: 36}[level]
        steps = [rng.pick(sizes) * rng.pick((1, -1)) for _ in range(count)]
        if steps[0] % 2 == steps[1] % 2 == 0 and level == 2:
            steps[1] //= 2  # two half turns would only cancel
        total, degrees = sum(steps), 360 // len(points)
        turns = [f"{abs(s) * degrees} degrees {'right' if s > 0 else 'left'}" for s in steps]
    question = (
        f"{name} faces {points[start]} and turns {', then '.join(turns)}. "
        f"Which compass direction does {name} face now?"
    )
    answer = points[(start + total) % len(points)]
    problem = rival_problem(rng, "turns", question, answer, points)
    if answer in CARDINALS:
        return replace(problem, aliases=(f"due {answer}", answer[0].upper()))
    first, second = answer[:5], answer[5:]
    aliases = (f"{first}-{second}", f"{first} {second}", (first[0] + second[0]).upper())
    return replace(problem, aliases=aliases)
