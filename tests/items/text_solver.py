"""Checks a domain's keys against solvers that see nothing but the question's text."""

import re
from collections.abc import Callable, Iterator

from metagauge.items.draw import Draw
from metagauge.items.grading import is_correct
from metagauge.items.item import Item
from metagauge.items.problem import LINK_VALUES, Domain, Problem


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
        [answer] = [
            solver(*match.groups())
            for pattern, solver in self._solvers.items()
            if (match := pattern.fullmatch(problem.question))
        ]
        assert str(answer) == problem.answer, problem
        item = Item("", problem.question, problem.answer, problem.kind, aliases=problem.aliases)
        assert not [foil for foil in problem.foils if is_correct(foil, item)], problem


def problems(domain: Domain, part: str, level: int, total: int = 100) -> Iterator[Problem]:
    for index in range(total):
        draw = Draw("keys", part, level, index)
        if part == "follow":
            value = draw.pick(LINK_VALUES)
            yield domain.follow(draw, level, value, str(value))
        else:
            yield {**domain.subcategories, "lead": domain.lead}[part](draw, level)


def only(things):
    [thing] = things
    return thing


def listed(text: str) -> list[str]:
    things = text.split("; ") if ";" in text else re.split(", | or ", text)
    assert len(set(things)) == len(things), text
    return things
