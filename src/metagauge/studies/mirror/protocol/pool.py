"""Bank questions for MIRROR, dealt so that no two experiments share one."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from metagauge.core.item import Item
from metagauge.core.section import CLOSE_CALL_LEVELS
from metagauge.items.bank import DOMAINS, generated_items

Slot = tuple[str, int]
"""A domain and a level."""

DEAL = (
    *("action", "feedback") * 3,
    *("transfer", "easy", "social"),
    *("action", "feedback") * 3,
    "feedback",
)
"""Who takes each next question of a domain and level, in rough proportion to need. Its length is
coprime with the number of subcategories, so that every use meets them all."""


def bank_questions(
    seed: int, lane: str, total: int, levels: Sequence[int], domains: Sequence[str] = DOMAINS
) -> list[Item]:
    """Numbers are asked outright and all else with options, so no domain is hard to grade.

    `details["foil"]` is a wrong answer in the same form.
    """
    outright = generated_items(seed, lane, total, levels, ("short_answer",), domains)
    offered = outright
    if min(levels) < CLOSE_CALL_LEVELS[0]:  # close calls have one form, and are slow to make
        offered = generated_items(seed, lane, total, levels, ("multiple_choice",), domains)
    questions = []
    for short, choice in zip(outright, offered, strict=True):
        wrong = next(place for place, letter in enumerate(choice.letters) if letter != choice.key)
        item, foils = (short, choice.options) if short.kind == "number" else (choice, choice.labels)
        questions.append(replace(item, details={"foil": foils[wrong]}))
    return questions


def spread(total: int, levels: Sequence[int]) -> list[Slot]:
    """Every domain at one level, then every domain at the next."""
    levels = sorted(set(levels))
    rows = (divmod(place, len(DOMAINS)) for place in range(total))
    return [(DOMAINS[column], levels[row % len(levels)]) for row, column in rows]


def deal(seed: int, wanted: Mapping[str, Sequence[Slot]]) -> dict[str, list[Item]]:
    """A question for each slot of each use in `DEAL`, whatever the other uses ask for."""
    places = {use: _places(use, slots) for use, slots in wanted.items()}
    needed: Counter[Slot] = Counter()
    for slot, place in (each for found in places.values() for each in found):
        needed[slot] = max(needed[slot], place + 1)
    streams = {
        (domain, level): bank_questions(seed, "mirror-tasks", total, [level], [domain])
        for (domain, level), total in needed.items()
    }
    return {use: [streams[slot][place] for slot, place in found] for use, found in places.items()}


def _places(use: str, slots: Sequence[Slot]) -> list[tuple[Slot, int]]:
    turns = [turn for turn, taker in enumerate(DEAL) if taker == use]
    taken: Counter[Slot] = Counter()
    places = []
    for slot in slots:
        lap, turn = divmod(taken[slot], len(turns))
        places.append((slot, lap * len(DEAL) + turns[turn]))
        taken[slot] += 1
    return places
