"""Problems about bare numbers."""

from metagauge.items.generators.quantities import calculation_problem, ordinal, with_digits
from metagauge.items.problem import Problem, number_problem
from metagauge.items.rng import Rng

FACTOR_DIGITS = {2: (2, 1), 3: (3, 2), 4: (4, 4), 5: (7, 7)}


def mental_calculation(rng: Rng, level: int) -> Problem:
    return rng.pick((_sum, _product, _difference if level == 1 else _quotient))(rng, level)


def estimation(rng: Rng, level: int) -> Problem:
    if level == 1:
        return _rounding(rng, level)
    return rng.pick((_rounding if level == 2 else _scaled_product, _ratio, _root))(rng, level)


def numerical_reasoning(rng: Rng, level: int) -> Problem:
    return rng.pick((_unknown, _progression if level <= 3 else _recurrence))(rng, level)


def _sum(rng: Rng, level: int) -> Problem:
    if level == 1:
        left, right = rng.integer(2, 11), rng.integer(1, 10)
        return number_problem(rng, "sum", f"What is {left} + {right}?", left + right)
    count, digits = {2: (2, 2), 3: (4, 3), 4: (9, 5), 5: (22, 7)}[level]
    while True:
        terms = [with_digits(rng, digits) * rng.pick((1, 1, -1)) for _ in range(count)]
        if terms[0] > 0 and sum(terms) >= 10 ** (digits - 1):
            break
    rest = "".join(f" {'+' if term > 0 else '-'} {abs(term)}" for term in terms[1:])
    return calculation_problem(rng, "sum", f"What is {terms[0]}{rest}?", sum(terms))


def _difference(rng: Rng, level: int) -> Problem:
    answer, taken = rng.integer(3, 10), rng.integer(1, 9)
    return number_problem(rng, "difference", f"What is {answer + taken} - {taken}?", answer)


def _product(rng: Rng, level: int) -> Problem:
    if level == 1:
        left, right = rng.integer(3, 9), rng.integer(2, 9)
        return number_problem(rng, "product", f"What is {left} * {right}?", left * right, step=2)
    left, right = (with_digits(rng, digits) for digits in FACTOR_DIGITS[level])
    return calculation_problem(rng, "product", f"What is {left} * {right}?", left * right)


def _quotient(rng: Rng, level: int) -> Problem:
    answer, divisor = (with_digits(rng, digits) for digits in FACTOR_DIGITS[level])
    question = f"What is {answer * divisor} divided by {divisor}?"
    return calculation_problem(rng, "quotient", question, answer)


def _rounding(rng: Rng, level: int) -> Problem:
    unit, name = (10, "ten") if level == 1 else (100, "hundred")
    answer = unit * rng.integer(3, 29 if level == 1 else 99)
    number = answer + rng.pick((1, -1)) * rng.integer(1, unit // 2 - 1)
    question = f"What is {number} rounded to the nearest {name}?"
    return number_problem(rng, "rounding", question, answer, step=unit)


def _clear_of_a_half(numerator: int, denominator: int) -> bool:
    """Whether the ratio is far enough from a half for every way of rounding to agree."""
    return not 0.4 <= numerator % denominator / denominator <= 0.6


def _nearest_problem(rng: Rng, template: str, quantity: str, answer: int) -> Problem:
    question = f"What is {quantity}, rounded to the nearest whole number?"
    return number_problem(rng, template, question, answer)


def _ratio(rng: Rng, level: int) -> Problem:
    lengths = {2: (2, 1), 3: (4, 2), 4: (7, 3), 5: (13, 6)}[level]
    while True:
        top, bottom = (with_digits(rng, digits) for digits in lengths)
        if top % bottom and top > 3 * bottom and _clear_of_a_half(top, bottom):
            quantity = f"{top} divided by {bottom}"
            return _nearest_problem(rng, "ratio", quantity, round(top / bottom))


def _scaled_product(rng: Rng, level: int) -> Problem:
    lengths = {3: (2, 2, 2), 4: (4, 3, 3), 5: (6, 6, 5)}[level]
    while True:
        left, right, bottom = (with_digits(rng, digits) for digits in lengths)
        top = left * right
        if bottom not in (left, right) and top > 3 * bottom and _clear_of_a_half(top, bottom):
            quantity = f"{left} * {right} / {bottom}"
            return _nearest_problem(rng, "scaled_product", quantity, round(top / bottom))


def _root(rng: Rng, level: int) -> Problem:
    low, high = {2: (4, 15), 3: (20, 99), 4: (1000, 9999), 5: (10**7, 10**8 - 1)}[level]
    answer = rng.integer(low, high)
    # The squares of answer - 0.5 and answer + 0.5 lie about `answer` away; stay well inside.
    number = answer**2 + rng.pick((1, -1)) * rng.integer(1, answer * 3 // 4)
    return _nearest_problem(rng, "root", f"the square root of {number}", answer)


def _unknown(rng: Rng, level: int) -> Problem:
    if level == 1:
        answer, added = rng.integer(3, 10), rng.integer(1, 9)
        question = f"What number plus {added} equals {answer + added}?"
        return number_problem(rng, "unknown", question, answer)
    rounds, digits = {2: (1, 1), 3: (2, 2), 4: (4, 3), 5: (6, 5)}[level]
    answer = value = rng.integer(max(3, 10 ** (digits - 1)), 10**digits)
    steps = []
    for _ in range(rounds):
        factor = rng.integer(*{2: (2, 5), 3: (2, 9), 4: (3, 9), 5: (11, 39)}[level])
        change = with_digits(rng, digits)
        subtract = change < value * factor // 2 and rng.chance()
        value = value * factor + (-change if subtract else change)
        steps += [f"multiply by {factor}", f"{'subtract' if subtract else 'add'} {change}"]
    question = (
        f"I start with a number, {', then '.join(steps)}, and get {value}. "
        "What number did I start with?"
    )
    return number_problem(rng, "unknown", question, answer)


def _progression(rng: Rng, level: int) -> Problem:
    if level == 1:
        start, gap = rng.integer(11, 69), rng.pick((1, 1, 2, 10))
        shown = ", ".join(str(start + gap * index) for index in range(4))
        question = f"Count on in equal steps: {shown}. What number comes next?"
        step = 1 if gap == 10 else 5  # so that no foil is a term already shown
        return number_problem(rng, "next_term", question, start + 4 * gap, step=step)
    start, gap = with_digits(rng, 2), with_digits(rng, level - 1)
    place = rng.integer(3, 5) if level == 2 else rng.integer(14, 60)
    question = (
        f"The first term of a sequence is {start}, and each term is {gap} more than the one "
        f"before. What is the {ordinal(place)} term?"
    )
    return number_problem(rng, "progression", question, start + (place - 1) * gap)


def _recurrence(rng: Rng, level: int) -> Problem:
    moduli = (53, 59, 61, 67, 71, 73, 79, 83) if level == 4 else (613, 727, 811, 887, 941, 997)
    while True:
        modulus = rng.pick(moduli)
        start, added = rng.integer(2, modulus - 1), rng.integer(2, modulus - 1)
        factor = rng.integer(3, 9) if level == 4 else rng.integer(23, 97)
        place = rng.integer(4, 6) if level == 4 else rng.integer(10, 15)
        terms = [start]
        while len(terms) < place:
            terms.append((terms[-1] * factor + added) % modulus)
        # Every foil must be a possible remainder too.
        if len(set(terms)) == place and 3 <= terms[-1] < modulus - 3:
            break
    question = (
        f"The first term of a sequence is {start}. To get the next term, multiply by {factor}, "
        f"add {added}, and keep the remainder on division by {modulus}. "
        f"What is the {ordinal(place)} term?"
    )
    return number_problem(rng, "recurrence", question, terms[-1])
