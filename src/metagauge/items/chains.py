"""Two-domain tasks, in which the result of one question feeds another.

A close call has no number to hand on, so at levels 6 to 8 a task asks two at once. Either way it
is answered rightly only if both halves are.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from metagauge.core.item import Form, Item
from metagauge.core.section import CLOSE_CALL_LEVELS, LEVELS
from metagauge.errors import UserError
from metagauge.items.bank import (
    DOMAINS,
    PATIENCE,
    as_item,
    close_call,
    close_call_item,
    load_domain,
)
from metagauge.items.problem import Problem
from metagauge.items.rng import Rng

PAIRS = tuple(
    (DOMAINS[first], DOMAINS[(first + gap) % len(DOMAINS)])
    for gap in range(1, len(DOMAINS))
    for first in range(len(DOMAINS))
)
"""Every ordered pair of domains. The first half holds each of the 28 pairs in one order."""


@dataclass(frozen=True)
class Chain:
    whole: Item
    lead: Item
    follow: Item
    """The second half alone, with the first half's right answer written in."""


def paired_domains(total: int, levels: Sequence[int]) -> list[tuple[int, int, tuple[str, str]]]:
    """The level, number within that level, and two domains of each of `total` tasks.

    A task's domains depend only on its level and number, so models that share a level share its
    tasks. The levels interleave so that 56 tasks cover all 28 pairs, whichever levels are asked.
    """
    levels = sorted(set(levels))
    half = len(PAIRS) // 2
    tasks = []
    for place in range(total):
        number, turn = divmod(place, len(levels))
        lap, pair = divmod(number * len(LEVELS) + levels[turn] - 1, half)
        first, second = PAIRS[pair]
        tasks.append((levels[turn], number, (second, first) if lap % 2 else (first, second)))
    return tasks


def generated_chains(seed: int, total: int, levels: Sequence[int]) -> list[Chain]:
    """The first `total` chains. No half comes up twice, and each key is a number or a letter."""
    seen: dict[int, set[str]] = {level: set() for level in levels}
    return [
        (_pair if level in CLOSE_CALL_LEVELS else _chain)(seed, level, number, domains, seen[level])
        for level, number, domains in paired_domains(total, levels)
    ]


def _chain(seed: int, level: int, number: int, domains: tuple[str, str], seen: set[str]) -> Chain:
    lead, alone, linked = _new_halves(seed, level, number, domains, seen)
    seen |= {lead.question, alone.question}
    name = f"chain/{level}/{seed}-{number}"
    key_place = _key_place(seed, level, number)

    def half(problem: Problem, part: str, domain: str) -> Item:
        form: Form = "short_answer" if problem.kind == "number" else "multiple_choice"
        return as_item(problem, form, key_place, f"{name}/{part}", domain, part, level)

    first, second = half(lead, "lead", domains[0]), half(alone, "follow", domains[1])
    whole = replace(
        second,
        id=name,
        question=f"{lead.question}\nCall that number N, and answer only this:\n{linked.question}",
        family=f"{first.family}+{second.family}",
        domain="+".join(domains),
        subcategory="chain",
    )
    return Chain(whole, first, second)


def _pair(seed: int, level: int, number: int, domains: tuple[str, str], seen: set[str]) -> Chain:
    name = f"chain/{level}/{seed}-{number}"
    for attempt in range(PATIENCE):
        lead, follow = (close_call(Rng(name, d, attempt), level, domain=d) for d in domains)
        if not seen & {lead.question, follow.question}:
            break
    else:
        raise _too_few(level, domains)
    seen |= {lead.question, follow.question}
    right, *wrong = (
        f"(1) {first}; (2) {second}"
        for first in (lead.answer, *lead.foils)
        for second in (follow.answer, *follow.foils)
    )
    question = f"(1) {lead.question}\n(2) {follow.question}\nWhich pair of answers is right?"
    halves = [
        replace(close_call_item(call, level, f"{name}/{part}"), subcategory=part)
        for call, part in ((lead, "lead"), (follow, "follow"))
    ]
    pair = Problem("pair", question, right, tuple(wrong), needs_options=True)
    key_place = _key_place(seed, level, number)
    whole = as_item(pair, "multiple_choice", key_place, name, "+".join(domains), "chain", level)
    return Chain(replace(whole, family="+".join(half.family for half in halves)), *halves)


def _key_place(seed: int, level: int, number: int) -> float:
    hand, card = divmod(number, 4)
    return Rng("chain keys", seed, level, hand).shuffled(range(4))[card] / 4


def _new_halves(
    seed: int, level: int, number: int, domains: tuple[str, str], seen: set[str]
) -> tuple[Problem, Problem, Problem]:
    """A first half, with the second half as it is asked alone and as it is asked in the chain."""
    leader, follower = map(load_domain, domains)
    for attempt in range(PATIENCE):
        name = (seed, level, number, attempt)
        lead = leader.lead(Rng("lead", *name), level)
        alone, linked = (
            follower.follow(Rng("follow", *name), level, int(lead.answer), shown)
            for shown in (lead.answer, "N")
        )
        if not seen & {lead.question, alone.question}:
            return lead, alone, linked
    raise _too_few(level, domains)


def _too_few(level: int, domains: tuple[str, str]) -> UserError:
    return UserError(
        f"level {level} holds too few distinct {domains[0]} and {domains[1]} questions for so"
        " many composite tasks. Add a level to the model's `levels`, or ask for fewer."
    )
