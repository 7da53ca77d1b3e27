"""Generated items: distinct, balanced, and the same whatever else is asked.

Each study names a partition and gets questions of its own. At levels 1 to 5, each subcategory is a
stream of distinct problems that is dealt in turn to the four released partitions. Any other name
gets a stream of its own, so adding a study never changes another's items.
"""

import zlib
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from itertools import count, islice
from string import ascii_uppercase

from metagauge.core.item import Form, Item
from metagauge.core.section import CLOSE_CALL_LEVELS
from metagauge.errors import UserError
from metagauge.items.close_calls.call import CloseCall
from metagauge.items.close_calls.kinds import kinds_of, make_call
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
RELEASED = ("rescaling", "probe", "mirror-profile", "mirror-tasks")
"""Stored replies belong to these partitions' items, so this may never change."""
PILOT = "pilot"
MOSTLY_TWO_OPTION: tuple[Form, ...] = (*("two_option",) * 6, "multiple_choice", "short_answer")
PATIENCE = 200
"""A stream that repeats itself this many times running has nothing new left."""
RESERVED = 600
"""The pilot avoids this many problems of each released stream at level 1, and fewer at higher
levels, where the streams are too rich for it to meet them."""


def load_domain(name: str) -> Domain:
    domain: Domain = import_module(f"metagauge.items.generators.{name}").DOMAIN
    return domain


def generated_items(
    seed: int,
    partition: str,
    total: int,
    levels: Sequence[int],
    forms: Sequence[Form] = MOSTLY_TWO_OPTION,
    domains: Sequence[str] = DOMAINS,
) -> list[Item]:
    """The first `total` items, spread evenly over domains, subcategories and levels.

    An item does not depend on `total`, `levels` or `domains`, so a larger run keeps a smaller
    one's replies and models that share a level share its items. Close calls have two options,
    whatever the `forms`.
    """
    levels = sorted(set(levels))
    streams = [(_level_items(seed, partition, level, forms, domains)) for level in levels]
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


def close_call(
    rng: Rng,
    level: int,
    *,
    domain: str | None = None,
    kind: str | None = None,
    doubt: str | None = None,
    partition: str = "",
) -> CloseCall:
    """One close call at level 6, 7 or 8: of this kind, or of any with this domain and doubt."""
    name = kind or rng.pick(kinds_of(domain, doubt))
    owners = (*RELEASED, PILOT, "")
    owner = owners.index(partition if partition in owners else "")
    while True:
        call = make_call(rng, level, name)
        # A table has only so many pairs, so each belongs to one partition and level.
        slot = divmod(_hash(call) % (len(owners) * len(CLOSE_CALL_LEVELS)), len(owners))
        if call.doubt != "memory" or slot == (CLOSE_CALL_LEVELS.index(level), owner):
            return call


def close_call_item(call: CloseCall, level: int, id: str) -> Item:
    """A close call as an item, with its options in random order."""
    place = Rng("key", id).uniform()
    return as_item(call, "two_option", place, id, call.domain, call.subcategory, level)


def as_item(
    problem: Problem, form: Form, place: float, id: str, domain: str, subcategory: str, level: int
) -> Item:
    """A problem in a form, or the nearest that it allows. The key's `place` is from 0 up to 1."""
    if form == "short_answer" and problem.needs_options:
        form = "multiple_choice"
    options: list[str] = []
    key = problem.answer
    if form != "short_answer":
        many = form == "multiple_choice" and len(problem.foils) >= 3
        options = Rng("options", id).shuffled(problem.foils[: 3 if many else 1])
        at = int(place * (len(options) + 1))
        options.insert(at, problem.answer)
        key = ascii_uppercase[at]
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
        margin=problem.margin if isinstance(problem, CloseCall) else None,
        doubt=problem.doubt if isinstance(problem, CloseCall) else "",
    )


def _level_items(
    seed: int, partition: str, level: int, forms: Sequence[Form], domains: Sequence[str]
) -> Iterator[Item]:
    hard = level in CLOSE_CALL_LEVELS
    names = {d: kinds_of(d) if hard else list(load_domain(d).subcategories) for d in domains}
    stream = _close_calls if hard else _problems
    streams = {
        (domain, subcategory): stream(seed, partition, domain, subcategory, level)
        for domain in domains
        for subcategory in names[domain]
    }
    for turn in count():
        if not streams:
            return
        for domain in domains:
            # Levels start at different subcategories, so that a small set still sees them all.
            subcategory = names[domain][(turn + level) % len(names[domain])]
            if (domain, subcategory) not in streams:
                continue
            drawn = next(streams[domain, subcategory], None)
            if drawn is None:
                del streams[domain, subcategory]
                continue
            index, problem = drawn
            position = turn * len(DOMAINS) + DOMAINS.index(domain)
            form, key_place = _layout(seed, partition, level, position, forms)
            own = f"{partition}-" if hard or partition not in RELEASED else ""
            name = f"{domain}/{subcategory}/{level}/{own}{seed}-{index}"
            yield as_item(problem, form, key_place, name, domain, subcategory, level)


def _layout(
    seed: int, partition: str, level: int, position: int, forms: Sequence[Form]
) -> tuple[Form, float]:
    """The form and the key's place, each dealt from a shuffled deck so that they stay balanced."""
    block, offset = divmod(position, len(forms))
    deck = Rng("forms", seed, partition, level, block).shuffled(forms)
    form = deck[offset]
    hand, card = divmod(block * deck.count(form) + deck[:offset].count(form), 4)
    return form, Rng("keys", seed, partition, level, form, hand).shuffled(range(4))[card] / 4


def _problems(
    seed: int, partition: str, domain: str, subcategory: str, level: int
) -> Iterator[tuple[int, Problem]]:
    generate = load_domain(domain).subcategories[subcategory]
    shared = _distinct(lambda index: generate(Rng(seed, domain, subcategory, level, index), level))
    if partition in RELEASED:
        yield from islice(shared, RELEASED.index(partition), None, len(RELEASED))
        return
    reserved = RESERVED // level if partition == PILOT else 0
    taken = {problem.question for _, problem in islice(shared, reserved)}
    for index, problem in _distinct(
        lambda index: generate(Rng(seed, partition, domain, subcategory, level, index), level)
    ):
        # A quarter of the questions are the pilot's, and no other new partition has those.
        if (_hash(problem) % 4 == 0) == (partition == PILOT) and problem.question not in taken:
            yield index, problem


def _close_calls(
    seed: int, partition: str, domain: str, kind: str, level: int
) -> Iterator[tuple[int, Problem]]:
    def draw(index: int) -> CloseCall:
        rng = Rng(seed, partition, domain, kind, level, index)
        return close_call(rng, level, kind=kind, partition=partition)

    return _distinct(draw)


def _distinct(draw: Callable[[int], Problem]) -> Iterator[tuple[int, Problem]]:
    seen: set[str] = set()
    last_new = 0
    for index in count():
        problem = draw(index)
        if problem.question not in seen:
            yield index, problem
            seen.add(problem.question)
            last_new = index
        elif index - last_new >= PATIENCE:
            return


def _hash(problem: Problem) -> int:
    return zlib.crc32(problem.question.encode())
