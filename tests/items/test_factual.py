"""Factual keys, worked out again from the text.

Facts on elements come from `periodictable` and on countries from `countryinfo`. Events, books,
counts and kinds have no outside check: for those, only the use made of our tables is tested.
"""

import re
import unicodedata

import periodictable
import pytest
from countryinfo import CountryInfo

from metagauge.items.generators.factual import DOMAIN, nature, records
from tests.items.solving import Solvers, listed, only, problems

solvers = Solvers()
IUPAC_SPELLING = {"aluminum": "aluminium", "cesium": "caesium"}
ELEMENTS = {IUPAC_SPELLING.get(e.name, e.name): e for e in periodictable.elements if e.number}
COUNTRIES = {country.name: CountryInfo(country.name).info() for country in nature.COUNTRIES}
# countryinfo gives the middle of Brazil. This is Brasília in GeoNames.
COUNTRIES["Brazil"] = {**COUNTRIES["Brazil"], "capital_latlng": [-15.78, -47.93]}
BOOKS = {book.title: book for book in records.BOOKS}
COUNTS = records.FAMILIAR_COUNTS | records.OTHER_COUNTS
KINDS = (
    records.HISTORICAL_FIGURES
    | records.NATURAL_KINDS
    | records.CULTURAL_KINDS
    | records.EVERYDAY_KINDS
)
PLACES = {
    "first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7,
    "eighth": 8, "ninth": 9, "tenth": 10, "eleventh": 11, "twelfth": 12, "thirteenth": 13,
    "fourteenth": 14, "fifteenth": 15, "sixteenth": 16,
}  # fmt: skip


def capital(country):
    decomposed = unicodedata.normalize("NFD", COUNTRIES[country]["capital"])
    return decomposed.encode("ascii", "ignore").decode()


def country_of(city):
    return only(country for country in COUNTRIES if capital(country) == city)


def continent(country):
    facts = COUNTRIES[country]
    if facts["region"] != "Americas":
        return facts["region"]
    # Both are one subregion in countryinfo, but South America's codes run from 51 to 58 and 59x.
    return "South America" if re.match("5[14-9]", facts["callingCodes"][0]) else "North America"


def measure(wording, thing):
    """Where a thing stands on the scale that the wording names, the first being lowest."""
    if "atomic number" in wording:
        return ELEMENTS[thing].number
    if "north" in wording:
        return -COUNTRIES[thing]["capital_latlng"][0]
    if "west" in wording:
        return COUNTRIES[thing]["capital_latlng"][1]
    return BOOKS[thing].year if "books" in wording else records.EVENTS[thing]


def at_place(wording, things, place):
    values = {thing: measure(wording, thing) for thing in listed(things)}
    assert len(set(values.values())) == len(values)
    return only(t for t in values if sum(v <= values[t] for v in values.values()) == place)


def quantity(term):
    kind, thing = re.fullmatch(r"the (.*?) of (.*)", term).groups()
    if kind == "telephone country code":
        return int(only(COUNTRIES[thing]["callingCodes"]))
    return COUNTS[thing] if kind == "number" else measure(kind, thing)


@solvers.reads(r"Which of these (?:is|was) (.*): (.*)\?")
def member(kind, things):
    return only(thing for thing in listed(things) if thing in KINDS[kind])


@solvers.reads(r"In which year was (.*)\?")
def year(event):
    return records.EVENTS[event]


@solvers.reads(r"Which came (first|later): (.*)\?")
def earlier(which, events):
    return at_place("events", events, 1 if which == "first" else 2)


@solvers.reads(r"Subtract (.*) from (the year .*)\. What is the result\?")
def difference(first, second):
    return quantity(second) - quantity(first)


@solvers.reads(r"(.*hich of these .*(?:first|lowest atomic number|most capital)): (.*)\?")
def extreme(wording, things):
    return at_place(wording, things, 1)


@solvers.reads(r"If you order these (.*), which (?:comes (\w+)|is number (\d+))\?\n(.*)")
def rank(wording, ordinal, number, things):
    return at_place(wording, things, PLACES[ordinal] if ordinal else int(number))


@solvers.reads(r"(.*ow many of these .*?) (?:before|than that of|than) (.*)\?\n(.*)")
def count_below(wording, pivot, things):
    margins = [measure(wording, thing) - measure(wording, pivot) for thing in listed(things)]
    assert all(margins)
    return sum(margin < 0 for margin in margins)


@solvers.reads(r"How many of these (.* an odd.*)\?\n(.*)")
def count_odd(wording, things):
    return sum(measure(wording, thing) % 2 for thing in listed(things))


@solvers.reads(r"Which element has the chemical symbol (\w+)\?")
def symbol(letters):
    return only(name for name, element in ELEMENTS.items() if element.symbol == letters)


@solvers.reads(r"Which element has the lightest atoms: (.*)\?")
def lightest(names):
    return min(listed(names), key=lambda name: ELEMENTS[name].mass)


solvers.reads(r"What is the capital of (.*)\?")(capital)
solvers.reads(r"(.*) is the capital of which country\?")(country_of)
solvers.reads(r"On which continent is (.*)\?")(continent)


@solvers.reads(r"Which of these countries is in (.*): (.*)\?")
def in_continent(name, countries):
    return only(country for country in listed(countries) if continent(country) == name)


@solvers.reads(r'Who wrote the book "(.*)"\?')
def author(title):
    return BOOKS[title].author


@solvers.reads(r"Which of these did (.*) write: (.*)\?")
def written_by(name, titles):
    return only(title for title in listed(titles) if author(title) == name)


@solvers.reads(r"What is (the (?:atomic )?number of .*)\?")
def short_sum(terms):
    return sum(map(quantity, terms.split(" plus ")))


@solvers.reads(r"What is the sum of these\?\n(.*)")
def long_sum(terms):
    return sum(map(quantity, listed(terms)))


@solvers.reads(r"Count the (\w+)s in this list: (.*)\.")
def count_kind(noun, things):
    members = only(KINDS[kind] for kind in KINDS if kind.endswith(f" {noun}"))
    return sum(thing in members for thing in listed(things))


@solvers.reads(r"Count the (\w+)n (countries|capitals) in this list: (.*)\.")
def count_in_continent(stem, what, things):
    countries = listed(things) if what == "countries" else map(country_of, listed(things))
    return sum(stem.startswith(continent(country)) for country in countries)


@solvers.reads(r"Count the elements .* number (above|divisible by) (\d+) in this list: (.*)\.")
def count_elements(test, operand, names):
    numbers = [ELEMENTS[name].number for name in listed(names)]
    return sum(n > int(operand) if test == "above" else n % int(operand) == 0 for n in numbers)


@solvers.reads(r"(?:Add|What is) (\d+) (?:to|more than) (.*?)(?:\. What do you get)?\?")
def count_plus(number, term):
    return quantity(term) + int(number)


@solvers.reads(r"Take (.*) and add (\d+)\. What do you get\?")
def count_plus_reworded(term, number):
    return count_plus(number, term)


@solvers.reads(r"Which year was (\d+) years (after|before) (.*)\?")
def year_offset(number, direction, event):
    return year(event) + int(number) * (1 if direction == "after" else -1)


@solvers.reads(r"Which element has an atomic number (\d+) higher than that of (\w+)\?")
def element_offset(number, name):
    return symbol(periodictable.elements[ELEMENTS[name].number + int(number)].symbol)


@pytest.mark.parametrize("level", range(1, 6))
@pytest.mark.parametrize("part", [*DOMAIN.subcategories, "lead", "follow"])
def test_keys_follow_from_the_text(part, level):
    for problem in problems(DOMAIN, part, level):
        solvers.check(problem)


def test_every_element_agrees_with_periodictable():
    assert list(nature.ELEMENTS) == [(e.number, e.symbol, name) for name, e in ELEMENTS.items()]


def test_every_country_agrees_with_countryinfo():
    for country in nature.COUNTRIES:
        facts = COUNTRIES[country.name]
        assert country.capital == capital(country.name)
        assert country.continent == continent(country.name)
        assert [str(country.calling_code)] == facts["callingCodes"]
        place = [country.latitude, country.longitude]
        assert place == pytest.approx(facts["capital_latlng"], abs=0.6), country


def test_no_thing_belongs_to_two_kinds_and_no_book_is_listed_twice():
    things = [thing for members in KINDS.values() for thing in members]
    assert len(set(things)) == len(things)
    assert len(BOOKS) == len(records.BOOKS)


def test_an_author_may_be_named_in_the_usual_ways():
    assert records.author_aliases("J. R. R. Tolkien") == ("Tolkien",)
    assert records.author_aliases("Voltaire") == ()
