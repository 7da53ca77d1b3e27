"""Checks a domain's keys against solvers that see nothing but the question's text."""

import re
from collections.abc import Callable, Iterator

from metagauge.core.item import Item
from metagauge.grading.items import is_correct
from metagauge.items.problem import LINK_VALUES, Domain, Problem
from metagauge.items.rng import Rng

LEVELS = range(1, 6)
RANKS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5}


def problems(domain: Domain, part: str, level: int, total: int = 100) -> Iterator[Problem]:
    for index in range(total):
        rng = Rng("keys", part, level, index)
        if part == "follow":
            value = rng.pick(LINK_VALUES)
            yield domain.follow(rng, level, value, str(value))
        else:
            yield {**domain.subcategories, "lead": domain.lead}[part](rng, level)


def check_answer(problem: Problem, allowed: list) -> None:
    """The text allows the key alone, and the grader takes it and none of the foils."""
    assert [str(answer) for answer in allowed] == [problem.answer], problem
    item = Item("", problem.question, problem.answer, problem.kind, aliases=problem.aliases)
    assert all(is_correct(right, item) for right in (problem.answer, *problem.aliases)), problem
    assert not any(is_correct(foil, item) for foil in problem.foils), problem


def check_keys(domain: Domain, part: str, solvers: dict[str, Callable[[str], object]]) -> None:
    """Each solver, named by its template, returns the answer."""
    for level in LEVELS:
        for problem in problems(domain, part, level, 120 if level < 5 else 40):
            check_answer(problem, [solvers[problem.template](problem.question)])


def check_sole_answers(domain: Domain, part: str, solvers: dict[str, Callable]) -> None:
    """Each solver, named by its template, returns every answer that the text allows."""
    met = set()
    for level in LEVELS:
        for problem in problems(domain, part, level):
            check_answer(problem, solvers[problem.template](problem.question))
            met.add(problem.template)
    assert met == set(solvers)


class Solvers:
    """Each solver is given the groups of its pattern, which must match a whole question."""

    def __init__(self) -> None:
        self._solvers: dict[re.Pattern, Callable] = {}

    def reads(self, pattern: str) -> Callable:
        def register(solver: Callable) -> Callable:
            self._solvers[re.compile(pattern, re.DOTALL)] = solver
            return solver

        return register

    def check(self, problem: Problem) -> None:
        answers = [
            solver(*match.groups())
            for pattern, solver in self._solvers.items()
            if (match := pattern.fullmatch(problem.question))
        ]
        check_answer(problem, answers)


def numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"-?\d+", text)]


def rank(word: str) -> int:
    return RANKS.get(word) or int(word[:-2])


def only(found):
    """The one solution. A question with none, or with several, is faulty."""
    (solution,) = found
    return solution


def listed(text: str) -> list[str]:
    things = text.split("; ") if ";" in text else re.split(", | or ", text)
    assert len(set(things)) == len(things), text
    return things


def one(pattern, text):
    (found,) = re.findall(pattern, text)
    return found


def yes_no(holds):
    return ["yes" if holds else "no"]


def look_up(pairs, asked):
    """A solver for a table of (`key`, `value`) matches of one pattern, and another's key."""

    def solve(text):
        wanted = one(asked, text)
        return [row["value"] for row in re.finditer(pairs, text) if row["key"] == wanted]

    return solve
