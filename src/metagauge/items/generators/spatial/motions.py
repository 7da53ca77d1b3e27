"""Shifts, reflections and rotations, of a point or of a square of tiles."""

from collections.abc import Callable

from metagauge.items.generators.quantities import counted
from metagauge.items.problem import Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

Point = tuple[int, int]
Motion = tuple[str, Callable[[int, int], Point]]
SHIFTS = {"right": (1, 0), "left": (-1, 0), "up": (0, 1), "down": (0, -1)}


def transformation(rng: Rng, level: int) -> Problem:
    if level == 1:
        return _shifted_point(rng)
    return rng.pick((_moved_point, _tiles))(rng, level)


def motions(rng: Rng, level: int) -> list[Motion]:
    """Motions of the plane, no two of one kind in a row, since they might cancel."""
    chosen, kind = [], rng.integer(0, 5)
    for _ in range({2: 1, 3: 3, 4: 6, 5: 15}[level]):
        reach = {4: 5, 5: 19}.get(level, 0)
        options = _motions_about(rng, rng.integer(-reach, reach), rng.integer(-reach, reach))
        kind = (kind + rng.integer(1, len(options) - 1)) % len(options)
        chosen.append(options[kind])
    return chosen


def moved(point: Point, steps: list[Motion]) -> Point:
    for _, step in steps:
        point = step(*point)
    return point


def told(steps: list[Motion]) -> str:
    return ", then ".join(words for words, _ in steps)


def _motions_about(rng: Rng, a: int, b: int) -> list[Motion]:
    right, up = rng.integer(2, 9), rng.integer(2, 9)
    centre = f"({a}, {b})" if a or b else "the origin"
    return [
        (f"moved {right} left and {up} up", lambda x, y: (x - right, y + up)),
        (f"reflected in the {f'line x = {a}' if a else 'y-axis'}", lambda x, y: (2 * a - x, y)),
        (f"reflected in the {f'line y = {b}' if b else 'x-axis'}", lambda x, y: (x, 2 * b - y)),
        ("reflected in the line y = x", lambda x, y: (y, x)),
        (f"rotated 90 degrees clockwise about {centre}", lambda x, y: (a + y - b, b - x + a)),
        (f"rotated 90 degrees anticlockwise about {centre}", lambda x, y: (a - y + b, b + x - a)),
    ]


def _shifted_point(rng: Rng) -> Problem:
    way, distance = rng.pick(("right", "right", "up", "up", "left", "down")), rng.integer(1, 3)
    dx, dy = SHIFTS[way]
    x, y = (rng.integer(3, 9) + (distance if step < 0 else 0) for step in (dx, dy))
    question = (
        f"The point x = {x}, y = {y} moves {counted(distance, 'unit')} {way}. "
        f"What is {'x' if dx else 'y'} now?"
    )
    answer = x + dx * distance if dx else y + dy * distance
    return number_problem(rng, "shifted_point", question, answer)


def _moved_point(rng: Rng, level: int) -> Problem:
    x, y = (size * rng.pick((1, -1)) for size in rng.sample(range(1, 10), 2))
    steps, axis = motions(rng, level), rng.integer(0, 1)
    question = f"The point ({x}, {y}) is {told(steps)}. What is its final {'xy'[axis]}-coordinate?"
    answer = moved((x, y), steps)[axis]
    if level <= 3 and abs(answer) in (abs(x), abs(y)):
        # Among mere neighbours, the answer would be the one option named in the question.
        return rival_problem(rng, "moved_point", question, answer, (x, -x, y, -y))
    return number_problem(rng, "moved_point", question, answer, lowest=None)


def _tiles(rng: Rng, level: int) -> Problem:
    size, count = {2: (2, 1), 3: (3, 2), 4: (4, 6), 5: (5, 16)}[level]
    numbers = rng.sample(range(1, 10) if size <= 3 else range(10, 100), size * size)
    grid = [numbers[start : start + size] for start in range(0, size * size, size)]
    rows = [" ".join(map(str, row)) for row in grid]
    steps, kind = [], rng.integer(0, 3)
    for index in range(count):
        if level >= 4 and index % 2:
            one, other = sorted(rng.sample(range(size), 2))
            grid[one], grid[other] = grid[other], grid[one]
            steps.append(f"swap rows {one + 1} and {other + 1}")
            continue
        kind = (kind + rng.integer(1, 3)) % 4
        columns = [list(column) for column in zip(*grid, strict=True)]
        words, grid = (
            ("rotate it 90 degrees clockwise", [column[::-1] for column in columns]),
            ("mirror it left to right", [row[::-1] for row in grid]),
            ("rotate it 90 degrees anticlockwise", columns[::-1]),
            ("mirror it top to bottom", grid[::-1]),
        )[kind]
        steps.append(words)
    row, column = rng.integer(0, size - 1), rng.integer(0, size - 1)
    if level == 2:
        layout = f"A grid has top row {rows[0]} and bottom row {rows[1]}."
        place = f"at the {('top', 'bottom')[row]} {('left', 'right')[column]}"
    else:
        layout = (
            f"A grid has these rows: {' / '.join(rows)}. Rows are always counted from the top "
            "and columns from the left, starting at 1."
        )
        place = f"in row {row + 1}, column {column + 1}"
    question = f"{layout} {', then '.join(steps).capitalize()}. Which number is now {place}?"
    return rival_problem(rng, "tiles", question, grid[row][column], numbers)
