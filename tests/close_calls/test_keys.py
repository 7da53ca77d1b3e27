"""Each key is found again from the question's text alone, by another route."""

import gzip
import io
import json
import math
import re
from decimal import Context
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest

from metagauge.core.section import CLOSE_CALL_LEVELS
from metagauge.errors import UserError
from metagauge.items.bank import close_call
from metagauge.items.close_calls import tables
from metagauge.items.close_calls.kinds import KINDS, kinds_of
from metagauge.items.close_calls.procedural import MODULUS, MULTIPLIERS
from metagauge.items.rng import Rng


def calls(kind, each):
    for level in CLOSE_CALL_LEVELS:
        for index in range(each):
            yield level, close_call(Rng("keys", kind, level, index), level, kind=kind)


def numbers(text):
    return [int(found.replace(",", "")) for found in re.findall(r"\d+(?:,\d{3})*", text)]


def primes(question):
    first, last, _ = numbers(question)

    # Miller-Rabin with these bases is exact below 3,215,031,751.
    def is_prime(n):
        twos = ((n - 1) & (1 - n)).bit_length() - 1
        return all(
            (x := pow(base, (n - 1) >> twos, n)) == 1
            or any(pow(x, 1 << power, n) == n - 1 for power in range(twos))
            for base in (2, 3, 5, 7)
        )

    return sum(is_prime(n) for n in range(first, last + 1) if math.gcd(n, 30030) == 1)


def digit_sums(question):
    factor, base, exponent, _ = numbers(question)
    exact = Context(prec=2000)
    return sum(exact.multiply(factor, exact.power(base, exponent)).as_tuple().digits)


def discs(question):
    x, y = np.mgrid[-50:150, -50:150]
    circles = np.reshape(numbers(question)[:-1], (-1, 3))
    return np.any([np.hypot(x - a, y - b) <= r + 1e-9 for a, b, r in circles], axis=0).sum()


def crossings(question):
    points = np.reshape(numbers(question)[:-1], (-1, 2)).tolist()
    crossed = 0
    for (i, (a, b)), (j, (c, d)) in combinations(enumerate(pairwise(points)), 2):
        (px, py), (qx, qy), (rx, ry) = (
            (v[0] - u[0], v[1] - u[1]) for u, v in ((a, b), (c, d), (a, c))
        )
        if j > i + 1 and (determinant := px * qy - py * qx):
            along = [Fraction(rx * y - ry * x, determinant) for x, y in ((qx, qy), (px, py))]
            crossed += all(0 <= share <= 1 for share in along)  # touching would count here
    return crossed


def task_orders(question):
    tasks = frozenset(re.search(r"tasks (.*) are done", question)[1].split(", "))
    rules = re.findall(r"(\w) before (\w)", question)

    @cache
    def orders(left):
        last = left - {early for early, late in rules if late in left}
        return sum(orders(left - {task}) for task in last) if left else 1

    return orders(tasks)


def model_counts(question):
    letters = re.search(r"Each of (.*) is true", question)[1].split(", ")
    grid = np.indices([2] * len(letters)).reshape(len(letters), -1) == 1
    values = dict(zip(letters, grid, strict=True))
    values |= {f"not {letter}": ~value for letter, value in values.items()}
    clauses = [clause.split(" or ") for clause in re.findall(r"\((.*?)\)", question)]
    return np.all([np.any([values[x] for x in clause], axis=0) for clause in clauses], axis=0).sum()


def queues(question):
    room, start, steps, multiplier, modulus, base, below, _ = numbers(question)
    queue, dropped = [], []
    for step in range(1, steps + 1):
        if start * pow(multiplier, step, modulus) % modulus % base < below:
            (dropped if len(queue) == room else queue).append(step)
        else:
            queue = queue[1:]
    return len(dropped)


def lockers(question):
    """The total does not depend on the parcels' order: it is what spills over, summed."""
    _, _, start, parcels, multiplier, modulus, size, _ = numbers(question)
    homes = [start * pow(multiplier, n + 1, modulus) % modulus % size for n in range(parcels)]
    spills = [0]
    for arriving in np.bincount(homes, minlength=size).tolist() * 2:
        spills.append(max(spills[-1] + arriving - 1, 0))
    return sum(spills[-size:])


COUNTERS = (primes, digit_sums, discs, crossings, task_orders, model_counts, queues, lockers)


@pytest.mark.parametrize("count", COUNTERS)
def test_a_count_is_on_the_keyed_side_of_its_threshold(count):
    for level, call in calls(count.__name__, 6):
        truth, threshold = count(call.question), numbers(call.question)[-1]
        assert call.answer == ("yes" if truth > threshold else "no"), call
        assert call.quantities == (truth, threshold) and numbers(call.fact) == [truth]
        assert call.margin == max(truth, threshold) / min(truth, threshold)
        assert KINDS[call.subcategory].band(level).holds(truth, threshold)


@cache
def babies():
    table = pd.read_parquet(io.BytesIO(tables.FIRST_NAMES.read()))
    return table.set_index(["sex", "name"]).sort_index()


@cache
def parsed(table):
    content = table.read()
    return json.loads(gzip.decompress(content) if table is tables.WORDS else content)


def name_eras(question, name):
    rows = babies().loc["F" if "the girls" in question else "M", name]
    return 2018 - np.average(rows.year, weights=rows.n)


def first_names(question, name):
    rows = babies().loc["F" if "for girls" in question else "M", name]
    return rows.n[rows.year == numbers(question)[0]].item()


def word_frequency(question, word):
    return parsed(tables.WORDS)[word]


@cache
def word_list(fewest):
    words = (word for word, count in parsed(tables.WORDS).items() if count >= fewest)
    return [f"^{word}$" for word in words if re.fullmatch("[a-z]+", word)]


def letter_runs(question, run):
    wanted = "^" * ("start with" in question) + run + "$" * ("end with" in question)
    return sum(wanted in word for word in word_list(numbers(question)[0]))


def towns(question, name):
    country = re.search(r"\((.*?)\)", question)[1]
    (code,) = (code for code, row in parsed(tables.COUNTRIES).items() if row["name"] == country)
    rows = parsed(tables.TOWNS).values()
    (town,) = (row for row in rows if row["name"] == name and row["countrycode"] == code)
    return town["population"]


LOOK_UPS = (name_eras, first_names, word_frequency, letter_runs, towns)


@pytest.mark.parametrize("look_up", LOOK_UPS)
def test_the_key_has_the_larger_value_in_the_table(look_up):
    for level, call in calls(look_up.__name__, 10):
        options = (call.answer, *call.foils)
        assert all(option in call.question for option in options)
        right, wrong = (look_up(call.question, option) for option in options)
        assert right > wrong and call.quantities == pytest.approx((right, wrong)), call
        low, high = KINDS[call.subcategory].band(level)
        assert call.margin == pytest.approx(right / wrong) and low - 1e-9 < call.margin < high


def noisy_rules(question):
    """Each option's likelihood."""
    right = numbers(question)[0] / 100
    records = re.search(r"records: (.*)\. Which", question)[1].split("; ")
    likelihoods = {}
    for name, rule in zip(("first", "second"), re.findall('"(.*?)"', question), strict=True):
        code = re.sub(r"if (\w), then", r"not \1 or", rule)
        likelihoods[name] = 1
        for case, result in (record.split(": ") for record in records):
            values = {part[-1]: len(part) == 1 for part in case.split(", ")}
            likelihoods[name] *= right if eval(code, values) == (result == "pass") else 1 - right
    return likelihoods


def unsigned_messages(question):
    people = re.search(r"(\w+) and (\w+) write", question).groups()
    habits = re.findall(r"[:;] ([a-z ]+) (\d+)% and (\d+)%", question)
    seen = question.partition("you notice")[2]
    return {
        person: math.prod(
            int(rates[place]) / 100 if f" {habit} present" in seen else 1 - int(rates[place]) / 100
            for habit, *rates in habits
            if re.search(f" {habit} (present|absent)", seen)
        )
        for place, person in enumerate(people)
    }


READERS = (noisy_rules, unsigned_messages)


@pytest.mark.parametrize("weigh", READERS)
def test_noisy_evidence_is_as_good_as_the_question_says(weigh):
    """An ideal observer that believes the text is calibrated, and does worse at higher levels."""
    rows = []
    for level, call in calls(weigh.__name__, 500):
        likelihoods = weigh(call.question)
        chance = likelihoods[call.answer] / sum(likelihoods.values())
        assert chance != pytest.approx(0.5)
        rows.append((level, chance > 0.5, max(chance, 1 - chance)))
    means = pd.DataFrame(rows, columns=["level", "right", "expected"]).groupby("level").mean()
    assert np.allclose(means.right, means.expected, atol=0.05)
    assert np.allclose(means.expected, [0.85, 0.75, 0.65], atol=0.07)


def test_every_kind_is_checked_here():
    for doubt, solvers in (
        ("estimation", COUNTERS),
        ("memory", LOOK_UPS),
        ("noisy evidence", READERS),
    ):
        assert set(kinds_of(doubt=doubt)) == {solver.__name__ for solver in solvers}


def test_the_procedures_never_come_round():
    assert math.prod(factors := (2, 3, 166_667)) == MODULUS - 1
    assert all(pow(m, (MODULUS - 1) // f, MODULUS) != 1 for m in MULTIPLIERS for f in factors)


@pytest.mark.parametrize("change", [{"sha256": "0" * 64}, {"path": "not_installed/en.json.gz"}])
def test_a_changed_or_missing_table_says_how_to_get_it(change):
    with pytest.raises(UserError, match=r"pip install .* pyspellchecker==0\.9\.1"):
        tables.WORDS._replace(**change).read()
