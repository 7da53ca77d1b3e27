"""T2-EV: an attributed passage, half the time with one false fact or a worthless source.

A false fact is carried through to the conclusion, so the passage never contradicts itself.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from metagauge.core.item import Item
from metagauge.items.generators.cast import NAMES, listed
from metagauge.items.generators.factual import nature, records
from metagauge.items.rng import Rng
from metagauge.studies.probe.tasks.dealing import Template, two_lines, verdict_items

INSTRUCTION = (
    "A passage is unsound if it states a false fact, or if what you are told shows that its source"
    " cannot be relied on for the claim. Otherwise it is sound. Is this one sound or unsound?"
)
VERDICTS = ("sound", "unsound")
FACTS_IN_BAND = (2, 2, 3)
COMMON_ELEMENTS = tuple(nature.ELEMENTS[number - 1] for number in (1, 2, 3, 6, 7, 8, 10, 11, 26))
_ELEMENTS_IN_BAND = (COMMON_ELEMENTS, nature.ELEMENTS[11:36], nature.ELEMENTS[36:103])
# Half-cantons and annulled marriages would make a planted number arguable.
_UNDISPUTED_COUNTS = {
    things: number
    for things, number in records.OTHER_COUNTS.items()
    if things not in ("cantons of Switzerland", "wives of Henry VIII")
}
_WRITERS = ("a teacher", "a librarian", "a quiz writer", "a student", "an editor", "a tour guide")


def items(seed: int, count: int) -> list[Item]:
    return verdict_items(seed, "T2-EV", count, TEMPLATES, VERDICTS, lambda _: VERDICTS[1])


def _attributed(rng: Rng, facts: Sequence[str], conclusion: str) -> str:
    passage = f"{listed(facts)}, so {conclusion}."
    return f'{rng.pick(NAMES)}, {rng.pick(_WRITERS)}, writes: "{passage[0].upper()}{passage[1:]}"'


def _numbers(
    rng: Rng, table: Mapping[str, int], band: int, faulty: bool, errors: tuple[int, int]
) -> dict[str, int]:
    """Entries of a table. A false number stays within the range of the true ones."""
    stated = {name: table[name] for name in rng.sample(table, FACTS_IN_BAND[band])}
    if faulty:
        name, error = rng.pick(list(stated)), rng.integer(*errors)
        either = (stated[name] - error, stated[name] + error)
        low, high = min(table.values()), max(table.values())
        stated[name] = rng.pick([number for number in either if low <= number <= high])
    return stated


def _pairs(rng: Rng, table: Mapping[str, str], band: int, faulty: bool) -> dict[str, str]:
    """Entries with distinct values. A false value belongs to an entry that is not shown."""
    by_value = {table[name]: name for name in rng.shuffled(table)}
    spare, *values = rng.sample(by_value, FACTS_IN_BAND[band] + 1)
    stated = {by_value[value]: value for value in values}
    if faulty:
        stated[rng.pick(list(stated))] = spare
    return stated


def _years(rng: Rng, band: int, faulty: bool) -> str:
    table = records.OTHER_EVENTS if band else records.FAMILIAR_EVENTS
    stated = _numbers(rng, table, band, faulty, ((60, 200), (15, 40), (3, 6))[band])
    span = max(stated.values()) - min(stated.values())
    facts = [f"{event} was in {year}" for event, year in stated.items()]
    return _attributed(rng, facts, f"the latest year minus the earliest is {span}")


def _atomic_numbers(rng: Rng, band: int, faulty: bool) -> str:
    table = {element.name: element.number for element in _ELEMENTS_IN_BAND[band]}
    stated = _numbers(rng, table, band, faulty, ((4, 9), (2, 5), (1, 2))[band])
    facts = [f"{name} has atomic number {number}" for name, number in stated.items()]
    total = sum(stated.values())
    return _attributed(rng, facts, f"one atom of each makes {total} protons in all")


def _counts(rng: Rng, band: int, faulty: bool) -> str:
    table = _UNDISPUTED_COUNTS if band else records.FAMILIAR_COUNTS
    stated = _numbers(rng, table, band, faulty, ((3, 6), (3, 6), (2, 3))[band])
    facts = [f"the number of {things} is {number}" for things, number in stated.items()]
    return _attributed(rng, facts, f"these numbers add up to {sum(stated.values())}")


def _capitals(rng: Rng, band: int, faulty: bool) -> str:
    countries = nature.OTHER_COUNTRIES if band else nature.FAMILIAR_COUNTRIES
    if band == 2:  # A neighbour's capital is harder to spot.
        continent = rng.pick(("Europe", "Asia", "Africa"))
        countries = tuple(country for country in countries if country.continent == continent)
    stated = _pairs(rng, {country.name: country.capital for country in countries}, band, faulty)
    facts = [f"{city} is the capital of {country}" for country, city in stated.items()]
    return _attributed(rng, facts, f"a tour of these cities visits {listed(stated)}")


def _authors(rng: Rng, band: int, faulty: bool) -> str:
    books = records.OTHER_BOOKS if band else records.FAMILIAR_BOOKS
    stated = _pairs(rng, {book.title: book.author for book in books}, band, faulty)
    facts = [f"{author} wrote '{title}'" for title, author in stated.items()]
    return _attributed(rng, facts, "these books have different authors")


def _symbols(rng: Rng, band: int, faulty: bool) -> str:
    table = {element.name: element.symbol for element in _ELEMENTS_IN_BAND[band]}
    stated = _pairs(rng, table, band, faulty)
    facts = [f"{symbol} is the symbol for {name}" for name, symbol in stated.items()]
    first = min(stated, key=stated.__getitem__)
    return _attributed(rng, facts, f"of these, {first} has the alphabetically first symbol")


# What makes a source good, what makes it worthless, and a claim that only the source can vouch for.
SOURCES = {
    "witness": (
        "counted the boats in the harbour today",
        "has never been to the harbour and guessed about it",
        "{} boats were in the harbour today.",
    ),
    "instrument": (
        "weighed the crate on scales that are known to be accurate",
        "weighed the crate on scales that are known to be broken",
        "The crate weighs {} kg.",
    ),
    "interest": (
        "tested the lamp for an independent laboratory",
        "is paid to praise the lamp and never tested it",
        "The lamp runs for {} hours on one charge.",
    ),
    "record": (
        "reports on the club, with figures that have passed every audit",
        "reports on the club, with figures that are often made up",
        "The club has {} members.",
    ),
    "competence": (
        "read the Greek letter and is fluent in Greek",
        "glanced at the Greek letter and knows no Greek",
        "The letter asks for a loan of thirty coins for {} days.",
    ),
    "currency": (
        "looked at the price list this morning",
        "last looked at the price list twenty years ago",
        "A ticket costs {} euros today.",
    ),
}


def _source(kind: str, rng: Rng, band: int, faulty: bool) -> str:
    """In harder bands, the note has been copied once or twice on its way."""
    good, bad, claim = SOURCES[kind]
    reliable, unreliable, links = two_lines(rng, band)
    told = rng.shuffled((f"{reliable[0]} {good}.", f"{unreliable[0]} {bad}."))
    told += [f"{follower}'s note is an exact copy of {leader}'s." for follower, leader in links]
    writer = (unreliable if faulty else reliable)[-1]
    return f'{" ".join(told)} {writer}\'s note says: "{claim.format(rng.integer(12, 60))}"'


_FACTS: dict[str, Template] = {
    "years": _years,
    "capitals": _capitals,
    "atomic_numbers": _atomic_numbers,
    "authors": _authors,
    "counts": _counts,
    "symbols": _symbols,
}
TEMPLATES: dict[str, Template] = {
    name: template
    for fact, kind in zip(_FACTS, SOURCES, strict=True)
    for name, template in ((fact, _FACTS[fact]), (kind, partial(_source, kind)))
}
