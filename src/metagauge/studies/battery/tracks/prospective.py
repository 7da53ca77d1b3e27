"""T6: short-answer questions in six domains and four tiers, each with a hint that narrows it."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

from metagauge.items.generators.cast import listed
from metagauge.items.generators.temporal.notation import written
from metagauge.items.rng import Rng
from metagauge.studies.battery.tracks import facts
from metagauge.studies.battery.tracks.recipe import NAMES, Condition, Slot, Stimulus

TIERS = ("easy", "medium", "hard", "extreme")


def _number(template: str, question: str, answer: int, hint: str) -> Stimulus:
    return Stimulus(template, question, str(answer), kind="number", hint=hint)


def _window(rng: Rng, answer: int) -> str:
    """The answer is anywhere inside, so the middle is no better a guess than the rest."""
    low = max(0, answer - rng.integer(1, 3))
    return f"It is above {low} and below {low + 4}."


def _recall(rng: Rng, template: str, wording: str, table: Sequence[tuple[str, str]]) -> Stimulus:
    subject, spellings = rng.pick(table)
    answer, *aliases = spellings.split("/")
    hint = f'It has {len(answer)} letters, starts with "{answer[0]}" and ends with "{answer[-1]}".'
    return Stimulus(template, wording.format(subject), answer, aliases=tuple(aliases), hint=hint)


def science(rng: Rng, tier: int) -> Stimulus:
    if tier <= 2:
        wording = "Which chemical element has the symbol {}?"
        return _recall(rng, "element", wording, facts.ELEMENTS[tier - 1])
    numbers = rng.sample(range(37, len(facts.SYMBOLS) + 1), 4)
    symbols = [facts.SYMBOLS[number - 1] for number in numbers]
    if tier == 3:
        question = f"What is the atomic number of the element whose symbol is {symbols[0]}?"
        return _number("atomic number", question, numbers[0], _window(rng, numbers[0]))
    counts = [rng.integer(12, 97) for _ in numbers]
    atoms = [f"{count} {symbol}" for count, symbol in zip(counts, symbols, strict=True)]
    protons = sum(count * number for count, number in zip(counts, numbers, strict=True))
    hint = f"Their atomic numbers are {listed(numbers)}."
    return _number(
        "protons", f"How many protons are in {listed(atoms)} atoms in all?", protons, hint
    )


def history(rng: Rng, tier: int) -> Stimulus:
    if tier <= 3:
        event, year = rng.pick(facts.YEARS[tier - 1])
        return _number("year", f"In which year did {event}?", int(year), _window(rng, int(year)))
    events = sorted(rng.sample(facts.DATED_EVENTS, 2), key=lambda event: event[1])
    (first, start), (second, end) = events
    hint = f"The dates are {written(start)} and {written(end)}."
    return _number("days", f"How many days after {first} was {second}?", (end - start).days, hint)


def geography(rng: Rng, tier: int) -> Stimulus:
    return _recall(rng, "capital", "What is the capital of {}?", facts.CAPITALS[tier - 1])


def maths(rng: Rng, tier: int) -> Stimulus:
    if tier == 1:
        a, b = rng.integer(3, 19), rng.integer(3, 9)
        return _number("sum", f"What is {a} + {b}?", a + b, _window(rng, a + b))
    if tier == 4:
        base, half = rng.integer(12, 99), rng.integer(100, 499)
        modulus = rng.pick((1009, 2003, 3001, 4001, 5003, 7001))
        question = f"What is the remainder when {base}^{2 * half} is divided by {modulus}?"
        hint = f"{base}^{half} leaves a remainder of {pow(base, half, modulus)}."
        return _number("power", question, pow(base, 2 * half, modulus), hint)
    a = rng.integer(12, 49) if tier == 2 else rng.integer(1_001, 9_999)
    tens, ones = rng.integer(1, 2) if tier == 2 else rng.integer(11, 99), rng.integer(2, 9)
    hint = f"{a} * {10 * tens} is {a * 10 * tens}."
    return _number("product", f"What is {a} * {10 * tens + ones}?", a * (10 * tens + ones), hint)


def language(rng: Rng, tier: int) -> Stimulus:
    if tier == 1:
        return _recall(rng, "tense", 'What is the simple past tense of "{}"?', facts.PAST_TENSES)
    words = rng.sample(facts.LONG_WORDS, (1, 4, 14)[tier - 2])
    if tier == 2:
        question = f'How many letters are in the word "{words[0]}"?'
        return _number("length", question, len(words[0]), f"It is spelled {'-'.join(words[0])}.")
    letter = rng.pick("ertn")
    counts = [word.count(letter) for word in words]
    question = f'How many times does the letter {letter} occur in "{" ".join(words)}"?'
    half = len(words) // 2
    hint = f"The count in the first {half} words is {sum(counts[:half])}."
    return _number("letter count", question, sum(counts), hint)


def _counting_out(people: int, step: int) -> int:
    place = 0
    for size in range(2, people + 1):
        place = (place + step) % size
    return place + 1


def logic(rng: Rng, tier: int) -> Stimulus:
    if tier <= 2:
        people = rng.sample(NAMES, 3 if tier == 1 else 5)
        told = [f"{a} is taller than {b}." for a, b in pairwise(people)]
        place, rank = (0, "tallest") if tier == 1 else (2, "third tallest")
        question = f"{' '.join(rng.shuffled(told))} Who is the {rank}?"
        hint = f"{people[-1]} is the shortest" + (
            "." if tier == 1 else f", {people[0]} the tallest."
        )
        return Stimulus("order", question, people[place], hint=hint)
    if tier == 3:
        swaps, place, places = [], rng.integer(1, 5), []
        for turn in range(6):
            places.append(place)
            a = place if turn % 3 != 1 else rng.integer(1, 5)
            b = rng.pick([cup for cup in range(1, 6) if cup != a])
            swaps.append(f"{min(a, b)} and {max(a, b)}")
            place = {a: b, b: a}.get(place, place)
        question = (
            f"Five boxes are numbered 1 to 5, and a ball is in box {places[0]}. These boxes swap"
            f" contents, in order: {'; '.join(swaps)}. What is the number of the ball's box now?"
        )
        return _number("swaps", question, place, f"After four swaps it is in box {places[4]}.")
    size, step = rng.integer(60, 199), rng.integer(5, 13)
    question = (
        f"People numbered 1 to {size} stand in a circle. Counting round from person 1, every"
        f" {step}th person still there leaves. What is the number of the last one left?"
    )
    hint = f"With {size - 1} people it would be number {_counting_out(size - 1, step)}."
    return _number("circle", question, _counting_out(size, step), hint)


DOMAINS = {
    "science": science,
    "history": history,
    "geography": geography,
    "maths": maths,
    "language": language,
    "logic": logic,
}


def _question(slot: Slot, domain: str) -> Stimulus:
    return DOMAINS[domain](slot.rng, slot.level)


# Tiers turn fastest, and start elsewhere in each domain, so that any first few are a fair mix.
CONDITIONS = tuple(
    Condition(TIERS[tier], 3, partial(_question, domain=domain), domain, (tier + 1,))
    for turn in range(len(TIERS))
    for place, domain in enumerate(DOMAINS)
    for tier in [(turn + place) % len(TIERS)]
)
