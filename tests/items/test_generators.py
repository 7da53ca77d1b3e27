"""What every domain's generators promise. Their keys are checked in each domain's own tests."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from statistics import fmean

import pytest

from metagauge.items.bank import DOMAINS, load_domain
from metagauge.items.problem import LINK_VALUES, Problem
from metagauge.items.rng import Rng

LEVELS = range(1, 6)
LINKS = ("lead", "follow")
MOST_WORDS = {1: 40, 2: 45, 3: 240, 4: 240, 5: 240}
CUE_LIMIT = 0.15
"""How far from chance a blind guesser may come on a subcategory; at one level, twice that."""

each_domain = pytest.mark.parametrize("name", DOMAINS)


def make(name: str, part: str, level: int, index: int) -> Problem:
    domain, rng = load_domain(name), Rng("test", name, part, level, index)
    if part == "follow":
        value = LINK_VALUES[index % len(LINK_VALUES)]
        return domain.follow(rng, level, value, str(value))
    return {**domain.subcategories, "lead": domain.lead}[part](rng, level)


def promised(name: str, part: str, level: int) -> int:
    if part in LINKS:
        return 60
    if level == 1:
        return 100 if name == "factual" else 150
    return 300


@cache
def pools(name: str) -> dict[tuple[str, int], list[Problem]]:
    """The first distinct problems of each part and level, as a bank would keep them."""
    found = {}
    for part in (*load_domain(name).subcategories, *LINKS):
        for level in LEVELS:
            wanted, distinct = promised(name, part, level), {}
            for index in range(10 * wanted):
                problem = make(name, part, level, index)
                distinct.setdefault(problem.question, problem)
                if len(distinct) == wanted:
                    break
            found[part, level] = list(distinct.values())
    return found


def guesses(question: str, options: tuple[str, ...], kind: str) -> Iterator[tuple[str, list]]:
    """Each blind guesser's name, and its liking for each option."""
    yield "longest", [len(option) for option in options]
    yield "shortest", [-len(option) for option in options]
    if "yes" in options:
        yield "always yes", [option == "yes" for option in options]
        return
    if kind == "number":
        values = [float(option) for option in options]
        yield "largest", values
        yield "smallest", [-value for value in values]
        yield "middle", [min(values) < value < max(values) for value in values]
    text = question.lower()
    places = [mentions(text, option.lower()) for option in options]
    yield "first mentioned", [-min(found, default=len(text)) for found in places]
    yield "last mentioned", [max(found, default=-1) for found in places]
    yield "most mentioned", [len(found) for found in places]


def mentions(text: str, phrase: str) -> list[int]:
    found, start = [], text.find(phrase)
    while start >= 0:
        end = start + len(phrase)
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            found.append(start)
        start = text.find(phrase, end)
    return found


def cue_margins(problems: list[Problem]) -> dict[str, float]:
    """Each guesser's accuracy less chance, with two options and with four. Ties share the hit."""
    margins = defaultdict(list)
    for problem in problems:
        options = (problem.answer, *problem.foils[:3])
        for cue, liking in guesses(problem.question, options, problem.kind):
            for count in (2, 4) if len(options) == 4 else (2,):
                best = max(liking[:count])
                hit = (liking[0] == best) / liking[:count].count(best)
                margins[f"{cue}, {count} options"].append(hit - 1 / count)
    return {cue: fmean(values) for cue, values in margins.items() if len(values) >= 60}


def test_the_guessers_find_a_planted_cue():
    problems = [Problem("t", f"Is it {n} or 1?", str(n), ("1",), "number") for n in range(10, 90)]
    margins = cue_margins(problems)
    for cue in ("longest", "largest", "first mentioned"):
        assert margins[f"{cue}, 2 options"] == 0.5
    assert margins["last mentioned, 2 options"] == -0.5
    assert margins["most mentioned, 2 options"] == 0


@each_domain
def test_a_domain_has_five_subcategories(name):
    subcategories = load_domain(name).subcategories
    assert len(subcategories) == 5
    assert all(re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", part) for part in subcategories)


@each_domain
def test_the_same_draw_gives_the_same_problem(name):
    for (part, level), problems in pools(name).items():
        assert make(name, part, level, 0) == problems[0]
        for index in range(1, 6):
            assert make(name, part, level, index) == make(name, part, level, index)


@each_domain
def test_problems_are_well_formed(name):
    for (_, level), problems in pools(name).items():
        for problem in problems:
            options = (problem.answer, *problem.foils)
            assert re.fullmatch(r"[a-z0-9_]+", problem.template), problem
            assert problem.foils, problem
            assert len({option.lower() for option in options}) == len(options), problem
            assert not set(problem.aliases) & set(problem.foils), problem
            for text in (problem.question, *options):
                assert text and text == text.strip() and "  " not in text, problem
            assert len(problem.question.split()) <= MOST_WORDS[level], problem
            if problem.kind == "number":
                assert all(re.fullmatch(r"-?\d+(\.\d+)?", option) for option in options), problem
                assert len({float(option) for option in options}) == len(options), problem


@each_domain
def test_each_level_has_enough_distinct_questions(name):
    short = {
        cell: len(problems)
        for cell, problems in pools(name).items()
        if len(problems) < promised(name, *cell)
    }
    assert not short


@each_domain
def test_no_question_belongs_to_two_levels_or_parts(name):
    homes = {}
    for cell, problems in pools(name).items():
        for problem in problems:
            assert homes.setdefault(problem.question, cell) == cell, problem.question


@each_domain
def test_a_lead_gives_varied_link_values(name):
    for level in LEVELS:
        problems = pools(name)["lead", level]
        for problem in problems:
            assert problem.kind == "number" and not problem.needs_options, problem
            assert int(problem.answer) in LINK_VALUES, problem
        assert len({problem.answer for problem in problems}) >= 3, level


@each_domain
def test_a_follow_depends_on_its_value_and_shows_it_only_as_told(name):
    follow = load_domain(name).follow
    for level in LEVELS:
        for index in range(6):
            chained = [follow(Rng(name, level, index), level, n, "N") for n in LINK_VALUES]
            assert len({problem.question for problem in chained}) == 1, chained[0]
            assert len({problem.answer for problem in chained}) > 1, chained[0]
            for value, problem in zip(LINK_VALUES, chained, strict=True):
                alone = follow(Rng(name, level, index), level, value, str(value))
                assert alone.answer == problem.answer
                assert alone.question != problem.question
                assert alone.question == re.sub(r"\bN\b", str(value), problem.question)


@each_domain
def test_no_surface_cue_gives_the_key_away(name):
    cues = {}
    for part in load_domain(name).subcategories:
        by_level = {level: pools(name)[part, level] for level in LEVELS}
        margins = {level: cue_margins(problems) for level, problems in by_level.items()}
        overall = defaultdict(list)
        for level, found in margins.items():
            for cue, margin in found.items():
                overall[cue].append(margin)
                if abs(margin) > 2 * CUE_LIMIT:
                    cues[part, level, cue] = round(margin, 2)
        for cue, found in overall.items():
            if len(found) > 1 and abs(fmean(found)) > CUE_LIMIT:
                cues[part, "all", cue] = round(fmean(found), 2)
    assert not cues
