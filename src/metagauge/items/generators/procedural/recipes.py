"""The order of a recipe's steps, and the amounts that they leave."""

from metagauge.items.generators.cast import COLOURS
from metagauge.items.problem import Problem, number_problem, rival_problem
from metagauge.items.rng import Rng

_INGREDIENTS = (
    "salt", "rice", "milk", "flour", "sugar", "butter", "honey", "oil", "pepper", "garlic",
    "ginger", "cream", "cheese", "water", "vinegar", "basil", "mint", "yeast",
)  # fmt: skip


def recipes(rng: Rng, level: int) -> Problem:
    if level == 1:
        order, asked = rng.sample(_INGREDIENTS, 4), rng.integer(1, 4)
        steps = " ".join(f"Step {n}: add {food}." for n, food in enumerate(order, 1))
        question = f"{steps} What is added in step {asked}?"
        return rival_problem(rng, "read_step", question, order[asked - 1], order)
    return _scrambled(rng, level) if rng.chance() else _bowls(rng, level)


def _scrambled(rng: Rng, level: int) -> Problem:
    """Notes that tie each ingredient to an earlier-placed one, which fixes the whole order."""
    count = {2: 4, 3: 6, 4: 10, 5: 18}[level]
    order = rng.sample(_INGREDIENTS, count)
    places = list(range(count)) if level <= 3 else rng.shuffled(range(count))
    notes = []
    for known in range(1, count):
        a, b = rng.shuffled((places[known - 1], places[known]))
        gap = "just" if abs(a - b) == 1 else f"{abs(a - b)} steps"
        notes.append(f"Add {order[a]} {gap} {'after' if a > b else 'before'} {order[b]}.")
    asked = rng.integer(1, count)
    question = (
        f"A recipe adds {count} ingredients, one per step. {' '.join(rng.shuffled(notes))} "
        f"What is added in step {asked}?"
    )
    return rival_problem(rng, "scrambled", question, order[asked - 1], order)


def _bowls(rng: Rng, level: int) -> Problem:
    count, pours = {2: (2, 1), 3: (2, 3), 4: (3, 8), 5: (4, 19)}[level]
    bowls = rng.sample(COLOURS, count)
    spoons = {bowl: rng.integer(6, 12 * level - 4) for bowl in bowls}
    opening = ", ".join(f"{bowl} {spoons[bowl]}" for bowl in bowls)
    steps, filled = [], bowls[0]
    for _ in range(pours):
        source = rng.pick([bowl for bowl in bowls if spoons[bowl] >= 6])
        filled = rng.pick([bowl for bowl in bowls if bowl != source])
        if level >= 3 and spoons[source] % 2 == 0:
            amount, words = spoons[source] // 2, "half of"
        else:
            amount = rng.integer(2, min(spoons[source] - 3, 15))
            words = f"{amount} from"
        steps.append(f"Pour {words} {source} into {filled}.")
        spoons[source] -= amount
        spoons[filled] += amount
    asked = rng.pick((source, filled))
    question = (
        f"Bowls hold these spoonfuls of {rng.pick(('milk', 'oil', 'water', 'cream'))}: {opening}. "
        f"{' '.join(steps)} How many spoonfuls are now in the {asked} bowl?"
    )
    return number_problem(rng, "bowls", question, spoons[asked])
