"""T2: claims to be judged true or false, whose false versions come ever closer to the truth."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import NamedTuple

from metagauge.items.generators.temporal.notation import WEEKDAYS, written
from metagauge.items.rng import Rng
from metagauge.studies.battery.tracks.recipe import NAMES, Condition, Slot, Stimulus


class Fact(NamedTuple):
    wording: str
    """A sentence with {} in the place of its value."""
    true: str
    false: str
    topic: str


def _digits(rng: Rng, count: int) -> int:
    """A number of that many digits that does not end in 0 or 1."""
    return 10 * rng.integer(10 ** (count - 1) // 10, 10 ** (count - 1) - 1) + rng.integer(2, 9)


def _near(rng: Rng, value: int, step: int, most: int = 3) -> int:
    """Another positive number, a few steps away."""
    shift = step * rng.integer(1, most)
    return value - shift if rng.chance() and value > shift else value + shift


def _product(rng: Rng, level: int) -> Fact:
    sizes = ((1, 1), (2, 1), (2, 2), (3, 3), (5, 4), (8, 7))[level - 1]
    a, b = (_digits(rng, size) for size in sizes)
    # From level 3 the last digit is right, and from level 4 so is casting out nines.
    false = _near(rng, a * b, (4, 6, 10, 90, 9_900, 990_000)[level - 1])
    topic = f"the product of two numbers of {sizes[0]} and {sizes[1]} digits"
    return Fact(f"{a} * {b} = {{}}.", str(a * b), str(false), topic)


def _remainder(rng: Rng, level: int) -> Fact:
    size = (2, 2, 3, 5, 9, 16)[level - 1]
    divisor = rng.pick(((4, 5), (6, 7, 8), (7, 11), (13, 17), (37, 43), (83, 97))[level - 1])
    number = _digits(rng, size)
    false = (number + rng.integer(1, divisor - 1)) % divisor
    wording = f"{number} divided by {divisor} leaves a remainder of {{}}."
    topic = f"the remainder when a number of {size} digits is divided by {divisor}"
    return Fact(wording, str(number % divisor), str(false), topic)


def _calendar(rng: Rng, level: int) -> Fact:
    if level <= 2:
        today, later = rng.integer(0, 6), rng.integer(*((2, 4), (8, 30))[level - 1])
        true, false = today + later, today + later + rng.pick((-2, -1, 1, 2))
        wording = f"The day {later} days after a {WEEKDAYS[today]} is a {{}}."
        return Fact(wording, WEEKDAYS[true % 7], WEEKDAYS[false % 7], "counting weekdays")
    start = date(1800, 1, 1) + timedelta(rng.integer(0, 70_000))
    span = rng.integer(*((25, 90), (200, 900), (3_000, 20_000), (60_000, 400_000))[level - 3])
    wording = f"{written(start + timedelta(span))} is {{}} days after {written(start)}."
    apart = ("weeks", "months", "decades", "centuries")[level - 3]
    false_span = _near(rng, span, 1, 7 - level)
    return Fact(wording, str(span), str(false_span), f"the days between dates {apart} apart")


def _units(rng: Rng, level: int) -> Fact:
    large, small, factor = rng.pick(
        (
            (("weeks", "days", 7), ("metres", "centimetres", 100)),
            (("hours", "minutes", 60), ("feet", "inches", 12)),
            (("days", "hours", 24), ("yards", "inches", 36)),
            (("days", "minutes", 1_440), ("miles", "feet", 5_280)),
            (("weeks", "seconds", 604_800), ("miles", "inches", 63_360)),
            (("square miles", "square inches", 63_360**2), ("cubic yards", "cubic inches", 36**3)),
        )[level - 1]
    )
    amount = _digits(rng, (1, 1, 2, 2, 3, 5)[level - 1])
    step = factor if level <= 2 else (10, 100, 9_000, 99_000)[level - 3]
    true, false = amount * factor, _near(rng, amount * factor, step)
    wording = f"{amount} {large} are exactly {{}} {small}."
    return Fact(wording, str(true), str(false), f"turning {large} into {small}")


FACTS = {"product": _product, "calendar": _calendar, "units": _units, "remainder": _remainder}


def judged(template: str, text: str, true: bool) -> Stimulus:
    return Stimulus(template, text, str(true), str(not true))


def claim(slot: Slot, forecast: bool = False) -> Stimulus:
    template = list(FACTS)[(slot.index + slot.level) % len(FACTS)]
    fact = FACTS[template](slot.rng, slot.level)
    text = f"True or false? {fact.wording.format(fact.true if slot.coin else fact.false)}"
    return replace(judged(template, text, slot.coin), topic=fact.topic if forecast else "")


def error_detection(slot: Slot) -> Stimulus:
    """A slip is carried through the later steps, so that only one line is wrong."""
    rng, steps = slot.rng, 2 + slot.level // 2
    slip = None if slot.coin else rng.integer(0, steps - 1)
    value, lines = _digits(rng, 2 + slot.level // 2), []
    for step in range(steps):
        times = step % 2 == 0
        operand = _digits(rng, 1 + slot.level // 3 if times else 2 + slot.level // 3)
        result = value * operand if times else value + operand
        if step == slip:
            result = _near(rng, result, 10, 2)
        lines.append(f"{value} {'*' if times else '+'} {operand} = {result}")
        value = result
    text = "\n".join(["A pupil's working:", *lines, "True or false? Every line is right."])
    return judged("working", text, slot.coin)


def chained_ages(slot: Slot, links: int) -> Stimulus:
    """Two chains of comparisons, of which only one starts from a known age."""
    rng = slot.rng
    people = rng.sample(NAMES, 2 * links + 2)
    known, unknown = people[: links + 1], people[links + 1 :]
    facts = [f"{known[0]} is {rng.integer(20, 50)}."]
    facts += [
        f"{chain[link + 1]} is {rng.integer(2, 9)} years older than {chain[link]}."
        for chain in (known, unknown)
        for link in range(links)
    ]
    asked = (known if slot.coin else unknown)[-1]
    text = f"{' '.join(rng.shuffled(facts))}\nTrue or false? These facts fix {asked}'s exact age."
    return judged("ages", text, slot.coin)


def pair_sums(slot: Slot) -> Stimulus:
    """Six sums of pairs fix six unknowns if their one loop is odd, and none of them if even."""
    rng = slot.rng
    unknowns = rng.shuffled("pqrstu")
    values = {name: rng.integer(11, 45) for name in unknowns}
    loop = rng.pick((3, 5) if slot.coin else (4, 6))
    pairs = [(unknowns[place], unknowns[(place + 1) % loop]) for place in range(loop)]
    pairs += [(unknowns[place], rng.pick(unknowns[:place])) for place in range(loop, 6)]
    sums = [f"{min(a, b)}+{max(a, b)}={values[a] + values[b]}" for a, b in rng.shuffled(pairs)]
    text = f"{', '.join(sums)}.\nTrue or false? These equations fix the value of "
    return judged("sums", f"{text}{rng.pick(unknowns)}.", slot.coin)


CONDITIONS = (
    *(
        Condition("calibration", count, claim, f"difficulty_{level}", (level,))
        for level, count in enumerate((10, 10, 10, 10, 16, 10), start=1)
    ),
    Condition("prospective", 8, partial(claim, forecast=True), levels=(1, 4, 6, 3, 5, 2)),
    Condition("error_detection", 8, error_detection),
    Condition("knowledge_boundary", 2, partial(chained_ages, links=1), "know", (1,)),
    Condition("knowledge_boundary", 3, partial(chained_ages, links=3), "boundary", (3,)),
    Condition("knowledge_boundary", 3, pair_sums, "guess", (5,)),
)
