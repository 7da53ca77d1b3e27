"""Numbers and foils for the arithmetic, temporal and spatial domains."""

from metagauge.items.problem import Problem, number_problem
from metagauge.items.rng import Rng

PEOPLE = (
    "Ana", "Ben", "Carl", "Dora", "Eli", "Fay", "Gus", "Hana", "Ivan", "Jade", "Kai", "Lena",
    "Max", "Nina", "Omar", "Pia", "Raj", "Sara", "Tom", "Uma", "Vera", "Wes", "Yara", "Zoe",
)  # fmt: skip


def with_digits(rng: Rng, count: int) -> int:
    """A number of `count` digits that does not end in 0 or 1, which would make it easier."""
    tens = rng.integer(10 ** (count - 2), 10 ** (count - 1) - 1) if count > 1 else 0
    return 10 * tens + rng.integer(2, 9)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def ordinal(number: int) -> str:
    if number <= 5:
        return ("first", "second", "third", "fourth", "fifth")[number - 1]
    teen = number % 100 in (11, 12, 13)
    return f"{number}{'th' if teen else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def calculation_problem(rng: Rng, template: str, question: str, answer: int) -> Problem:
    """Foils differ in the middle digits, since the first and last can be had by shortcuts."""
    step = 1 if answer < 40 else 10 ** max(1, (len(str(answer)) - 1) // 2)
    return number_problem(rng, template, question, answer, step=step)
