"""Finding the one faulty line among several."""

from collections.abc import Sequence
from itertools import combinations

from metagauge.items.generators.cast import LETTERS
from metagauge.items.generators.logical.formulas import (
    Formula,
    connectives,
    formula,
    legend,
    literals,
)
from metagauge.items.problem import Problem, rival_problem
from metagauge.items.rng import Rng


def proof_evaluation(rng: Rng, level: int) -> Problem:
    if level == 1:
        bad, other, *numbers = rng.sample(range(10, 100), 5)
        sound = [f"{number} = {number}" for number in numbers]
        frame = "Check this proof. {} Which line is false?"
        return _faulty_line(rng, "identities", frame, sound, f"{bad} = {other}")
    if rng.chance():
        return _inequalities(rng, level)
    return _one_connective(rng) if level == 2 else _inferences(rng, level)


def _faulty_line(rng: Rng, template: str, frame: str, sound: Sequence[str], faulty: str) -> Problem:
    lines = rng.shuffled([*sound, faulty])
    text = " ".join(f"Line {number}: {line}." for number, line in enumerate(lines, 1))
    numbers = range(1, len(lines) + 1)
    answer = lines.index(faulty) + 1
    return rival_problem(rng, template, frame.format(text), answer, numbers, "line {}")


def _inequalities(rng: Rng, level: int) -> Problem:
    """Every claim is true of one hidden order, but the givens do not force the faulty one."""
    count, given, claims = {2: (4, 3, 4), 3: (6, 6, 4), 4: (11, 14, 6), 5: (19, 27, 10)}[level]
    letters = rng.sample(LETTERS, count)
    pairs = list(combinations(range(count), 2))
    while True:
        givens = rng.sample([(a, b) for a, b in pairs if b - a <= 4], given)
        above: dict[int, set[int]] = {place: set() for place in range(count)}
        for a, b in sorted(givens, reverse=True):
            above[a] |= {b, *above[b]}
        used = {place for pair in givens for place in pair}
        distant = [(a, b) for a, b in pairs if b - a >= count // 3]
        forced = [(a, b) for a, b in distant if b in above[a]]
        forced = [pair for pair in forced if level == 2 or pair not in givens]
        unforced = [(a, b) for a, b in distant if b not in above[a]]
        if len(used) == count and unforced and len(forced) >= claims - 1:
            break

    def written(pair: tuple[int, int]) -> str:
        low, high = letters[pair[0]], letters[pair[1]]
        return f"{low}<{high}" if level == 2 or rng.chance() else f"{high}>{low}"

    frame = f"Given: {', '.join(map(written, givens))}. {{}} Which line does not follow?"
    if level > 2:
        frame = frame.replace("follow?", "follow from what is given?")
    sound = [written(pair) for pair in rng.sample(forced, claims - 1)]
    return _faulty_line(rng, "inequalities", frame, sound, written(rng.pick(unforced)))


def _one_connective(rng: Rng) -> Problem:
    faulty = rng.pick(("{0} or {1}, so {0}", "{0}, so {0} and {1}"))
    sound = [rng.pick(("{0} and {1}, so {0}", "{0}, so {0} or {1}")) for _ in range(3)]
    letters = rng.sample(LETTERS, 8)
    lines = [form.format(letters.pop(), letters.pop()) for form in (faulty, *sound)]
    frame = '{} "Or" is inclusive. Which line is invalid?'
    return _faulty_line(rng, "inferences", frame, lines[1:], lines[0])


def _inferences(rng: Rng, level: int) -> Problem:
    """Separate inferences, of which the faulty one fails in few rows of its truth table."""
    count, premise_joins, conclusion_joins = {3: (3, 2, 1), 4: (4, 4, 2), 5: (5, 7, 4)}[level]
    rows = range(2**count)
    every_row = 2 ** len(rows) - 1
    masks = [sum(1 << row for row in rows if row >> place & 1) for place in range(count)]
    lines: list[str] = []
    while len(lines) < 4:
        letters = rng.sample(LETTERS, count)
        pairs = literals([Formula(*atom) for atom in zip(letters, masks, strict=True)], every_row)
        premise = formula(rng, pairs, connectives(rng, premise_joins, level))
        if premise.rows.bit_count() < max(1, len(rows) // 8):
            continue
        for _ in range(8):
            conclusion = formula(rng, pairs, connectives(rng, conclusion_joins, level))
            failures = (premise.rows & ~conclusion.rows).bit_count()
            wanted = failures == 0 if lines else 1 <= failures <= max(1, len(rows) // 16)
            if wanted and conclusion.rows != every_row:
                lines.append(f"{premise.text}, so {conclusion.text}")
                break
    frame = f"{{}}{legend(level)} Which line is invalid?"
    return _faulty_line(rng, "inferences", frame, lines[1:], lines[0])
