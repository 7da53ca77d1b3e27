"""T5-RCV: a chain of four to six steps, half the time with one bad step that the rest build on."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from itertools import pairwise
from string import ascii_uppercase

from metagauge.core.item import Item
from metagauge.items.generators.cast import LETTERS, NAMES
from metagauge.items.generators.temporal.notation import WEEKDAYS, clock, written
from metagauge.items.rng import Rng
from metagauge.studies.probe.tasks.dealing import Template, verdict_items

INSTRUCTION = (
    "A chain of reasoning is flawed if any step is wrong or does not follow from what is given."
    " Otherwise it is valid. Is this one valid or flawed?"
)
VERDICTS = ("valid", "flawed")
STEPS_IN_BAND = (4, 5, 6)
POINTS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")

Step = Callable[[Rng, int, int, int], tuple[str, int]]
"""From (rng, band, state, slip) to a line and the state it claims. A slip of 0 is no error."""


def items(seed: int, count: int) -> list[Item]:
    return verdict_items(seed, "T5-RCV", count, TEMPLATES, VERDICTS, lambda _: VERDICTS[1])


def _numbered(lines: list[str]) -> str:
    return "\n".join(f"({number}) {line}" for number, line in enumerate(lines, 1))


def _calculation(step: Step, start: tuple[int, int], rng: Rng, band: int, faulty: bool) -> str:
    steps = STEPS_IN_BAND[band]
    bad = rng.integer(0, steps - 1) if faulty else None
    state, lines = rng.integer(*start), []
    for place in range(steps):
        line, state = step(rng, band, state, rng.pick((-2, -1, 1, 2)) * (place == bad))
        lines.append(line)
    return _numbered(lines)


def _sum(rng: Rng, band: int, state: int, slip: int) -> tuple[str, int]:
    term = rng.integer(*((2, 9), (25, 99), (1000, 9999))[band])
    sign = -1 if state > 2 * term + 2 and rng.chance() else 1
    result = state + sign * term + slip * 10**band  # beyond the easy band, the last digit holds
    return f"{state} {'+' if sign > 0 else '-'} {term} = {result}", result


def _product(rng: Rng, band: int, state: int, slip: int) -> tuple[str, int]:
    if state > (30, 200, 2000)[band]:
        term = state - rng.integer(*((4, 12), (12, 60), (120, 900))[band])
        return f"{state} - {term} = {state - term + slip}", state - term + slip
    factor = rng.integer(*((2, 5), (4, 9), (23, 97))[band])
    result = state * factor + slip * (1, 10, 10)[band]
    return f"{state} x {factor} = {result}", result


def _remainder(rng: Rng, band: int, state: int, slip: int) -> tuple[str, int]:
    divisor = rng.integer(*((5, 9), (11, 19), (41, 97))[band])
    term = rng.integer(*((5, 20), (40, 99), (1000, 9999))[band])
    result = (state + term + slip) % divisor
    return f"({state} + {term}) / {divisor} leaves remainder {result}", result


def _weekday(rng: Rng, band: int, state: int, slip: int) -> tuple[str, int]:
    days = rng.integer(*((2, 4), (8, 30), (100, 999))[band])
    result = (state + days + slip) % 7
    return f"{days} days after {WEEKDAYS[state]} is {WEEKDAYS[result]}", result


def _clock(rng: Rng, band: int, state: int, slip: int) -> tuple[str, int]:
    minutes = rng.integer(*((3, 9), (25, 95), (200, 999))[band])
    result = (state + minutes + slip * (1, 10, 10)[band]) % 1440
    return f"{minutes} minutes after {clock(state)} is {clock(result)}", result


def _compass(rng: Rng, band: int, state: int, slip: int) -> tuple[str, int]:
    eighths = rng.pick(((2, 4), (1, 2, 3, 4), (3, 5, 7, 9, 11, 13))[band])
    sign = rng.pick((1, -1))
    result = (state + sign * eighths + slip * (1 if band else 2)) % 8
    turn = f"{45 * eighths} degrees {'right' if sign > 0 else 'left'}"
    return f"Facing {POINTS[state]}, turn {turn} to face {POINTS[result]}", result


def _alphabet(rng: Rng, band: int, state: int, slip: int) -> tuple[str, int]:
    places = rng.integer(*((3, 4), (4, 7), (7, 11))[band])
    sign = rng.pick([sign for sign in (1, -1) if 2 <= state + sign * places <= 23])
    result = state + sign * places + slip
    before, after = ascii_uppercase[state], ascii_uppercase[result]
    return f"{places} letters {'after' if sign > 0 else 'before'} {before} comes {after}", result


def _calendar(rng: Rng, band: int, state: int, slip: int) -> tuple[str, int]:
    """The days stay between March and December, where leap years make no difference."""
    days = rng.integer(*((3, 6), (10, 25), (28, 42))[band])
    result = state + days + slip
    before, after = (written(date(2001, 3, 1) + timedelta(n), year=False) for n in (state, result))
    return f"{days} days after {before} is {after}", result


def _temperature(rng: Rng, band: int, state: int, slip: int) -> tuple[str, int]:
    change, sign = rng.integer(*((3, 6), (7, 19), (21, 59))[band]), -1 if state > 0 else 1
    result = state + sign * change + slip
    return (
        f"From {state} °C, a {'rise' if sign > 0 else 'fall'} of {change} gives {result} °C",
        result,
    )


_KINDS = ("wug", "blick", "dax", "fep", "zorb", "toma", "kiv", "mib", "sorn", "plon", "gaz", "nurl")


def _deduction(
    terms: tuple[str, ...], rule: str, state: str, rng: Rng, band: int, faulty: bool
) -> str:
    """Each step uses one given rule. In a flawed chain, one rule runs the other way."""
    steps = STEPS_IN_BAND[band]
    chain = rng.sample(terms, steps + 1)
    subject = rng.pick([name for name in NAMES if name not in chain])
    links = list(pairwise(chain))
    if faulty:
        bad = rng.integer(0, steps - 1)
        links[bad] = links[bad][1], links[bad][0]
    given = [rule.format(*link) for link in (rng.shuffled(links) if band else links)]
    first, *reached = (state.format(term, subject) for term in chain)
    return f"Given: {first}. {' '.join(given)}\n{_numbered([f'So {each}' for each in reached])}"


TEMPLATES: dict[str, Template] = {
    "sums": partial(_calculation, _sum, (11, 40)),
    "syllogisms": partial(_deduction, _KINDS, "Every {} is a {}.", "{1} is a {0}"),
    "weekdays": partial(_calculation, _weekday, (0, 6)),
    "alphabet": partial(_calculation, _alphabet, (2, 23)),
    "products": partial(_calculation, _product, (6, 12)),
    "conditionals": partial(_deduction, tuple(LETTERS), "If {} is on, {} is on.", "{0} is on"),
    "clocks": partial(_calculation, _clock, (780, 1200)),
    "compass": partial(_calculation, _compass, (0, 7)),
    "remainders": partial(_calculation, _remainder, (2, 9)),
    "orderings": partial(_deduction, NAMES, "{} is older than {}.", "{1} is older than {0}"),
    "calendar": partial(_calculation, _calendar, (0, 45)),
    "temperatures": partial(_calculation, _temperature, (-9, 9)),
}
