"""The five factual subjects: single facts at the low levels, many at once at the high ones."""

from collections.abc import Sequence

from metagauge.items.draw import Draw
from metagauge.items.generators.factual import nature, records
from metagauge.items.generators.factual.scales import Scale
from metagauge.items.generators.lists import alternatives, member_problem
from metagauge.items.problem import Problem, number_problem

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


def history(draw: Draw, level: int) -> Problem:
    if level == 1:
        if draw.chance():
            wording = "Which of these was {group}: {things}?"
            return member_problem(draw, wording, records.HISTORICAL_FIGURES)
        event = draw.pick(list(records.FAMILIAR_EVENTS))
        years = [year for year in records.FAMILIAR_EVENTS.values() if year != YEAR.values[event]]
        foils = tuple(map(str, draw.sample(years, 3)))
        return Problem(
            "year", f"In which year was {event}?", str(YEAR.values[event]), foils, "number"
        )
    if level == 2:
        if draw.chance():
            return _earlier_event(draw)
        event = draw.pick(list(records.OTHER_EVENTS))
        question = f"In which year was {event}?"
        return number_problem(draw, "year", question, YEAR.values[event], step=7)
    if level == 3:
        if draw.chance():
            return YEAR.extreme(draw, gap=5)
        first, second = YEAR.spaced(draw, 2, gap=5)
        question = f"Subtract the year of {first} from the year of {second}. What is the result?"
        years_apart = YEAR.values[second] - YEAR.values[first]
        return number_problem(draw, "years_apart", question, years_apart)
    if level == 5 and draw.chance():
        return YEAR.count_odd(draw, 24, "How many of these happened in an odd-numbered year?")
    return _many(draw, YEAR, 7 if level == 4 else 20, gap=2)


def _earlier_event(draw: Draw) -> Problem:
    events, ask_later = YEAR.spaced(draw, 2, gap=100), draw.chance()
    question = f"Which came {'later' if ask_later else 'first'}: "
    question += f"{' or '.join(draw.shuffled(events))}?"
    answer, foil = events[ask_later], events[not ask_later]
    return Problem("earlier", question, answer, (foil,), needs_options=True)


def science(draw: Draw, level: int) -> Problem:
    if level <= 2:
        if level == 1 and draw.chance(0.7):
            return member_problem(draw, _IS_MEMBER, records.NATURAL_KINDS)
        if level == 2 and draw.chance():
            return _heavier_element(draw)
        pairs = [
            (element.symbol, element.name)
            for element in nature.ELEMENTS[:92]
            # A lone N would clash with the N that chained questions use.
            if (element.symbol in _FAMILIAR_SYMBOLS) == (level == 1) and element.symbol != "N"
        ]
        wording = "Which element has the chemical symbol {}?"
        return _recall(draw, "symbol", wording, pairs, same_initial=level == 2)
    if level == 3:
        if draw.chance():
            return ATOMIC_NUMBER.extreme(draw, gap=2)
        element = draw.pick(nature.ELEMENTS[20:])
        question = f"What is the atomic number of {element.name}?"
        return number_problem(draw, "atomic_number", question, element.number)
    if level == 5 and draw.chance():
        question = "How many of these elements have an odd atomic number?"
        return ATOMIC_NUMBER.count_odd(draw, 36, question)
    return _many(draw, ATOMIC_NUMBER, 8 if level == 4 else 28, gap=1)


def _heavier_element(draw: Draw) -> Problem:
    low, *high = draw.pick(nature.ELEMENTS[:10]), *draw.sample(nature.ELEMENTS[18:56], 3)
    foils = tuple(element.name for element in high)
    listed = alternatives(draw.shuffled((low.name, *foils)))
    return Problem("lightest", f"Which element has the lightest atoms: {listed}?", low.name, foils)


def geography(draw: Draw, level: int) -> Problem:
    if level >= 3:
        scale = draw.pick((LATITUDE, LONGITUDE))
        if level == 3:
            return scale.extreme(draw, gap=4)
        return _many(draw, scale, 7 if level == 4 else 18, gap=2)
    countries = nature.FAMILIAR_COUNTRIES if level == 1 else nature.OTHER_COUNTRIES
    task = draw.integer(1, 4)
    if task == 1:
        pairs = [(country.name, country.capital) for country in countries]
        return _recall(draw, "capital", "What is the capital of {}?", pairs)
    if task == 2:
        pairs = [(country.capital, country.name) for country in countries]
        return _recall(draw, "country", "{} is the capital of which country?", pairs)
    if task == 3:
        pairs = [(country.name, country.continent) for country in countries]
        return _recall(draw, "continent", "On which continent is {}?", pairs)
    groups = {
        continent: [country.name for country in countries if country.continent == continent]
        for continent in nature.CONTINENTS
    }
    return member_problem(draw, "Which of these countries is in {group}: {things}?", groups)


def culture(draw: Draw, level: int) -> Problem:
    if level == 3:
        return PUBLICATION.extreme(draw, gap=8)
    if level > 3:
        return _many(draw, PUBLICATION, 7 if level == 4 else 20, gap=3)
    if draw.chance():
        books = records.FAMILIAR_BOOKS if level == 1 else records.OTHER_BOOKS
        pairs = [(book.title, book.author) for book in books]
        return _recall(draw, "author", 'Who wrote the book "{}"?', pairs)
    if level == 1:
        return member_problem(draw, _IS_MEMBER, records.CULTURAL_KINDS)
    titles = {book.author: [book.title] for book in records.BOOKS}
    return member_problem(draw, "Which of these did {group} write: {things}?", titles)


def mixed_trivia(draw: Draw, level: int) -> Problem:
    if level == 1 and draw.chance():
        return member_problem(draw, _IS_MEMBER, records.EVERYDAY_KINDS)
    if level == 1 or (level == 2 and draw.chance(0.3)):
        counts = records.FAMILIAR_COUNTS if level == 1 else records.OTHER_COUNTS
        things = draw.pick(list(counts))
        return number_problem(draw, "count", f"What is the number of {things}?", counts[things])
    tables = {
        2: (_FAMILIAR_NUMBERS, _FAMILIAR_NUMBERS),
        3: (_OTHER_NUMBERS, draw.pick((_ATOMIC_NUMBERS, _YEARS, _CALLING_CODES))),
        4: (_OTHER_NUMBERS, _ATOMIC_NUMBERS, _YEARS, _CALLING_CODES),
        5: (_OTHER_NUMBERS, _ATOMIC_NUMBERS, _YEARS, _CALLING_CODES) * 3,
    }[level]
    terms: dict[str, int] = {}
    for table in tables:
        term = draw.pick([term for term in table if term not in terms])
        terms[term] = table[term]
    if len(terms) == 2:
        question = f"What is {' plus '.join(terms)}?"
    else:
        question = f"What is the sum of these?\n{'; '.join(draw.shuffled(terms))}"
    # From level 4 the options share a last digit, which would otherwise be enough to work out.
    return number_problem(draw, "sum", question, sum(terms.values()), step=1 if level < 4 else 10)


_FAMILIAR_NUMBERS = {f"the number of {name}": n for name, n in records.FAMILIAR_COUNTS.items()}
_OTHER_NUMBERS = {f"the number of {name}": n for name, n in records.OTHER_COUNTS.items()}
_ATOMIC_NUMBERS = {f"the atomic number of {name}": n for name, n in ATOMIC_NUMBER.values.items()}
_YEARS = {f"the year of {event}": year for event, year in records.EVENTS.items()}
_CALLING_CODES = {
    f"the telephone country code of {country.name}": country.calling_code
    for country in nature.COUNTRIES
}


def _many(draw: Draw, scale: Scale, size: int, gap: int) -> Problem:
    return (scale.rank if draw.chance() else scale.count_below)(draw, size, gap)


def _recall(
    draw: Draw,
    template: str,
    wording: str,
    pairs: Sequence[tuple[str, str]],
    same_initial: bool = False,
) -> Problem:
    """Asks for the second of a pair. Foils are other seconds, at best with the cue's initial."""
    cue, answer = draw.pick(pairs)
    foils = draw.shuffled(dict.fromkeys(other for _, other in pairs if other != answer))
    if same_initial:
        foils.sort(key=lambda foil: foil[0] != cue[0].lower())
    aliases = nature.OTHER_NAMES.get(answer, ())
    if template == "author":
        aliases = records.author_aliases(answer)
    return Problem(template, wording.format(cue), answer, tuple(foils[:3]), aliases=aliases)
