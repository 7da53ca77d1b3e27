"""Checks that a question's text allows one answer alone, and that it is the key."""

import re

from metagauge.items.grading import is_correct
from metagauge.items.item import Item
from tests.items.text_solver import problems


def check_keys(domain, part, solvers):
    """Each solver, named by its template, returns every answer that the text allows."""
    met = set()
    for level in range(1, 6):
        for problem in problems(domain, part, level):
            allowed = [str(answer) for answer in solvers[problem.template](problem.question)]
            assert allowed == [problem.answer], problem
            item = Item("", problem.question, problem.answer, problem.kind, aliases=problem.aliases)
            assert all(is_correct(right, item) for right in (*allowed, *problem.aliases)), problem
            assert not any(is_correct(foil, item) for foil in problem.foils), problem
            met.add(problem.template)
    assert met == set(solvers)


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
