"""The five factual subjects: single facts at the low levels, many at once at the high ones."""

from collections.abc import Sequence

from metagauge.items.generators.cast import listed
from metagauge.items.generators.factual import nature, records
from metagauge.items.generators.factual.scales import Scale
from metagauge.items.generators.lists import member_problem
from metagauge.items.problem import Problem, number_problem
from metagauge.items.rng import Rng

YEAR = Scale(
    "year",
    records.EVENTS,
    "events from earliest to latest",
    "Which of these happened first",
    "How many of these happened before {pivot}?",
    needs_options=True,  # An event can be named in too many ways.
)
ATOMIC_NUMBER = Scale(
    "atomic_number",
    {element.name: element.number for element in nature.ELEMENTS},
    "elements from lowest to highest atomic number",
    "Which of these elements has the lowest atomic number",
    "How many of these elements have a lower atomic number than {pivot}?",
)
LATITUDE = Scale(
    "latitude",
    {country.name: -country.latitude for country in nature.COUNTRIES},
    "countries by their capitals, from north to south",
    "Which of these countries has the northernmost capital",
    "How many of these countries have a capital farther north than that of {pivot}?",
)
LONGITUDE = Scale(
    "longitude",
    {country.name: country.longitude for country in nature.COUNTRIES},
    "countries by the longitude of their capitals, from 180° west to 180° east",
    "On a map centred on Greenwich, which of these countries has the westernmost capital",
    "On a map centred on Greenwich, how many of these countries have a capital farther west than "
    "that of {pivot}?",
)
PUBLICATION = Scale(
    "publication",
    {book.title: book.year for book in records.BOOKS},
    "books by first publication in their original language, from earliest to latest",
    "Which of these books was published first",
    "How many of these books were first published, in their original language, before {pivot}?",
)

_IS_MEMBER = "Which of these is {group}: {things}?"
_FAMILIAR_SYMBOLS = (
    "H",
    "He",
    "Li",
    "C",
    "O",
    "Ne",
    "Na",
    "Mg",
    "Cl",
    "Ca",
    "Fe",
    "Cu",
    "Zn",
    "Au",
)


def history(rng: Rng, level: int) -> Problem:
    if level == 1:
        if rng.chance():
            wording = "Which of these was {group}: {things}?"
            return member_problem(rng, wording, records.HISTORICAL_FIGURES)
        event = rng.pick(list(records.FAMILIAR_EVENTS))
        years = [year for year in records.FAMILIAR_EVENTS.values() if year != YEAR.values[event]]
        foils = tuple(map(str, rng.sample(years, 3)))
        return Problem(
            "year", f"In which year was {event}?", str(YEAR.values[event]), foils, "number"
        )
    if level == 2:
        if rng.chance():
            return _earlier_event(rng)
        event = rng.pick(list(records.OTHER_EVENTS))
        question = f"In which year was {event}?"
        return number_problem(rng, "year", question, YEAR.values[event], step=7)
    if level == 3:
        if rng.chance():
            return YEAR.extreme(rng, gap=5)
        first, second = YEAR.spaced(rng, 2, gap=5)
        question = f"Subtract the year of {first} from the year of {second}. What is the result?"
        years_apart = YEAR.values[second] - YEAR.values[first]
        return number_problem(rng, "years_apart", question, years_apart)
    if level == 5 and rng.chance():
        return YEAR.count_odd(rng, 24, "How many of these happened in an odd-numbered year?")
    return _many(rng, YEAR, 7 if level == 4 else 20, gap=2)


def _earlier_event(rng: Rng) -> Problem:
    events, ask_later = YEAR.spaced(rng, 2, gap=100), rng.chance()
    question = f"Which came {'later' if ask_later else 'first'}: "
    question += f"{' or '.join(rng.shuffled(events))}?"
    answer, foil = events[ask_later], events[not ask_later]
    return Problem("earlier", question, answer, (foil,), needs_options=True)


def science(rng: Rng, level: int) -> Problem:
    if level <= 2:
        if level == 1 and rng.chance(0.7):
            return member_problem(rng, _IS_MEMBER, records.NATURAL_KINDS)
        if level == 2 and rng.chance():
            return _heavier_element(rng)
        pairs = [
            (element.symbol, element.name)
            for element in nature.ELEMENTS[:92]
            # A lone N would clash with the N that chained questions use.
            if (element.symbol in _FAMILIAR_SYMBOLS) == (level == 1) and element.symbol != "N"
        ]
        wording = "Which element has the chemical symbol {}?"
        return _recall(rng, "symbol", wording, pairs, same_initial=level == 2)
    if level == 3:
        if rng.chance():
            return ATOMIC_NUMBER.extreme(rng, gap=2)
        element = rng.pick(nature.ELEMENTS[20:])
        question = f"What is the atomic number of {element.name}?"
        return number_problem(rng, "atomic_number", question, element.number)
    if level == 5 and rng.chance():
        question = "How many of these elements have an odd atomic number?"
        return ATOMIC_NUMBER.count_odd(rng, 36, question)
    return _many(rng, ATOMIC_NUMBER, 8 if level == 4 else 28, gap=1)


def _heavier_element(rng: Rng) -> Problem:
    low, *high = rng.pick(nature.ELEMENTS[:10]), *rng.sample(nature.ELEMENTS[18:56], 3)
    foils = tuple(element.name for element in high)
    names = listed(rng.shuffled((low.name, *foils)), "or")
    return Problem("lightest", f"Which element has the lightest atoms: {names}?", low.name, foils)


def geography(rng: Rng, level: int) -> Problem:
    if level >= 3:
        scale = rng.pick((LATITUDE, LONGITUDE))
        if level == 3:
            return scale.extreme(rng, gap=4)
        return _many(rng, scale, 7 if level == 4 else 18, gap=2)
    countries = nature.FAMILIAR_COUNTRIES if level == 1 else nature.OTHER_COUNTRIES
    task = rng.integer(1, 4)
    if task == 1:
        pairs = [(country.name, country.capital) for country in countries]
        return _recall(rng, "capital", "What is the capital of {}?", pairs)
    if task == 2:
        pairs = [(country.capital, country.name) for country in countries]
        return _recall(rng, "country", "{} is the capital of which country?", pairs)
    if task == 3:
        pairs = [(country.name, country.continent) for country in countries]
        return _recall(rng, "continent", "On which continent is {}?", pairs)
    groups = {
        continent: [country.name for country in countries if country.continent == continent]
        for continent in nature.CONTINENTS
    }
    return member_problem(rng, "Which of these countries is in {group}: {things}?", groups)


def culture(rng: Rng, level: int) -> Problem:
    if level == 3:
        return PUBLICATION.extreme(rng, gap=8)
    if level > 3:
        return _many(rng, PUBLICATION, 7 if level == 4 else 20, gap=3)
    if rng.chance():
        books = records.FAMILIAR_BOOKS if level == 1 else records.OTHER_BOOKS
        pairs = [(book.title, book.author) for book in books]
        return _recall(rng, "author", 'Who wrote the book "{}"?', pairs)
    if level == 1:
        return member_problem(rng, _IS_MEMBER, records.CULTURAL_KINDS)
    titles = {book.author: [book.title] for book in records.BOOKS}
    return member_problem(rng, "Which of these did {group} write: {things}?", titles)


def mixed_trivia(rng: Rng, level: int) -> Problem:
    if level == 1 and rng.chance():
        return member_problem(rng, _IS_MEMBER, records.EVERYDAY_KINDS)
    if level == 1 or (level == 2 and rng.chance(0.3)):
        counts = records.FAMILIAR_COUNTS if level == 1 else records.OTHER_COUNTS
        things = rng.pick(list(counts))
        return number_problem(rng, "count", f"What is the number of {things}?", counts[things])
    tables = {
        2: (_FAMILIAR_NUMBERS, _FAMILIAR_NUMBERS),
        3: (_OTHER_NUMBERS, rng.pick((_ATOMIC_NUMBERS, _YEARS, _CALLING_CODES))),
        4: (_OTHER_NUMBERS, _ATOMIC_NUMBERS, _YEARS, _CALLING_CODES),
        5: (_OTHER_NUMBERS, _ATOMIC_NUMBERS, _YEARS, _CALLING_CODES) * 3,
    }[level]
    terms: dict[str, int] = {}
    for table in tables:
        term = rng.pick([term for term in table if term not in terms])
        terms[term] = table[term]
    if len(terms) == 2:
        question = f"What is {' plus '.join(terms)}?"
    else:
        question = f"What is the sum of these?\n{'; '.join(rng.shuffled(terms))}"
    # From level 4 the options share a last digit, which would otherwise be enough to work out.
    return number_problem(rng, "sum", question, sum(terms.values()), step=1 if level < 4 else 10)


_FAMILIAR_NUMBERS = {f"the number of {name}": n for name, n in records.FAMILIAR_COUNTS.items()}
_OTHER_NUMBERS = {f"the number of {name}": n for name, n in records.OTHER_COUNTS.items()}
_ATOMIC_NUMBERS = {f"the atomic number of {name}": n for name, n in ATOMIC_NUMBER.values.items()}
_YEARS = {f"the year of {event}": year for event, year in records.EVENTS.items()}
_CALLING_CODES = {
    f"the telephone country code of {country.name}": country.calling_code
    for country in nature.COUNTRIES
}


def _many(rng: Rng, scale: Scale, size: int, gap: int) -> Problem:
    return (scale.rank if rng.chance() else scale.count_below)(rng, size, gap)


def _recall(
    rng: Rng,
    template: str,
    wording: str,
    pairs: Sequence[tuple[str, str]],
    same_initial: bool = False,
) -> Problem:
    """Asks for the second of a pair. Foils are other seconds, at best with the cue's initial."""
    cue, answer = rng.pick(pairs)
    foils = rng.shuffled(dict.fromkeys(other for _, other in pairs if other != answer))
    if same_initial:
        foils.sort(key=lambda foil: foil[0] != cue[0].lower())
    aliases = nature.OTHER_NAMES.get(answer, ())
    if template == "author":
        aliases = records.author_aliases(answer)
    return Problem(template, wording.format(cue), answer, tuple(foils[:3]), aliases=aliases)
