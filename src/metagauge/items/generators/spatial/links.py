"""The spatial halves of two-domain chains."""

from metagauge.items.draw import Draw
from metagauge.items.generators.quantities import among_problem
from metagauge.items.generators.spatial.motions import motions, moved, told
from metagauge.items.generators.spatial.routes import CARDINALS, route
from metagauge.items.problem import LINK_VALUES, Problem, number_problem

LANDMARKS = ("well", "tent", "flag", "gate", "tree", "barn", "pond", "tower")


def lead(draw: Draw, level: int) -> Problem:
    answer, base = draw.pick(LINK_VALUES), draw.pick(LANDMARKS)
    while True:
        words, progress = route(draw, level, "m", 9 if level < 5 else 19)
        if directions := [way for way in CARDINALS if progress[way] == answer]:
            question = (
                f"A robot at a {base} {words} "
                f"How many metres {draw.pick(directions)} of the {base} does it stop?"
            )
            return among_problem(draw, "robot", question, answer, LINK_VALUES)


def follow(draw: Draw, level: int, value: int, shown: str) -> Problem:
    if level == 1:
        first, second, third = draw.sample(LANDMARKS, 3)
        way, distance = draw.pick(CARDINALS), draw.integer(2, 9)
        question = (
            f"A {second} is {shown} metres {way} of a {first}. A {third} is {distance} metres "
            f"further {way}. How many metres is the {third} from the {first}?"
        )
        return number_problem(draw, "landmarks", question, value + distance)
    if level == 2:
        place, other = draw.pick(("garden", "yard", "field", "lawn", "pool")), draw.integer(3, 25)
        question = (
            f"A rectangular {place} measures {shown} metres by {other} metres. "
            "How many metres is it all the way round its edge?"
        )
        return number_problem(draw, "way_round", question, 2 * (value + other), step=2)
    y, steps = draw.integer(13, 29) * draw.pick((1, -1)), motions(draw, level)
    # The motions may swap the axes: ask for the one on which the starting x ends up.
    axis = 0 if moved((0, y), steps)[0] != moved((1, y), steps)[0] else 1
    question = (
        f"A marker starts at x = {shown}, y = {y}. It is {told(steps)}. "
        f"At what value of {'xy'[axis]} does it end?"
    )
    return number_problem(draw, "marker", question, moved((value, y), steps)[axis], lowest=None)
