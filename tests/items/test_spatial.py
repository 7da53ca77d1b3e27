"""Spatial keys, worked out again from the question's text with complex numbers and matrices."""

import re
from fractions import Fraction
from itertools import combinations, permutations, product
from math import gcd, prod

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from metagauge.items.generators.spatial import DOMAIN
from tests.items.solving import check_keys, numbers, only, rank

HEADINGS = {"east": 1, "north": 1j, "west": -1, "south": -1j}
SHIFTS = {"right": 1, "up": 1j, "left": -1, "down": -1j}
NORMALS = {
    "top": (0, 0, 1),
    "bottom": (0, 0, -1),
    **{name: (int(way.real), int(way.imag), 0) for name, way in HEADINGS.items()},
}


def pairs(text):
    found = numbers(text)
    return list(zip(found[::2], found[1::2], strict=True))


def walk(question):
    story, asked = question.split("How many")
    position, heading = 0, None
    for start, turn, distance, way in re.findall(
        r"faces (\w+)|turns (\w+)|(\d+) k?m(?: (\w+))?", story
    ):
        if turn:
            heading *= {"left": 1j, "right": -1j}[turn]
        else:
            heading = HEADINGS.get(start or way, heading)
            position += heading * int(distance or 0)
    return round((position / HEADINGS[asked.split()[1]]).real)


def turns(question):
    bearings = {"north": 0, "east": 90, "south": 180, "west": 270}
    bearings |= {"northeast": 45, "southeast": 135, "southwest": 225, "northwest": 315}
    bearing = bearings[question.split()[2]] + 180 * ("opposite" in question)
    for degrees, side in re.findall(r"(\d+) degrees (\w+)", question):
        bearing += int(degrees) * {"right": 1, "left": -1}[side]
    return only(name for name in bearings if bearings[name] == bearing % 360)


def rectangle(question):
    length, width = numbers(question)
    return length * width if "area" in question else length + width + length + width


def perimeter(question):
    a, b, c = sorted(numbers(question))
    assert a + b > c
    return a + b + c


def polygon(question):
    """Pick's theorem, after a check that no sides cross."""
    corners = pairs(question)
    sides = list(zip(corners, corners[1:] + corners[:1], strict=True))

    def side_of(a, b, point):
        return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])

    for (a, b), (c, d) in combinations(sides, 2):
        assert side_of(a, b, c) * side_of(a, b, d) >= 0 or side_of(c, d, a) * side_of(c, d, b) >= 0
    x, y = np.mgrid[:100, :100]
    inside, on_edge = np.zeros(x.shape, bool), np.zeros(x.shape, bool)
    for a, b in (sorted(side) for side in sides):
        height = side_of(a, b, (x, y))
        inside ^= (a[0] <= x) & (x < b[0]) & (height > 0)
        on_edge |= (a[0] <= x) & (x <= b[0]) & (height == 0)
    boundary = sum(gcd(a[0] - b[0], a[1] - b[1]) for a, b in sides)
    return int((inside & ~on_edge).sum()) + Fraction(boundary, 2) - 1


def overlap(question):
    """Inclusion and exclusion."""
    boxes, area = [numbers(box) for box in question.split(";")], 0
    for size in range(1, len(boxes) + 1):
        for group in combinations(boxes, size):
            lefts, bottoms, rights, tops = zip(*group, strict=True)
            shared = max(0, min(rights) - max(lefts)) * max(0, min(tops) - max(bottoms))
            area += shared if size % 2 else -shared
    return area


def upturned_cube(question):
    asked = question.split()[-2]
    faces = re.findall(r"(top|bottom)(?: of a cube)? is (\w+)", question)
    return only(colour for face, colour in faces if face != asked)


def prism(question):
    """Builds the solid, and lets Euler's formula count its edges."""
    ring = np.exp(2j * np.pi * np.arange(sides := only(numbers(question))) / sides)
    points = [(z.real, z.imag, 0) for z in ring]
    points += [(z.real, z.imag, 1) for z in ring] if "prism" in question else [(0, 0, 1)]
    hull = ConvexHull(points)
    faces, vertices = len({tuple(plane) for plane in hull.equations.round(6)}), len(hull.vertices)
    counts = {"faces": faces, "vertices": vertices, "edges": faces + vertices - 2}
    return counts[re.search(r"How many (\w+)", question)[1]]


def painted_block(question):
    sizes = numbers(question)
    wanted = {"no": 0, "one": 1, "two": 2}[question.split()[-3]]
    return sum(
        sum(place in (0, size - 1) for place, size in zip(cube, sizes, strict=True)) == wanted
        for cube in product(*map(range, sizes))
    )


def tunnels(question):
    cubes = np.ones((numbers(question)[1],) * 3, bool)
    for one, first, other, second in re.findall(r"(\w)=(\d) and (\w)=(\d)", question):
        fixed = {one: int(first) - 1, other: int(second) - 1}
        cubes[tuple(fixed.get(axis, slice(None)) for axis in "xyz")] = False
    return cubes.sum()


def rolling_cube(question):
    faces, rolls, asked = question.split(". ")
    turn = Rotation.identity()
    for way in rolls.split(": ")[1].split(", "):
        turn = Rotation.from_rotvec(np.cross(NORMALS["top"], NORMALS[way]) * np.pi / 2) * turn
    return only(
        colour
        for face, colour in re.findall(rf"({'|'.join(NORMALS)}) (\w+)", faces)
        if np.allclose(turn.apply(NORMALS[face]), NORMALS[asked.split()[-3]])
    )


def line(question):
    facts = re.findall(r"The (\w+) is (?:to the )?(\w+)(?: of)? the (\w+)\.", question)
    order = only(
        order
        for order in permutations({thing for one, _, two in facts for thing in (one, two)})
        if all(
            (order.index(one) < order.index(two)) == (way in ("above", "left", "north"))
            for one, way, two in facts
        )
    )
    place = question.split()[-1].rstrip("?")
    if place == "middle":
        return only(order[1:-1])
    return order[0 if place in ("top", "left", "north") else -1]


def row(question):
    start, *moves, asked = question.split(". ")
    places = {thing: Fraction(n) for n, thing in enumerate(start.split(": ")[1].split(", "))}
    for number, move in enumerate(moves, 1):
        one, other = re.findall(r"[Tt]he (\w+)", move)
        if "swap" in move:
            places[one], places[other] = places[other], places[one]
        else:
            places[one] = places[other] + Fraction(1 if "right" in move else -1, 3**number)
    order = sorted(places, key=places.get)
    if "far" in asked:
        return order[0 if "left" in asked else -1]
    return order[rank(asked.split()[-4]) - 1]


def grid(question):
    facts = re.findall(r"the (\w+) is just (\w+) of the (\w+)", question)
    cells = {question.split()[-1].rstrip("?"): 0}
    for _, (one, way, other) in product(facts, facts):
        if other in cells:
            cells[one] = cells[other] + HEADINGS[way]
        elif one in cells:
            cells[other] = cells[one] - HEADINGS[way]
    assert len(set(cells.values())) == len(facts) + 1
    asked = sum(int(n) * HEADINGS[way] for n, way in re.findall(r"(\d+) squares? (\w+)", question))
    return only(thing for thing in cells if cells[thing] == asked)


def point(question):
    z = complex(*numbers(question)[:2])
    for step in re.split(r" (?=moved|moves|reflected|rotated)", question)[1:]:
        if step.startswith("move"):
            z += sum(
                int(n) * SHIFTS[way] for n, way in re.findall(r"(\d+) (?:units? )?(\w+)", step)
            )
        elif step.startswith("rotated"):
            centre = complex(*numbers(step)[1:])
            z = centre + (z - centre) * (1j if "anticlockwise" in step else -1j)
        else:
            offset = sum(numbers(step))
            if "y = x" in step:
                anchor, along = 0, 1 + 1j
            elif "y-axis" in step or "x =" in step:
                anchor, along = offset, 1j
            else:
                anchor, along = offset * 1j, 1
            z = anchor + along * ((z - anchor) / along).conjugate()
    axis = re.search(r"(?:final|What is|value of) ([xy])\b", question)[1]
    return round(z.real if axis == "x" else z.imag)


def tiles(question):
    layout, *_, steps, asked = question.lower().split(". ")
    found = numbers(layout)
    square = np.reshape(found, (round(len(found) ** 0.5), -1))
    for step in steps.split(", then "):
        if step.startswith("rotate"):
            square = np.rot90(square, 1 if "anticlockwise" in step else -1)
        elif step.startswith("mirror"):
            square = np.fliplr(square) if "left to right" in step else np.flipud(square)
        else:
            rows = [number - 1 for number in numbers(step)]
            square[rows] = square[rows[::-1]]
    down, across = numbers(asked) or (1 + ("bottom" in asked), 1 + ("right" in asked))
    return square[down - 1, across - 1]


def landmarks(question):
    legs = re.findall(r"(\d+) metres (?:further )?(\w+)", question)
    return round(abs(sum(int(distance) * HEADINGS[way] for distance, way in legs)))


SOLVERS = {
    **dict.fromkeys(("walk", "robot"), walk),
    **dict.fromkeys(("rectangle", "way_round"), rectangle),
    **dict.fromkeys(("layers", "box"), lambda text: prod(numbers(text))),
    **dict.fromkeys(("shifted_point", "moved_point", "marker"), point),
    "turns": turns,
    "perimeter": perimeter,
    "third_angle": lambda text: 180 - sum(numbers(text)),
    "polygon": polygon,
    "overlap": overlap,
    "upturned_cube": upturned_cube,
    "prism": prism,
    "painted_block": painted_block,
    "tunnels": tunnels,
    "rolling_cube": rolling_cube,
    "line": line,
    "row": row,
    "grid": grid,
    "tiles": tiles,
    "landmarks": landmarks,
}


@pytest.mark.parametrize("part", [*DOMAIN.subcategories, "lead", "follow"])
def test_keys_follow_from_the_text(part):
    check_keys(DOMAIN, part, SOLVERS)
