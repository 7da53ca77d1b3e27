"""Plane figures and solids."""

from itertools import pairwise, product

from metagauge.items.generators.cast import listed
from metagauge.items.generators.spatial.routes import CARDINALS
from metagauge.items.problem import Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

COLOURS = ("red", "blue", "green", "yellow", "white", "black", "pink", "brown", "purple", "orange")
FACES = ("top", "bottom", *CARDINALS)


def plane_geometry(rng: Rng, level: int) -> Problem:
    if level <= 2:
        return rng.pick((_rectangle, _triangle))(rng, level)
    return rng.pick((_polygon, _overlap))(rng, level)


def solid_geometry(rng: Rng, level: int) -> Problem:
    templates = {
        1: (_layers, _upturned_cube),
        2: (_box, _prism),
        3: (_painted_block, _rolling_cube),
    }
    return rng.pick(templates.get(level, (_tunnels, _rolling_cube)))(rng, level)


def _rectangle(rng: Rng, level: int) -> Problem:
    unit, width = rng.pick(("cm", "m")), rng.integer(2, 8)
    length = rng.integer(width + 1, 9) if level == 1 else rng.integer(11, 25)
    facts = f"A rectangle is {length} {unit} long and {width} {unit} wide."
    if level == 1 or rng.chance():
        question, answer = f"{facts} What is its area in square {unit}?", length * width
    else:
        question, answer = f"{facts} What is its perimeter in {unit}?", 2 * (length + width)
    return number_problem(rng, "rectangle", question, answer, step=2)


def _triangle(rng: Rng, level: int) -> Problem:
    if level == 2:
        first, second = rng.integer(20, 80), rng.integer(20, 80)
        question = (
            f"Two angles of a triangle are {first} and {second} degrees. "
            "How many degrees is the third angle?"
        )
        return number_problem(rng, "third_angle", question, 180 - first - second, step=5)
    while True:
        sides = [rng.integer(2, 8) for _ in range(3)]
        if 2 * max(sides) < sum(sides):
            question = f"A triangle has sides of {listed(sides)} cm. What is its perimeter in cm?"
            return number_problem(rng, "perimeter", question, sum(sides))


def _polygon(rng: Rng, level: int) -> Problem:
    count, size = {3: (4, 12), 4: (7, 20), 5: (15, 98)}[level]
    middle = size // 2
    while True:
        # One chain of corners stays below the middle and one above, so no two sides cross.
        left, *inner, right = sorted(rng.sample(range(size + 1), count))
        upper = sorted(rng.sample(inner, len(inner) // 2), reverse=True)
        corners = [
            (left, middle),
            *((x, rng.integer(0, middle - 1)) for x in inner if x not in upper),
            (right, middle),
            *((x, rng.integer(middle + 1, size)) for x in upper),
        ]
        sides = list(pairwise([*corners, corners[0]]))
        doubled = sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in sides)
        if doubled % 2 == 0 and doubled >= 6:
            break
    first = rng.integer(0, count - 1)
    question = (
        f"A polygon joins the points {listed(corners[first:] + corners[:first])} in that order, "
        "and then returns to the first. What is its area?"
    )
    return number_problem(rng, "polygon", question, doubled // 2)


def _overlap(rng: Rng, level: int) -> Problem:
    count, size = {3: (2, 10), 4: (4, 16), 5: (9, 40)}[level]
    while True:
        covered: set[tuple[int, int]] = set()
        rectangles, summed = [], 0
        for _ in range(count):
            width, height = rng.integer(3, size // 2 + 1), rng.integer(3, size // 2 + 1)
            x, y = rng.integer(0, size - width), rng.integer(0, size - height)
            covered.update(product(range(x, x + width), range(y, y + height)))
            rectangles.append(f"({x}, {y}) to ({x + width}, {y + height})")
            summed += width * height
        if summed > len(covered):
            break
    question = (
        "Rectangles with sides parallel to the axes are given by opposite corners: "
        f"{'; '.join(rectangles)}. What area do they cover together, counting overlaps once?"
    )
    return number_problem(rng, "overlap", question, len(covered))


def _layers(rng: Rng, level: int) -> Problem:
    layers, cubes = rng.integer(2, 5), rng.integer(3, 9)
    question = (
        f"A {rng.pick(('tower', 'wall', 'stack', 'block'))} has {layers} layers, with {cubes} "
        "cubes in each layer. How many cubes does it have?"
    )
    return number_problem(rng, "layers", question, layers * cubes, step=layers)


def _upturned_cube(rng: Rng, level: int) -> Problem:
    colours, faces = rng.sample(COLOURS, 2), rng.shuffled(("top", "bottom"))
    asked = rng.integer(0, 1)
    question = (
        f"The {faces[0]} of a cube is {colours[0]} and the {faces[1]} is {colours[1]}. "
        f"It is turned upside down. What colour is the {faces[asked]} now?"
    )
    return rival_problem(rng, "upturned_cube", question, colours[1 - asked], colours)


def _box(rng: Rng, level: int) -> Problem:
    length, width, height = rng.integer(5, 12), rng.integer(2, 5), rng.integer(2, 9)
    question = (
        f"A box is {length} cm long, {width} cm wide and {height} cm high. "
        "What is its volume in cubic cm?"
    )
    # A whole slice apart, so that the foils are as round as the answer.
    return number_problem(rng, "box", question, length * width * height, step=width * height)


def _prism(rng: Rng, level: int) -> Problem:
    sides = rng.integer(3, 30)
    solid, part, answer, step = rng.pick(
        (
            ("prism", "faces", sides + 2, 1),
            ("prism", "edges", 3 * sides, 3),
            ("prism", "vertices", 2 * sides, 2),
            ("pyramid", "faces", sides + 1, 1),
            ("pyramid", "edges", 2 * sides, 2),
            ("pyramid", "vertices", sides + 1, 1),
        )
    )
    question = (
        f"The base of a {solid} has {sides} sides. How many {part} does the whole {solid} have?"
    )
    return number_problem(rng, "prism", question, answer, step=step)


def _painted_block(rng: Rng, level: int) -> Problem:
    a, b, c = (rng.integer(2, 9) for _ in range(3))  # each edge, less its two end cubes
    painted, answer, step = rng.pick(
        (
            ("no painted face", a * b * c, max(2, a * b * c // max(a, b, c, 4))),
            ("exactly one painted face", 2 * (a * b + b * c + a * c), 2),
            ("exactly two painted faces", 4 * (a + b + c), 4),
        )
    )
    question = (
        f"A block measuring {a + 2} by {b + 2} by {c + 2} is painted on all six sides and cut "
        f"into unit cubes. How many of the cubes have {painted}?"
    )
    return number_problem(rng, "painted_block", question, answer, step=step)


def _tunnels(rng: Rng, level: int) -> Problem:
    count, size = (5, rng.integer(4, 5)) if level == 4 else (22, rng.integer(6, 8))
    places = range(1, size + 1)
    removed: set[tuple[int, ...]] = set()
    rows = []
    for axis, first, second in rng.sample(product(range(3), places, places), count):
        fixed = (first, second)
        removed.update((*fixed[:axis], place, *fixed[axis:]) for place in places)
        one, other = (name for name in "xyz" if name != "xyz"[axis])
        rows.append(f"{one}={first} and {other}={second}")
    if len(removed) == count * size:  # no two tunnels cross, so there is nothing to picture
        return _tunnels(rng, level)
    question = (
        f"A large cube is built of unit cubes, whose coordinates x, y and z each run from 1 to "
        f"{size}. Tunnels are drilled that remove every unit cube with: {'; '.join(rows)}. "
        "How many unit cubes remain?"
    )
    return number_problem(rng, "tunnels", question, size**3 - len(removed))


def _rolling_cube(rng: Rng, level: int) -> Problem:
    colours = rng.sample(COLOURS, 6)
    cube = dict(zip(FACES, colours, strict=True))
    facts = listed(f"{face} {cube[face]}" for face in rng.shuffled(FACES))
    heading, rolls = rng.integer(0, 3), []
    for _ in range({3: 2, 4: 7, 5: 24}[level]):
        heading = (heading + rng.pick((0, 1, 1, 3, 3))) % 4
        front, back = CARDINALS[heading], CARDINALS[heading - 2]
        cube |= {front: cube["top"], "bottom": cube[front], back: cube["bottom"], "top": cube[back]}
        rolls.append(front)
    asked = rng.pick(FACES)
    question = (
        f"A cube on a table has these faces: {facts}. It rolls over one edge at a time, a quarter "
        f"turn each, in these directions: {', '.join(rolls)}. What colour is the {asked} face now?"
    )
    return rival_problem(rng, "rolling_cube", question, cube[asked], colours)
