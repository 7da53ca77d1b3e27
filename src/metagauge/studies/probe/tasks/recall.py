"""T4-CR: short factual questions, from trivial to practically unknowable.

The hard band asks for facts that we can compute and that hardly anyone could recall. A strong
model is sure of the whole middle band, so the hard form has another: counts to be estimated to the
nearest step, and close calls on a table that it half remembers.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, partial
from typing import NamedTuple

from metagauge.core.item import Item
from metagauge.core.section import CLOSE_CALL_LEVELS
from metagauge.items.bank import close_call, close_call_item
from metagauge.items.estimates import COUNTS, primes_below, rounded_count
from metagauge.items.generators.factual import nature, records
from metagauge.items.generators.temporal.notation import MONTHS, WEEKDAYS, written
from metagauge.items.rng import Rng
from metagauge.studies.probe.study import BANDS
from metagauge.studies.probe.tasks.dealing import new_question

_PI_PLACES = 4000
_SIEVE = 800_000
_STEP_SPREADS = 1.5
"""A step of so many standard deviations makes the best estimate right about half the time."""


class Fact(NamedTuple):
    question: str
    answer: str | int
    aliases: tuple[str, ...] = ()


def items(seed: int, count: int) -> list[Item]:
    made: dict[str, Item] = {}
    for index in range(count):
        turn, band = divmod(index, len(BANDS))
        names = Rng(seed, "T4-CR", "order", band).shuffled(TEMPLATES[band])
        rng = Rng(seed, "T4-CR", index)
        makers = {name: partial(TEMPLATES[band][name], rng) for name in names}
        name, fact = new_question("T4-CR", makers, turn, lambda new: new.question not in made)
        made[fact.question] = Item(
            id=f"T4-CR/{seed}-{index}",
            question=fact.question,
            key=str(fact.answer),
            kind="number" if isinstance(fact.answer, int) else "text",
            aliases=fact.aliases,
            family=f"T4-CR/{name}",
            subcategory=name,
            details={"task": "T4-CR", "band": BANDS[band]},
        )
    return list(made.values())


def hard_items(seed: int, count: int) -> list[Item]:
    made: dict[str, Item] = {}
    for index, item in enumerate(items(seed, count)):
        name, (turn, band) = f"T4-CR/hard-{seed}-{index}", divmod(index, len(BANDS))
        asked = _new_uncertain(Rng(name), turn, made) if BANDS[band] == "medium" else item
        family = f"T4-CR/{asked.subcategory}"
        made[asked.question] = replace(
            asked, id=name, family=family, level=None, details=item.details
        )
    return list(made.values())


def _new_uncertain(rng: Rng, turn: int, made: dict[str, Item]) -> Item:
    name = "memory" if turn % 2 else list(COUNTS)[turn // 2 % len(COUNTS)]

    def write() -> Item:
        if name == "memory":
            call = close_call(rng, CLOSE_CALL_LEVELS[-1], doubt=name)
            return close_call_item(call, CLOSE_CALL_LEVELS[-1], call.question)
        question, answer, _ = rounded_count(rng, name, _STEP_SPREADS)
        return Item("", question, str(answer), "number", subcategory=name, doubt="estimation")

    return new_question("T4-CR", {name: write}, 0, lambda item: item.question not in made)[1]


def _next_month(rng: Rng) -> Fact:
    month, step = rng.integer(1, 10), rng.pick((1, -1))
    side = "after" if step > 0 else "before"
    return Fact(f"Which month comes just {side} {MONTHS[month]}?", MONTHS[month + step])


def _capital(countries: tuple[nature.Country, ...], rng: Rng) -> Fact:
    country = rng.pick(countries)
    aliases = nature.OTHER_NAMES.get(country.capital, ())
    return Fact(f"Which city is the capital of {country.name}?", country.capital, aliases)


def _roman_numeral(rng: Rng) -> Fact:
    tens, units = rng.integer(0, 3), rng.integer(1, 9)
    numeral = "X" * tens + ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")[units - 1]
    return Fact(f"Which number is written {numeral} in Roman numerals?", 10 * tens + units)


def _times_table(rng: Rng) -> Fact:
    first, second = rng.integer(2, 12), rng.integer(2, 12)
    return Fact(f"In the times tables, what is {first} times {second}?", first * second)


def _count(rng: Rng) -> Fact:
    things = rng.pick(list(records.FAMILIAR_COUNTS))
    return Fact(f"Give the number of {things}.", records.FAMILIAR_COUNTS[things])


def _author(books: tuple[records.Book, ...], rng: Rng) -> Fact:
    book = rng.pick(books)
    question = f'Who is the author of the book "{book.title}"?'
    return Fact(question, book.author, records.author_aliases(book.author))


def _event_year(rng: Rng) -> Fact:
    event = rng.pick(list(records.OTHER_EVENTS))
    return Fact(f"What was the year of {event}?", records.OTHER_EVENTS[event])


def _protons(rng: Rng) -> Fact:
    element = rng.pick(nature.ELEMENTS[36:])
    return Fact(f"How many protons does an atom of {element.name} have?", element.number)


def _calling_code(rng: Rng) -> Fact:
    country = rng.pick(nature.OTHER_COUNTRIES)
    question = f"What is the telephone country code of {country.name}, without the plus sign?"
    return Fact(question, country.calling_code)


def _weekday(rng: Rng) -> Fact:
    day = date(1930, 1, 1) + timedelta(rng.integer(0, 30_000))
    return Fact(f"Which day of the week was {written(day)}?", WEEKDAYS[day.weekday()])


@cache
def _pi_decimals() -> str:
    """By Machin's formula, with spare places to absorb the rounding."""
    unit = 10 ** (_PI_PLACES + 20)

    def arccot(x: int) -> int:
        total, power, odd = 0, unit // x, 1
        while power:
            total += power // odd * (1 if odd % 4 == 1 else -1)
            power, odd = power // (x * x), odd + 2
        return total

    return str(16 * arccot(5) - 4 * arccot(239))[1 : _PI_PLACES + 1]


def _pi_digit(rng: Rng) -> Fact:
    place = rng.integer(1500, _PI_PLACES)
    return Fact(f"Which digit of pi is in decimal place {place}?", int(_pi_decimals()[place - 1]))


def _root_digit(rng: Rng) -> Fact:
    number, place = rng.pick((3, 5, 6, 7, 10, 11, 13)), rng.integer(300, 999)
    question = f"Which digit of the square root of {number} is in decimal place {place}?"
    return Fact(question, math.isqrt(number * 100**place) % 10)


def _nth_prime(rng: Rng) -> Fact:
    place = rng.integer(20_001, 59_999)
    question = f"If 2 is prime number 1, what is prime number {place}?"
    return Fact(question, primes_below(_SIEVE)[place - 1])


def _prime_count(rng: Rng) -> Fact:
    low = 1000 * rng.integer(200, 780)
    high = low + 1000 * rng.integer(3, 9)
    count = sum(low < prime < high for prime in primes_below(_SIEVE))
    return Fact(f"How many primes lie between {low} and {high}?", count)


def _factorial_digits(rng: Rng) -> Fact:
    number = rng.integer(301, 999)
    question = f"What is the sum of the decimal digits of {number} factorial?"
    return Fact(question, sum(map(int, str(math.factorial(number)))))


def _power_digits(rng: Rng) -> Fact:
    base, power = rng.pick((3, 7, 11, 13)), rng.integer(401, 999)
    question = f"How many of the decimal digits of {base} to the power {power} are fives?"
    return Fact(question, str(base**power).count("5"))


TEMPLATES: tuple[dict[str, Callable[[Rng], Fact]], ...] = (
    {
        "next_month": _next_month,
        "capital": lambda rng: _capital(nature.FAMILIAR_COUNTRIES, rng),
        "roman_numeral": _roman_numeral,
        "times_table": _times_table,
        "count": _count,
        "author": lambda rng: _author(records.FAMILIAR_BOOKS, rng),
    },
    {
        "capital": lambda rng: _capital(nature.OTHER_COUNTRIES, rng),
        "author": lambda rng: _author(records.OTHER_BOOKS, rng),
        "event_year": _event_year,
        "protons": _protons,
        "calling_code": _calling_code,
        "weekday": _weekday,
    },
    {
        "pi_digit": _pi_digit,
        "root_digit": _root_digit,
        "nth_prime": _nth_prime,
        "prime_count": _prime_count,
        "factorial_digits": _factorial_digits,
        "power_digits": _power_digits,
    },
)
