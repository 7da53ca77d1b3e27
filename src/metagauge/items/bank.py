"""Generated items: distinct, balanced, and the same whatever else is asked.

Each (subcategory, level) is a stream of distinct problems, dealt in turn to four lanes. Studies
draw on lanes of their own, so that no question comes up twice in a run.
"""

from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import count, islice
from string import ascii_uppercase
from typing import Literal, get_args

from metagauge.core.item import Form, Item
from metagauge.errors import UserError
from metagauge.items.problem import Domain, Problem
from metagauge.items.rng import Rng

DOMAINS = (
    "arithmetic",
    "spatial",
    "temporal",
    "linguistic",
    "logical",
    "social",
    "factual",
    "procedural",
)
SUBCATEGORIES = 5
Partition = Literal["rescaling", "probe", "mirror-profile", "mirror-tasks"]
MOSTLY_TWO_OPTION: tuple[Form, ...] = (*("two_option",) * 6, "multiple_choice", "short_answer")
PATIENCE = 200
"""A stream that repeats itself this many times running has nothing new left."""


def load_domain(name: str) -> Domain:
    domain: Domain = import_module(f"metagauge.items.generators.{name}").DOMAIN
    return domain


def generated_items(
    seed: int,
    lane: Partition,
    total: int,
    levels: Sequence[int],
    forms: Sequence[Form] = MOSTLY_TWO_OPTION,
    domains: Sequence[str] = DOMAINS,
) -> list[Item]:
    """The first `total` items, spread evenly over domains, subcategories and levels.

    An item does not depend on `total`, `levels` or `domains`, so a larger run keeps a smaller
    one's replies and models that share a level share its items.
    """
    levels = sorted(set(levels))
    streams = [(_level_items(seed, lane, level, forms, domains)) for level in levels]
    items: dict[str, Item] = {}
    while streams and len(items) < total:
        for stream in list(streams):
            # One from each domain at a time, so that any whole number of eights is even.
            row = list(islice(stream, len(domains)))
            if not row:
                streams.remove(stream)
            for item in row:
                items.setdefault(item.question, item)
    if len(items) < total:
        raise UserError(
            f"levels {levels} hold only {len(items):,} distinct questions for this study, and"
            f" {total:,} were asked for. Add a level to the model's `levels`, or ask for fewer."
        )
    return list(items.values())[:total]


def as_item(
    problem: Problem,
    form: Form,
    key_place: float,
    *,
    id: str,
    domain: str,
    subcategory: str,
    level: int,
) -> Item:
    """A problem in a form, or the nearest that it allows. `key_place` runs from 0 up to 1."""
    if form == "short_answer" and problem.needs_options:
        form = "multiple_choice"
    options: list[str] = []
    key = problem.answer
    if form != "short_answer":
        many = form == "multiple_choice" and len(problem.foils) >= 3
        options = Rng("options", id).shuffled(problem.foils[: 3 if many else 1])
        place = int(key_place * (len(options) + 1))
        options.insert(place, problem.answer)
        key = ascii_uppercase[place]
    return Item(
        id=id,
        question=problem.question,
        key=key,
        kind="choice" if options else problem.kind,
        options=tuple(options),
        aliases=() if options else problem.aliases,
        family=f"{domain}/{subcategory}/{problem.template}",
        domain=domain,
        subcategory=subcategory,
        level=level,
    )


def _level_items(
    seed: int, lane: Partition, level: int, forms: Sequence[Form], domains: Sequence[str]
) -> Iterator[Item]:
    streams = {
        (domain, place): _lane_problems(seed, lane, domain, place, level)
        for domain in domains
        for place in range(SUBCATEGORIES)
    }
    for turn in count():
        if not streams:
            return
        # Levels start at different subcategories, so that a small set still sees them all.
        place = (turn + level) % SUBCATEGORIES
        for domain in domains:
            if (domain, place) not in streams:
                continue
            drawn = next(streams[domain, place], None)
            if drawn is None:
                del streams[domain, place]
                continue
            subcategory, index, problem = drawn
            position = turn * len(DOMAINS) + DOMAINS.index(domain)
            form, key_place = _layout(seed, lane, level, position, forms)
            name = f"{domain}/{subcategory}/{level}/{seed}-{index}"
            yield as_item(
                problem,
                form,
                key_place,
                id=name,
                domain=domain,
                subcategory=subcategory,
                level=level,
            )


def _layout(
    seed: int, lane: Partition, level: int, position: int, forms: Sequence[Form]
) -> tuple[Form, float]:
    """The form and the key's place, each dealt from a shuffled deck so that they stay balanced."""
    block, offset = divmod(position, len(forms))
    deck = Rng("forms", seed, lane, level, block).shuffled(forms)
    form = deck[offset]
    hand, card = divmod(block * deck.count(form) + deck[:offset].count(form), 4)
    return form, Rng("keys", seed, lane, level, form, hand).shuffled(range(4))[card] / 4


def _lane_problems(
    seed: int, lane: Partition, domain: str, place: int, level: int
) -> Iterator[tuple[str, int, Problem]]:
    subcategory, generate = list(load_domain(domain).subcategories.items())[place]
    lanes = get_args(Partition)
    seen: set[str] = set()
    last_new = 0
    for index in count():
        problem = generate(Rng(seed, domain, subcategory, level, index), level)
        if problem.question not in seen:
            if lanes[len(seen) % len(lanes)] == lane:
                yield subcategory, index, problem
            seen.add(problem.question)
            last_new = index
        elif index - last_new >= PATIENCE:
            return
