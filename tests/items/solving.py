"""Checks a domain's keys against solvers that see nothing but the question's text."""

import re
from collections.abc import Callable

from metagauge.items.draw import Draw
from metagauge.items.problem import LINK_VALUES, Domain, Problem

LEVELS = range(1, 6)
RANKS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}


def numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"-?\d+", text)]


def rank(word: str) -> int:
    return RANKS.get(word) or int(word[:-2])


def only(found):
    """The one solution. A question with none, or with several, is faulty."""
    (solution,) = found
    return solution


def problems(domain: Domain, part: str, level: int) -> list[Problem]:
    made = []
    for index in range(120 if level < 5 else 40):
        draw = Draw("keys", part, level, index)
        if part == "follow":
            value = LINK_VALUES[index % len(LINK_VALUES)]
            made.append(domain.follow(draw, level, value, str(value)))
        else:
            made.append({**domain.subcategories, "lead": domain.lead}[part](draw, level))
    return made


def check_keys(domain: Domain, part: str, solvers: dict[str, Callable[[str], object]]) -> None:
    for level in LEVELS:
        for problem in problems(domain, part, level):
            solution = str(solvers[problem.template](problem.question))
            assert problem.answer == solution, problem.question
            assert solution not in problem.foils, problem.question
