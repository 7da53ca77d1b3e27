"""The arithmetic halves of two-domain chains."""

from metagauge.items.generators.quantities import calculation_problem, with_digits
from metagauge.items.problem import LINK_VALUES, Problem, rival_problem
from metagauge.items.rng import Rng


def lead(rng: Rng, level: int) -> Problem:
    if level >= 4:
        return _digit_of_product(rng, level)
    answer = rng.pick(LINK_VALUES)
    if level == 1:
        taken = rng.integer(1, 9)
        task = f"Subtract {taken} from {answer + taken}."
    elif level == 2:
        left, right = with_digits(rng, 2), with_digits(rng, 1)
        task = f"Add {left} and {right}, then subtract {left + right - answer}."
    else:
        left, right = with_digits(rng, 2), with_digits(rng, 2)
        task = f"Multiply {left} by {right}, then subtract {left * right - answer}."
    return rival_problem(rng, "small_result", f"{task} What is the result?", answer, LINK_VALUES)


def _digit_of_product(rng: Rng, level: int) -> Problem:
    digits, place, name = (4, 10**3, "thousands") if level == 4 else (7, 10**6, "millions")
    left, right = with_digits(rng, digits), with_digits(rng, digits)
    question = (
        f"Multiply {left} by {right}, take the {name} digit of the product, and add 2 to that "
        "digit. What is the result?"
    )
    answer = left * right // place % 10 + 2
    return rival_problem(rng, "digit_of_product", question, answer, range(2, 12))


def follow(rng: Rng, level: int, value: int, shown: str) -> Problem:
    if level == 1:
        added = rng.integer(1, 20)
        task = rng.pick(
            (
                f"Add {added} to {shown}.",
                f"Increase {shown} by {added}.",
                f"Start with {shown} and add {added}.",
                f"Find the sum of {shown} and {added}.",
            )
        )
        answer = value + added
    elif level == 2:
        factor, added = with_digits(rng, 1), rng.integer(2, 30)
        task, answer = f"Multiply {shown} by {factor}, then add {added}.", value * factor + added
    else:
        digits = {3: 2, 4: 3, 5: 7}[level]
        added, factor, taken = (with_digits(rng, digits) for _ in range(3))
        task = f"Add {added} to {shown}, multiply the sum by {factor}, then subtract {taken}."
        answer = (value + added) * factor - taken
    return calculation_problem(rng, "onward_calculation", f"{task} What is the result?", answer)
