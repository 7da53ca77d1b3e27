"""Where things lie in relation to one another."""

from dataclasses import replace
from itertools import pairwise

from metagauge.items.generators.quantities import counted, ordinal
from metagauge.items.generators.spatial.routes import CARDINALS, COMPASS
from metagauge.items.problem import Problem, rival_problem
from metagauge.items.rng import Rng

THINGS = (
    "cup", "book", "lamp", "key", "pen", "hat", "ball", "coin", "vase", "bell",
    "fork", "ring", "shoe", "drum", "jar", "clock", "spoon", "brush", "shell", "candle",
)  # fmt: skip
AXES = (
    ("above", "below", "at the top", "at the bottom"),
    ("to the left of", "to the right of", "on the far left", "on the far right"),
    ("north of", "south of", "furthest north", "furthest south"),
)


def relative_position(rng: Rng, level: int) -> Problem:
    problem = rng.pick((_line if level <= 2 else _grid, _row))(rng, level)
    return replace(problem, aliases=(f"the {problem.answer}",))


def _line(rng: Rng, level: int) -> Problem:
    order = rng.sample(THINGS, level + 1)
    before, after, first, last = rng.pick(AXES)
    facts = [
        f"The {one} is {before} the {two}." if rng.chance() else f"The {two} is {after} the {one}."
        for one, two in pairwise(order)
    ]
    answer = rng.pick(order)
    place = {order[0]: first, order[-1]: last}.get(answer, "in the middle")
    question = f"{' '.join(rng.shuffled(facts))} Which object is {place}?"
    return rival_problem(rng, "line", question, answer, order)


def _row(rng: Rng, level: int) -> Problem:
    count, moves = ((4, 0), (4, 1), (5, 3), (7, 7), (10, 16))[level - 1]
    row = rng.sample(THINGS, count)
    facts = [f"From left to right: {', '.join(row)}."]
    for _ in range(moves):
        one, other = rng.sample(range(count), 2)
        if level == 2 or rng.chance(0.3):
            facts.append(f"The {row[one]} and the {row[other]} swap places.")
            row[one], row[other] = row[other], row[one]
            continue
        # Of the two sides of the anchor, never the one where the mover already is.
        side = {other - 1: 1, other + 1: 0}.get(one, rng.integer(0, 1))
        anchor, mover = row[other], row.pop(one)
        row.insert(row.index(anchor) + side, mover)
        facts.append(f"The {mover} is slotted in just {('left', 'right')[side]} of the {anchor}.")
    index = rng.integer(0, count - 1)
    ends = {0: "on the far left", count - 1: "on the far right"}
    place = ends.get(index, f"{ordinal(index + 1)} from the left")
    question = f"{' '.join(facts)} Which object is {'now ' if moves else ''}{place}?"
    return rival_problem(rng, "row", question, row[index], row)


def _winding_path(rng: Rng, count: int) -> list[tuple[int, int]]:
    path = [(0, 0)]
    while len(path) < count:
        x, y = path[-1]
        free = [cell for dx, dy in COMPASS.values() if (cell := (x + dx, y + dy)) not in path]
        path = [*path, rng.pick(free)] if free else [(0, 0)]
    return path


def _grid(rng: Rng, level: int) -> Problem:
    count, nearest = {3: (6, 2), 4: (11, 4), 5: (20, 10)}[level]
    things, cells = rng.sample(THINGS, count), _winding_path(rng, count)
    facts = []
    for pair in pairwise(range(count)):
        one, other = rng.shuffled(pair)
        step = (cells[one][0] - cells[other][0], cells[one][1] - cells[other][1])
        direction = next(name for name in CARDINALS if COMPASS[name] == step)
        facts.append(f"the {things[one]} is just {direction} of the {things[other]}")
    target = rng.integer(nearest, count - 1)
    x, y = cells[target]
    offsets = ((x, "east" if x > 0 else "west"), (y, "north" if y > 0 else "south"))
    place = " and ".join(f"{counted(abs(size), 'square')} {way}" for size, way in offsets if size)
    question = (
        'On a grid, where "just" means on the next square: '
        f"{'; '.join(rng.shuffled(facts))}. Which object is {place} of the {things[0]}?"
    )
    return rival_problem(rng, "grid", question, things[target], things[nearest:])
