"""The order of a recipe's steps, and the amounts that they leave."""

from metagauge.items.draw import Draw
from metagauge.items.generators.cast import COLOURS, rival_problem
from metagauge.items.problem import Problem, number_problem

_INGREDIENTS = (
    "salt", "rice", "milk", "flour", "sugar", "butter", "honey", "oil", "pepper", "garlic",
    "ginger", "cream", "cheese", "water", "vinegar", "basil", "mint", "yeast",
)  # fmt: skip


def recipes(draw: Draw, level: int) -> Problem:
    if level == 1:
        order, asked = draw.sample(_INGREDIENTS, 4), draw.integer(1, 4)
        steps = " ".join(f"Step {n}: add {food}." for n, food in enumerate(order, 1))
        question = f"{steps} What is added in step {asked}?"
        return rival_problem(draw, "read_step", question, order[asked - 1], order)
    return _scrambled(draw, level) if draw.chance() else _bowls(draw, level)


def _scrambled(draw: Draw, level: int) -> Problem:
    """Notes that tie each ingredient to an earlier-placed one, which fixes the whole order."""
    count = {2: 4, 3: 6, 4: 10, 5: 18}[level]
    order = draw.sample(_INGREDIENTS, count)
    places = list(range(count)) if level <= 3 else draw.shuffled(range(count))
    notes = []
    for known in range(1, count):
        a, b = draw.shuffled((places[known - 1], places[known]))
        gap = "just" if abs(a - b) == 1 else f"{abs(a - b)} steps"
        notes.append(f"Add {order[a]} {gap} {'after' if a > b else 'before'} {order[b]}.")
    asked = draw.integer(1, count)
    question = (
        f"A recipe adds {count} ingredients, one per step. {' '.join(draw.shuffled(notes))} "
        f"What is added in step {asked}?"
    )
    return rival_problem(draw, "scrambled", question, order[asked - 1], order)


def _bowls(draw: Draw, level: int) -> Problem:
    count, pours = {2: (2, 1), 3: (2, 3), 4: (3, 8), 5: (4, 19)}[level]
    bowls = draw.sample(COLOURS, count)
    spoons = {bowl: draw.integer(6, 12 * level - 4) for bowl in bowls}
    opening = ", ".join(f"{bowl} {spoons[bowl]}" for bowl in bowls)
    steps, filled = [], bowls[0]
    for _ in range(pours):
        source = draw.pick([bowl for bowl in bowls if spoons[bowl] >= 6])
        filled = draw.pick([bowl for bowl in bowls if bowl != source])
        if level >= 3 and spoons[source] % 2 == 0:
            amount, words = spoons[source] // 2, "half of"
        else:
            amount = draw.integer(2, min(spoons[source] - 3, 15))
            words = f"{amount} from"
        steps.append(f"Pour {words} {source} into {filled}.")
        spoons[source] -= amount
        spoons[filled] += amount
    asked = draw.pick((source, filled))
    question = (
        f"Bowls hold these spoonfuls of {draw.pick(('milk', 'oil', 'water', 'cream'))}: {opening}. "
        f"{' '.join(steps)} How many spoonfuls are now in the {asked} bowl?"
    )
    return number_problem(draw, "bowls", question, spoons[asked])
