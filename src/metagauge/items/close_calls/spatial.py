"""Space: how much overlapping discs cover, and how often a path crosses itself."""

import math
from itertools import combinations, pairwise

from metagauge.items.close_calls.call import Band, CloseCall, Count, shared_threshold
from metagauge.items.rng import Rng

Point = tuple[int, int]


def discs(rng: Rng, band: Band) -> CloseCall:
    number = rng.integer(22, 27)
    # The radii are shared, so that their sum says nothing and only the overlaps decide.
    radii = [rng.integer(6, 14) for _ in range(number)]

    def draw() -> Count:
        placed = [(rng.integer(15, 84), rng.integer(15, 84), radius) for radius in radii]
        rows = [0] * 100
        for x, y, radius in placed:
            for rise in range(-radius, radius + 1):
                reach = math.isqrt(radius * radius - rise * rise)
                rows[y + rise] |= ((2 << 2 * reach) - 1) << (x - reach)
        setting = (
            f"These discs lie in a plane, each given as (x, y, radius): {_tuples(placed)}."
            " A disc includes its edge."
        )
        return Count(setting, sum(row.bit_count() for row in rows))

    ask = "Do they together cover more than {:,} points with whole-number coordinates?"
    return shared_threshold(rng, band, f"{number}-discs", draw, ask, "They cover {:,} such points.")


def crossings(rng: Rng, band: Band) -> CloseCall:
    number = rng.integer(38, 43)

    def draw() -> Count:
        crossed = None
        while crossed is None:
            path = [(rng.integer(0, 999), rng.integer(0, 999)) for _ in range(number)]
            crossed = _crossings(path)
        return Count(f"A path runs straight from point to point: {_tuples(path)}.", crossed)

    ask, fact = "Do more than {} pairs of its segments cross?", "Exactly {} pairs cross."
    return shared_threshold(rng, band, f"{number}-points", draw, ask, fact)


def _crossings(path: list[Point]) -> int | None:
    """None if a point lies in line with a segment that it does not end, as touching is arguable."""
    sides = []
    for place, ((ax, ay), (bx, by)) in enumerate(pairwise(path)):
        turns = [(bx - ax) * (y - ay) - (by - ay) * (x - ax) for x, y in path]
        if 0 in turns[:place] or 0 in turns[place + 2 :]:
            return None
        sides.append([first * second < 0 for first, second in pairwise(turns)])
    return sum(sides[i][j] and sides[j][i] for i, j in combinations(range(len(sides)), 2))


def _tuples(rows: list[Point] | list[tuple[int, int, int]]) -> str:
    return ", ".join(map(str, rows))
