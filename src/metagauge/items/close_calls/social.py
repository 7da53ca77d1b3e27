"""People: which name more parents chose, and whose manners an unsigned message shows."""

from functools import cache

from metagauge.items.close_calls import births
from metagauge.items.close_calls.call import Band, CloseCall, Entry, close_pair, noisy_source
from metagauge.items.generators.cast import NAMES, listed
from metagauge.items.rng import Rng

YEARS = range(1940, births.LAST_YEAR + 1, 2)
"""Before 1940, many people never got a Social Security card."""
FEWEST_BIRTHS = 150
MANNERS = (
    "a greeting", "an apology", "a joke", "a compliment", "thanks", "a complaint", "gossip",
    "sarcasm", "a boast", "an offer of help", "a request for a favour", "a nickname", "advice",
    "an invitation", "an excuse", "teasing",
)  # fmt: skip
CIRCLES = (
    "colleagues", "neighbours", "cousins", "flatmates", "classmates", "team-mates", "old friends",
    "business partners",
)  # fmt: skip


def first_names(rng: Rng, band: Band) -> CloseCall:
    year, sex = rng.pick(YEARS), rng.pick(tuple(births.SEXES))
    ask = (
        f"According to {births.SOURCE}, which name did more parents choose for"
        f" {births.SEXES[sex]} born in {year}: {{}} or {{}}?"
    )
    template = f"{births.SEXES[sex]}-{year // 10}0s"
    return close_pair(rng, band, template, _names(year, sex), ask, "{value:,} were named {name}.")


def unsigned_messages(rng: Rng, band: Band) -> CloseCall:
    people, circle = rng.sample(NAMES, 2), rng.pick(CIRCLES)
    margin = band.draw(rng)
    writer, percent = rng.integer(0, 1), round(100 * margin / (1 + margin))
    manners = rng.sample(MANNERS, 6)
    # Each has three of the habits, so that a fuller message points to neither.
    keener = rng.shuffled([0, 1] * 3)
    rates = [(percent, 100 - percent)[:: -1 if who else 1] for who in keener]
    habits = (f"{manner} {a}% and {b}%" for manner, (a, b) in zip(manners, rates, strict=True))
    shown = rng.sample(range(len(manners)), 5)
    seen = (
        f"{manners[at]} {'present' if rng.chance(rates[at][writer] / 100) else 'absent'}"
        for at in shown
    )
    question = (
        f"The {circle} {people[0]} and {people[1]} write to you equally often. Their habits are"
        " independent of one another. The shares of their messages that have each, in that order:"
        f" {'; '.join(habits)}. In an unsigned message from one of them, you notice"
        f" {listed(seen)}. Who wrote it?"
    )
    return noisy_source(circle.replace(" ", "-"), question, people, writer, percent)


@cache
def _names(year: int, sex: str) -> list[Entry]:
    counts = births.births_in(year, sex).items()
    return sorted(Entry(count, name) for name, count in counts if count >= FEWEST_BIRTHS)
