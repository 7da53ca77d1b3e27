"""Arithmetic keys, worked out again from the question's text."""

import re
from decimal import Decimal
from fractions import Fraction
from functools import cache

import pytest

from metagauge.items.generators.arithmetic import DOMAIN
from metagauge.items.generators.quantities import ordinal
from tests.items.solving import check_keys, numbers, only, rank

PREFIXES = {"kilo": Fraction(1000), "centi": Fraction(1, 100), "milli": Fraction(1, 1000)}
# By their legal definitions in metres, which the generator does not use.
METRES = {
    "miles": "1609.344",
    "furlongs": "201.168",
    "yards": "0.9144",
    "feet": "0.3048",
    "inches": "0.0254",
}


def expression(question):
    text = question.removeprefix("What is ").replace("divided by", "/")
    first, *rest = re.split(r"[?,]", text)[0].split()
    assert not ({"+", "-"} & set(rest) and {"*", "/"} & set(rest))  # so left to right is right
    value = Fraction(first)
    for sign, text in zip(rest[::2], rest[1::2], strict=True):
        term = int(text)
        value = {"+": value + term, "-": value - term, "*": value * term, "/": value / term}[sign]
    return value


def nearest(value):
    assert abs(value - round(value)) < 0.5  # an exact half would have two answers
    return round(value)


def rounding(question):
    unit = {"ten?": 10, "hundred?": 100}[question.split()[-1]]
    return unit * nearest(Fraction(only(numbers(question)), unit))


def unknown(question):
    if " plus " in question:
        added, total = numbers(question)
        return only(n for n in range(100) if n + added == total)
    value = Fraction(numbers(question)[-1])
    for verb, text in reversed(re.findall(r"(multiply by|add|subtract) (\d+)", question)):
        n = int(text)
        value = {"multiply by": value / n, "add": value - n, "subtract": value + n}[verb]
    return value


def next_term(question):
    terms = numbers(question)
    return terms[-1] + only({terms[i + 1] - terms[i] for i in range(len(terms) - 1)})


def place_asked(question):
    return rank(question.split()[-2])


def progression(question):
    term, gap = numbers(question)[:2]
    return range(term, 10**6, gap)[place_asked(question) - 1]


def recurrence(question):
    start, factor, added, modulus = numbers(question)[:4]
    power = factor ** (place_asked(question) - 1)
    return (start * power + added * (power - 1) // (factor - 1)) % modulus


def stock(question):
    held = numbers(question)[0]
    for verb, count, size in re.findall(
        r"(gets|loses|buys|sells) (\d+)(?: boxes of (\d+))?", question
    ):
        held += int(count) * int(size or 1) * (1 if verb in ("gets", "buys") else -1)
        assert held > 0
    return held


def bill(question):
    if "together" in question:
        return sum(numbers(question))
    return sum(int(n) * int(price) for n, price in re.findall(r"(\d+) \w+ at (\d+)", question))


def converted(question, size):
    unit, amounts = re.search(r"How many (\w+) are in (.*)", question).groups()
    total = sum(int(n) * size(name) for n, name in re.findall(r"(\d+) (\w+)", amounts))
    return Fraction(total) / size(unit)


def metric_size(unit):
    found = [size for prefix, size in PREFIXES.items() if unit.startswith(prefix)]
    return Fraction(1, 100) if unit == "cents" else only(found or [1])


def invented_units(question):
    rates = {
        f"{large}s": (int(rate), small)
        for large, rate, small in re.findall(r"One (\w+) equals (\d+) (\w+)", question)
    }

    @cache
    def size(unit):
        return rates[unit][0] * size(rates[unit][1]) if unit in rates else 1

    return converted(question, size)


def instructions(question):
    """Carries out the orders of a chain's half. Only a first order names two numbers."""
    first, *rest = question.lower().split(", ")
    left, right = numbers(first)
    if first.startswith("subtract"):
        value = right - left
    else:
        value = left * right if first.startswith("multiply") else left + right
    for order in rest:
        n = only(numbers(order))
        value = value * n if "multiply" in order else value + (n if "add" in order else -n)
    return value


def digit_of_product(question):
    left, right, added = numbers(question)
    place = {"thousands": -4, "millions": -7}[re.search(r"the (\w+) digit", question)[1]]
    return int(str(left * right)[place]) + added


SOLVERS = {
    **dict.fromkeys(("sum", "difference", "product", "quotient"), expression),
    **dict.fromkeys(("ratio", "scaled_product"), lambda text: nearest(expression(text))),
    **dict.fromkeys(("small_result", "onward_calculation"), instructions),
    "rounding": rounding,
    "root": lambda text: nearest(Decimal(only(numbers(text))).sqrt()),
    "unknown": unknown,
    "next_term": next_term,
    "progression": progression,
    "recurrence": recurrence,
    "stock": stock,
    "bill": bill,
    "metric": lambda text: converted(text, metric_size),
    "imperial": lambda text: converted(text, lambda unit: Fraction(METRES[unit])),
    "invented_units": invented_units,
    "digit_of_product": digit_of_product,
}


@pytest.mark.parametrize("part", [*DOMAIN.subcategories, "lead", "follow"])
def test_keys_follow_from_the_text(part):
    check_keys(DOMAIN, part, SOLVERS)


def test_ordinals_are_english():
    places = (2, 6, 11, 12, 13, 21, 22, 23)
    assert " ".join(map(ordinal, places)) == "second 6th 11th 12th 13th 21st 22nd 23rd"
