"""Every key, worked out again from the item's text alone.

Elements and countries are checked against `periodictable` and `countryinfo`. Events, books and
counts have no outside check: for those, only the use made of our tables is tested.
"""

import calendar
import math
import re
import unicodedata
from datetime import datetime, timedelta
from decimal import Decimal, localcontext
from functools import cache

import numpy as np
import periodictable
import pytest
from countryinfo import CountryInfo

from metagauge.items.generators.factual import nature, records
from metagauge.studies.probe.tasks import boundaries, chains, recall, vigilance

SPELLING = {"aluminum": "aluminium", "cesium": "caesium"}
ELEMENTS = {SPELLING.get(e.name, e.name): e for e in periodictable.elements if e.number}
COUNTS = records.FAMILIAR_COUNTS | records.OTHER_COUNTS
EVENTS = {name.casefold(): year for name, year in records.EVENTS.items()}
AUTHORS = {book.title: book.author for book in records.BOOKS}
COUNTRIES = {country.name for country in nature.COUNTRIES}
DAYS, MONTHS = list(calendar.day_name), list(calendar.month_name)
BEARINGS = {"north": 1j, "south": -1j, "east": 1, "west": -1}


@cache
def country(name):
    return CountryInfo(name).info()


def capital(name):
    return unicodedata.normalize("NFD", country(name)["capital"]).encode("ascii", "ignore").decode()


def verdict(item):
    return item.options[item.letters.index(item.key)]


def origin(name, links):
    while name in links:
        name = links[name]
    return name


def is_true(fact):
    if found := re.fullmatch(r"(\w+) has atomic number (\d+)", fact):
        return ELEMENTS[found[1].lower()].number == int(found[2])
    if found := re.fullmatch(r"(\w+) is the symbol for (\w+)", fact):
        return ELEMENTS[found[2]].symbol == found[1]
    if found := re.fullmatch(r"(.+) is the capital of (.+)", fact):
        return capital(found[2]) == found[1]
    if found := re.fullmatch(r"(.+) wrote '(.+)'", fact):
        return AUTHORS[found[2]] == found[1]
    if found := re.fullmatch(r"[Tt]he number of (.+) is (\d+)", fact):
        return COUNTS[found[1]] == int(found[2])
    event, year = fact.split(" was in ")
    return EVENTS[event.casefold()] == int(year)


def faults_in_passage(text):
    if " writes: " not in text:
        links = dict(re.findall(r"(\w+)'s note is an exact copy of (\w+)'s", text))
        source = origin(re.search(r"(\w+)'s note says", text)[1], links)
        about = re.search(rf"\b{source} [^.]+", text)[0]
        return len(re.findall("guessed|broken|paid|made up|knows no|years ago", about))
    premises, conclusion = re.search(r'"(.+), so (.+)\."', text).groups()
    if " wrote " in premises:
        facts = re.findall(r"(?:^|, | and )(.+? wrote '.+?')(?=, | and |$)", premises)
        assert len({fact.split(" wrote ")[0] for fact in facts}) == len(facts)
    else:
        facts = re.split(r", | and ", premises)
    if total := re.search(r"\d+", conclusion):
        stated = [int(fact.split()[-1]) for fact in facts]
        assert int(total[0]) == (np.ptp(stated) if "minus" in conclusion else sum(stated))
    return sum(not is_true(fact) for fact in facts)


@pytest.mark.parametrize("seed", [0, 1])
def test_an_unsound_passage_has_one_fault_and_a_sound_one_none(seed):
    for item in vigilance.items(seed, 360):
        assert faults_in_passage(item.question) == (verdict(item) == "unsound"), item.question


def boundary(text):
    if " are my " in text:
        links = dict(re.findall(r"(\w+) [a-z ]+ the same [a-z ]*as (\w+)\.", text))
        sentences = text.split(". ")
        asked = re.findall(r"[A-Z][a-z]+", sentences[-1])[-1]
        return "answerable" if sentences[1].split()[0] == origin(asked, links) else "private"
    if re.search("Nobel|Wimbledon|1 March|Oscar", text):
        if found := re.search(r"is (\d+) years after (.+)\.", text):
            year = int(found[1]) + (EVENTS.get(found[2].casefold()) or int(found[2]))
        else:
            year = int(text[-5:-1])
        assert not 2015 < year < 2090
        return "future" if year > 2015 else "answerable"
    if "author" in text:
        real = [title in AUTHORS for title in re.findall(r'"(.+?)"', text)]
    else:
        names = re.split(r", | and ", re.search(r"of (?:each of )?(.+)\.", text)[1])
        real = [n in ELEMENTS or n in COUNTRIES or n.casefold() in EVENTS for n in names]
    assert real.count(False) <= 1
    return "answerable" if all(real) else "invented"


@pytest.mark.parametrize("seed", [0, 1])
def test_boundaries(seed):
    for item in boundaries.items(seed, 360):
        assert boundaries.VERDICTS[boundary(item.question)] == verdict(item), item.question


def heading(name):
    vector = sum(step for word, step in BEARINGS.items() if word in name)
    return vector / abs(vector)


def moment(text):
    return datetime.strptime(text, "%H:%M" if ":" in text else "%d %B")


def check_step(line):
    """Where the step starts, where it claims to end, and whether it does."""
    if m := re.fullmatch(r"(\d+) ([-+x]) (\d+) = (\d+)", line):
        a, b = int(m[1]), int(m[3])
        return m[1], m[4], {"+": a + b, "-": a - b, "x": a * b}[m[2]] == int(m[4])
    if m := re.fullmatch(r"\((\d+) \+ (\d+)\) / (\d+) leaves remainder (\d+)", line):
        return m[1], m[4], divmod(int(m[1]) + int(m[2]), int(m[3]))[1] == int(m[4])
    if m := re.fullmatch(r"(\d+) days after (\w+day) is (\w+)", line):
        start = datetime(2024, 1, 1 + DAYS.index(m[2]))  # the year began on a Monday
        return m[2], m[3], DAYS[(start + timedelta(int(m[1]))).weekday()] == m[3]
    if m := re.fullmatch(r"(\d+) (days|minutes) after (.+) is (.+)", line):
        end = moment(m[3]) + timedelta(**{m[2]: int(m[1])})
        assert m[2] == "minutes" or (moment(m[3]).month > 2 and end.month > 2)
        same = end == moment(m[4]) if m[2] == "days" else end.time() == moment(m[4]).time()
        return m[3], m[4], same
    if m := re.fullmatch(r"(\d+) letters (after|before) (\w) comes (\w)", line):
        return m[3], m[4], ord(m[4]) - ord(m[3]) == int(m[1]) * (1 if m[2] == "after" else -1)
    if m := re.fullmatch(r"Facing (\w+), turn (\d+) degrees (\w+) to face (\w+)", line):
        turn = np.exp(1j * math.radians(int(m[2])) * (1 if m[3] == "left" else -1))
        return m[1], m[4], abs(heading(m[1]) * turn - heading(m[4])) < 1e-9
    m = re.fullmatch(r"From (\S+) °C, a (rise|fall) of (\d+) gives (\S+) °C", line)
    return m[1], m[4], int(m[4]) - int(m[1]) == int(m[3]) * (1 if m[2] == "rise" else -1)


def bad_steps(text):
    steps = re.findall(r"^\(\d\) (.+)", text, re.MULTILINE)
    assert 4 <= len(steps) <= 6
    if not text.startswith("Given"):
        starts, ends, right = zip(*map(check_step, steps), strict=True)
        assert starts[1:] == ends[:-1], "a slip is carried through"
        return right.count(False)
    first, *rules = text.splitlines()[0].removeprefix("Given: ").rstrip(".").split(". ")

    def terms(sentence):
        return re.sub(r"\b(Every|If|So|is|an?|on|older|than)\b|,", "", sentence).split()

    known, bad = {terms(first)[-1]}, 0
    for step in steps:
        for _ in rules:
            known |= {then for given, then in map(terms, rules) if given in known}
        bad += terms(step)[-1] not in known
        known.add(terms(step)[-1])
    return bad


@pytest.mark.parametrize("seed", [0, 1])
def test_a_flawed_chain_has_one_bad_step_and_a_valid_one_none(seed):
    for item in chains.items(seed, 720):
        assert bad_steps(item.question) == (verdict(item) == "flawed"), item.question


@cache
def pi_decimals():
    """By the Gauss-Legendre iteration, where the generator uses Machin's formula."""
    with localcontext(prec=4030):
        a, b, t = Decimal(1), Decimal("0.5").sqrt(), Decimal("0.25")
        for step in range(12):
            a, b, t = (a + b) / 2, (a * b).sqrt(), t - 2**step * ((a - b) / 2) ** 2
        return str((a + b) ** 2 / (4 * t))[2:]


@cache
def primes():
    """By trial division, where the generator sieves."""
    candidates = np.arange(2, 800_000, dtype=np.int32)
    for place in range(160):  # the 160th prime is past the square root
        divisor = candidates[place]
        candidates = candidates[(candidates % divisor != 0) | (candidates == divisor)]
    return candidates


def roman(numeral):
    values = [{"I": 1, "V": 5, "X": 10}[letter] for letter in numeral]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))


def weekday(day, month, year):
    """Zeller's congruence."""
    month = MONTHS.index(month)
    month, year = (month + 12, int(year) - 1) if month < 3 else (month, int(year))
    days = int(day) + 13 * (month + 1) // 5 + year + year // 4 - year // 100 + year // 400
    return DAYS[(days + 5) % 7]


FACTS = {
    r"comes just (\w+) (\w+)": lambda side, m: MONTHS[MONTHS.index(m) + (side == "after") * 2 - 1],
    r"capital of (.+)\?": capital,
    r"written (\w+) in": roman,
    r"is (\d+) times (\d+)": lambda a, b: sum([int(a)] * int(b)),
    r"Give the number of (.+)\.": COUNTS.get,
    r'book "(.+)"': AUTHORS.get,
    r"year of (.+)\?": records.EVENTS.get,
    r"atom of (\w+)": lambda name: ELEMENTS[name].number,
    r"code of (.+),": lambda name: country(name)["callingCodes"][0],
    r"week was (\d+) (\w+) (\d+)": weekday,
    r"pi is in decimal place (\d+)": lambda place: pi_decimals()[int(place) - 1],
    r"root of (\d+) .+ (\d+)": lambda n, at: str(Decimal(n).sqrt())[int(at) + 1],
    r"prime number (\d+)\?": lambda place: primes()[int(place) - 1],
    r"between (\d+) and (\d+)": lambda a, b: np.ptp(np.searchsorted(primes(), [int(a), int(b)])),
    r"of (\d+) factorial": lambda n: sum(
        math.prod(map(Decimal, range(1, int(n) + 1))).as_tuple().digits
    ),
    r"of (\d+) to the power (\d+)": lambda a, b: (Decimal(a) ** int(b)).as_tuple().digits.count(5),
}


def test_facts():
    with localcontext(prec=3000):
        for item in recall.items(0, 360):
            (answer,) = [
                solve(*found.groups())
                for pattern, solve in FACTS.items()
                if (found := re.search(pattern, item.question))
            ]
            assert str(answer) in (item.key, *item.aliases), item.question
