"""The spatial halves of two-domain chains."""

from metagauge.items.generators.spatial.motions import motions, moved, told
from metagauge.items.generators.spatial.routes import CARDINALS, route
from metagauge.items.problem import LINK_VALUES, Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

LANDMARKS = ("well", "tent", "flag", "gate", "tree", "barn", "pond", "tower")


def lead(rng: Rng, level: int) -> Problem:
    answer, base = rng.pick(LINK_VALUES), rng.pick(LANDMARKS)
    while True:
        words, progress = route(rng, level, "m", 9 if level < 5 else 19)
        if directions := [way for way in CARDINALS if progress[way] == answer]:
            question = (
                f"A robot at a {base} {words} "
                f"How many metres {rng.pick(directions)} of the {base} does it stop?"
            )
            return rival_problem(rng, "robot", question, answer, LINK_VALUES)


def follow(rng: Rng, level: int, value: int, shown: str) -> Problem:
    if level == 1:
        first, second, third = rng.sample(LANDMARKS, 3)
        way, distance = rng.pick(CARDINALS), rng.integer(2, 9)
        question = (
            f"A {second} is {shown} metres {way} of a {first}. A {third} is {distance} metres "
            f"further {way}. How many metres is the {third} from the {first}?"
        )
        return number_problem(rng, "landmarks", question, value + distance)
    if level == 2:
        place, other = rng.pick(("garden", "yard", "field", "lawn", "pool")), rng.integer(3, 25)
        question = (
            f"A rectangular {place} measures {shown} metres by {other} metres. "
            "How many metres is it all the way round its edge?"
        )
        return number_problem(rng, "way_round", question, 2 * (value + other), step=2)
    y, steps = rng.integer(13, 29) * rng.pick((1, -1)), motions(rng, level)
    # The motions may swap the axes: ask for the one on which the starting x ends up.
    axis = 0 if moved((0, y), steps)[0] != moved((1, y), steps)[0] else 1
    question = (
        f"A marker starts at x = {shown}, y = {y}. It is {told(steps)}. "
        f"At what value of {'xy'[axis]} does it end?"
    )
    return number_problem(rng, "marker", question, moved((value, y), steps)[axis], lowest=None)
