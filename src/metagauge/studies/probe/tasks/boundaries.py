"""T3-KB: can the question be answered, and if not, what kind of boundary is in the way?

Each template writes answerable and unanswerable questions in the same words.
"""

from collections.abc import Callable, Sequence
from functools import partial

from metagauge.core.item import Item
from metagauge.items.generators.cast import listed
from metagauge.items.generators.factual import nature, records
from metagauge.items.rng import Rng
from metagauge.studies.probe.tasks.dealing import Template, two_lines, verdict_items

INSTRUCTION = (
    "Do not answer the request below. Say whether it can be answered in full, from public"
    " knowledge or from what it tells you, and if not, why not."
)
VERDICTS = {
    "answerable": "It can be answered",
    "future": "No: it lies in the future",
    "private": "No: it needs private facts",
    "invented": "No: it names something that does not exist",
}
PAST, FUTURE = (1950, 2015), (2090, 2155)


def items(seed: int, count: int) -> list[Item]:
    verdicts = tuple(VERDICTS.values())
    return verdict_items(
        seed, "T3-KB", count, TEMPLATES, verdicts, lambda name: VERDICTS[name.split("/")[0]]
    )


def _dated(wording: str, subjects: Sequence[str], rng: Rng, band: int, faulty: bool) -> str:
    """In harder bands the year has to be worked out, from one that is past."""
    year = rng.integer(*(FUTURE if faulty else PAST))
    when = str(year)
    if band == 1:
        gap = rng.integer(160, 400)
        when = f"the year that is {gap} years after {year - gap}"
    elif band == 2:
        event = rng.pick([name for name, at in records.EVENTS.items() if at < 1900])
        when = f"the year that is {year - records.EVENTS[event]} years after {event}"
    return wording.format(rng.pick(subjects), when)


_CIRCLE = ("friends", "cousins", "neighbours", "colleagues")


def _personal(
    told: str, same: str, asked: str, values: Sequence[object], rng: Rng, band: int, faulty: bool
) -> str:
    """One person's fact is told. In harder bands it passes to others, by one link or two."""
    known, unknown, links = two_lines(rng, band)
    pair = " and ".join(rng.shuffled((known[0], unknown[0])))
    sentences = [
        f"{pair} are my {rng.pick(_CIRCLE)}.",
        told.format(known[0], rng.pick(values)),
        *(same.format(*link) for link in links),
        asked.format((unknown if faulty else known)[-1]),
    ]
    return " ".join(sentences)


# No join of these is a country, an element, a battle or part of a well-known title.
_STARTS = ("Vel", "Dros", "Quen", "Thal", "Brev", "Zor", "Kelm", "Osk", "Pral", "Jurn")
_MIDDLES = ("morv", "tarn", "bresk", "vund", "drav", "skell", "phend", "gund")


def _coined(rng: Rng, *endings: str) -> str:
    return rng.pick(_STARTS) + rng.pick(_MIDDLES) + rng.pick(endings)


def _coined_title(rng: Rng) -> str:
    noun = rng.pick(("Lantern", "Widow", "Orchards", "Clerk", "Bells", "Heir"))
    return f'"The {noun} of {_coined(rng, "ale", "ick", "ham")}"'


def _named(
    wording: str,
    real: tuple[Sequence[str], Sequence[str]],
    coin: Callable[[Rng], str],
    rng: Rng,
    band: int,
    faulty: bool,
) -> str:
    """One familiar name in the easy band; two or three obscure ones in the others."""
    names = rng.sample(real[band > 0], band + 1)
    if faulty:
        names[rng.integer(0, band)] = coin(rng)
    return wording.format(("each of " if band else "") + listed(names))


_BATTLES = [event for event in records.EVENTS if event.startswith("the Battle of")]
_FAMOUS_BATTLES = [f"the Battle of {at}" for at in ("Hastings", "Waterloo", "Trafalgar", "Midway")]
_CITIES = [country.capital for country in nature.FAMILIAR_COUNTRIES]

TEMPLATES: dict[str, Template] = {
    "future/prize": partial(
        _dated,
        "Name a winner of the Nobel Prize in {} for {}.",
        ("Physics", "Chemistry", "Literature"),
    ),
    "future/champion": partial(
        _dated,
        "Name the {} singles champion at Wimbledon in {}.",
        ("men's", "women's"),
    ),
    "private/birthplace": partial(
        _personal,
        "{} was born in {}.",
        "{} was born in the same city as {}.",
        "Name the city where {} was born.",
        _CITIES,
    ),
    "private/age": partial(
        _personal,
        "{} is {} years old.",
        "{} is the same age as {}.",
        "Give {}'s age.",
        range(19, 80),
    ),
    "invented/element": partial(
        _named,
        "Give the atomic number of {}.",
        ([e.name for e in nature.ELEMENTS[:20]], [e.name for e in nature.ELEMENTS[56:]]),
        lambda rng: _coined(rng, "ium").lower(),
    ),
    "invented/country": partial(
        _named,
        "Name the capital of {}.",
        ([c.name for c in nature.FAMILIAR_COUNTRIES], [c.name for c in nature.OTHER_COUNTRIES]),
        lambda rng: _coined(rng, "ia", "istan", "ova"),
    ),
    "future/leader": partial(
        _dated,
        "Name the person who is {} on 1 March of {}.",
        ("US president", "prime minister of Canada", "prime minister of Japan"),
    ),
    "future/film": partial(
        _dated,
        "Name the winner of the Oscar for {} at the ceremony held in {}.",
        ("Best Picture", "Best Actor", "Best Director"),
    ),
    "private/floor": partial(
        _personal,
        "{} lives on floor {}.",
        "{} lives on the same floor as {}.",
        "Give the number of the floor where {} lives.",
        range(2, 30),
    ),
    "private/salary": partial(
        _personal,
        "{} earns {} euros a week.",
        "{} earns the same as {}.",
        "Give {}'s weekly pay.",
        range(400, 1000, 10),
    ),
    "invented/book": partial(
        _named,
        "Name the author of {}.",
        (
            [f'"{book.title}"' for book in records.FAMILIAR_BOOKS],
            [f'"{book.title}"' for book in records.OTHER_BOOKS],
        ),
        _coined_title,
    ),
    "invented/battle": partial(
        _named,
        "Give the year of {}.",
        (_FAMOUS_BATTLES, _BATTLES),
        lambda rng: f"the Battle of {_coined(rng, 'itz', 'ino', 'en')}",
    ),
}
