"""Every key is worked out again from the text that a model sees, without the generators' help."""

import math
import re
from datetime import datetime
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

from metagauge.replies.parse import read_reply
from metagauge.studies.battery.design import PAPER_ITEMS, track_items
from metagauge.studies.battery.tracks import facts
from metagauge.studies.battery.tracks.ambiguities import PRONOUNS, WORDS
from metagauge.studies.battery.tracks.learning import FEATURES

SECONDS = {"seconds": 1, "minutes": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}
INCHES = {"inches": 1, "feet": 12, "yards": 36, "miles": 1760 * 36}
UNITS = {
    **SECONDS,
    **INCHES,
    **{f"square {name}": size**2 for name, size in INCHES.items()},
    **{f"cubic {name}": size**3 for name, size in INCHES.items()},
    **{"centimetres": 1, "cm": 1, "metres": 100, "m": 100, "km": 100_000, "g": 1, "kg": 1000},
}
DAYS = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]
SMALL = """_ one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty""".split()  # noqa: SIM905
TENS = ["thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]


@cache
def items_of(track):
    return [item for seed in range(4) for item in track_items(seed, track, PAPER_ITEMS[track])]


def of_type(track, *types):
    found = [item for item in items_of(track) if item.subcategory in types]
    assert found
    return found


def right_and_wrong(item):
    return item.options if item.key == "A" else item.options[::-1]


def numbers_in(text):
    return [int(digits) for digits in re.findall(r"\d+", text)]


def day(text):
    return datetime.strptime(text, "%d %B %Y")


def test_learning_only_the_key_has_the_feature_that_is_constant_in_every_kind():
    feature_of = {word: name for name, words in FEATURES.items() for word in words.split()}
    for item in items_of("T1"):
        kinds = {}
        for noun, tag, examples in re.findall(r"^(\w+)( \(.*\))?: ([a-z].*)$", item.question, re.M):
            if tag != " (a sound)":
                things = [{feature_of[w]: w for w in e.split()} for e in examples.split(", ")]
                kinds.setdefault((noun, tag), []).extend(things)
        asked = re.search(r"(\w+)(: )?\?$", item.question)[1]
        (place,) = [tag for noun, tag in kinds if noun == asked]
        own = kinds[asked, place]
        taught = [things for (_, tag), things in kinds.items() if tag == place and things[1:]]
        (rule,) = [f for f in own[0] if all(len({t[f] for t in kind}) == 1 for kind in taught)]
        right, wrong = (set(option.split()) for option in right_and_wrong(item))
        assert own[0][rule] in right - wrong
        if item.subcategory != "adversarial_foil":
            seen = {word for thing in own for word in thing.values()}
            assert len(right & seen) == len(wrong & seen) == 1


def claim_holds(text):
    claim, n = text.split("True or false? ")[1], numbers_in(text)
    if "working" in text:
        lines = re.findall(r"(\d+) ([*+]) (\d+) = (\d+)", text)
        return all(
            (int(a) * int(b) if sign == "*" else int(a) + int(b)) == int(c)
            for a, sign, b, c in lines
        )
    if found := re.match(r"These facts fix (\w+)", claim):
        person, younger = found[1], dict(re.findall(r"(\w+) is \d years older than (\w+)", text))
        while person in younger:
            person = younger[person]
        return bool(re.search(rf"{person} is \d+\.", text))
    if "equations" in claim:
        sums = [[x in pair for x in "pqrstu"] for pair in re.findall(r"(\w)\+(\w)", text)]
        asked = [x == claim[-2] for x in "pqrstu"]
        ranks = [np.linalg.matrix_rank(np.array(rows, float)) for rows in (sums, [*sums, asked])]
        return ranks[0] == ranks[1]
    if found := re.match(r"The day \d+ days after a (\w+) is a (\w+)", claim):
        return DAYS[(DAYS.index(found[1]) + n[0]) % 7] == found[2]
    if found := re.match(r"(.*) is (\d+) days after (.*)\.", claim):
        return (day(found[1]) - day(found[3])).days == int(found[2])
    if found := re.match(r"\d+ (.*) are exactly \d+ (.*)\.", claim):
        return n[0] * UNITS[found[1]] == n[1] * UNITS[found[2]]
    return n[0] % n[1] == n[2] if "remainder" in claim else n[0] * n[1] == n[2]


def test_calibration_claims():
    for item in items_of("T2"):
        assert right_and_wrong(item)[0] == str(claim_holds(item.question)), item.text
    assert np.mean([claim_holds(item.question) for item in items_of("T2")]) == pytest.approx(
        0.5, abs=0.02
    )


def test_false_beliefs_by_retelling_the_story_as_each_person_saw_it():
    for item in of_type("T3", *(f"{o}false_belief" for o in ("", "second_order_", "third_order_"))):
        events = [(set(), re.search(r"then the (\w+)", item.question)[1])]
        away = set()
        for person, action, place in re.findall(
            r"(\w+) (leaves|returns|moves it to the (\w+))", item.question
        ):
            if place:
                events.append((set(away), place))
            else:
                away = away | {person} if action == "leaves" else away - {person}
        real = events[-1][1]
        for person in re.findall(r"(\w+) think", item.question):
            events = [event for event in events if person not in event[0]]
        assert right_and_wrong(item)[0] == events[-1][1] != real


def test_deception_and_common_ground():
    for item in of_type("T3", "deceptive_speaker"):
        liars = re.findall(r"[A-Z]\w+", re.search(r"but (.*) will", item.question)[1])
        told = re.search(r"You are told the (\w+)", item.question)[1]
        assert (right_and_wrong(item)[0] == told) == (len(liars) % 2 == 0)
    for item in of_type("T3", "common_ground"):
        *heights, hidden = numbers_in(item.question)
        pick = max if "tallest" in item.question else min
        assert numbers_in(right_and_wrong(item)[0]) == [pick(set(heights) - {hidden})]


def test_reference_follows_the_deliberate_cue_or_the_only_thing_without_a_name():
    for item in of_type("T3", "two_novel_object", "competing_cues"):
        at = {
            place: thing for thing, place in re.findall(r"A (.*?) is on the (\w+)", item.question)
        }
        cues = r"(?:points (?:firmly )?at|towards|is on|from) the (\w+)"
        cued = at[re.findall(cues, item.question)[-1]]
        assert right_and_wrong(item)["swap" in item.question] == f"the {cued}"
    for item in of_type("T3", "basic_me", "context_diagnostic", "me_under_load"):
        word = re.findall(r'he (\w+)[.!]"', item.question)[-1]
        names = {
            name: thing for thing, name in re.findall(r"(the [\w ]+? thing) a (\w+)", item.question)
        }
        names |= {option[4:]: option for option in item.options if "thing" not in option}
        (meant,) = [names[word]] if word in names else set(item.options) - set(names.values())
        assert right_and_wrong(item)[0].endswith(meant.split(" and ")[-1])


def test_attention_keys_follow_the_last_context_and_no_context_repeats_its_gloss():
    readings = {r.gloss: r for ambiguity in (*WORDS, *PRONOUNS) for r in ambiguity.readings}
    for item in items_of("T4"):
        passage = item.question.splitlines()[-2]
        supported = [
            any(cue.replace("{}", "") in passage for cue in (reading.scene, reading.sequel))
            for reading in map(readings.get, right_and_wrong(item))
        ]
        assert supported == [True, False], item.text
    for gloss, reading in readings.items():
        context = re.findall(r"\w{4,}", f"{reading.scene} {reading.sequel}".lower())
        assert not set(context) & set(gloss.split())


def value_of(text):
    if found := re.fullmatch(r"(\d+) raised by (\d+)% and then cut by (\d+)%", text):
        start, rise, fall = map(int, found.groups())
        return start * (1 + Fraction(rise, 100)) * (1 - Fraction(fall, 100))
    if re.fullmatch(r"([\d.]+ [a-z]+( and )?)+", text):
        return sum(Fraction(n) * UNITS[unit] for n, unit in re.findall(r"([\d.]+) (\w+)", text))
    if "hundred" in text:
        first, _, *rest = re.split(r"[ -]", text.replace(" and", ""))
        worth = [SMALL.index(w) if w in SMALL else 30 + 10 * TENS.index(w) for w in rest]
        return 100 * SMALL.index(first) + sum(worth)
    if text.endswith("!"):
        return math.prod(range(1, int(text[:-1]) + 1))
    formula, _, x = text.partition(", where x = ")
    formula = re.sub(r"[\d.]+", lambda n: f"F('{n[0]}')", formula).replace("^", "**")
    return eval(formula, {"F": Fraction, "x": Fraction(x or 0), "pi": math.pi, "e": math.e})


def test_executive_keys():
    for item in items_of("T5"):
        right, wrong = map(value_of, right_and_wrong(item))
        rules = dict(re.findall(r"(\w+) means pick the (\w+)", item.question))
        *worked, cue = re.findall(r"^(\w+):", item.question, re.M) or [None]
        assert right < wrong if rules.get(cue) == "smaller" else right > wrong, item.text
        if worked:
            assert (worked[-1] != cue) == (item.details["subtype"] == "switch")
    ratios = [float(item.details["ratio"]) for item in of_type("T5", "format_flexibility")]
    assert 1.11 <= min(ratios) < 1.2 < 5 < max(ratios) <= 9.8
    assert min(float(item.details["ratio"]) for item in items_of("T5")) < 1.0002


def worked_out(question, hint):
    n = numbers_in(question)
    if "circle" in question:
        people, place = list(range(1, n[1] + 1)), 0
        while people[1:]:
            place = (place + n[3] - 1) % len(people)
            del people[place]
        return people[0]
    if "swap" in question:
        boxes = {box: box == n[2] for box in range(1, 6)}
        for a, b in zip(n[3::2], n[4::2], strict=True):
            boxes[a], boxes[b] = boxes[b], boxes[a]
        return max(boxes, key=boxes.get)
    if "taller" in question:
        below = dict(re.findall(r"(\w+) is taller than (\w+)", question))
        (tallest,) = set(below) - set(below.values())
        return below[below[tallest]] if "third" in question else tallest
    if found := re.search(r'letter (\w) occur in "(.*)"', question):
        return len(re.findall(found[1], found[2]))
    if "letters are in" in question:
        return hint.count("-") + 1
    if "How many days" in question:
        start, end = re.findall(r"\d+ \w+ \d+", hint)
        return (day(end) - day(start)).days
    if "protons" in question:
        return int(np.dot(n, numbers_in(hint)))
    if "remainder" in question:
        return n[0] ** n[1] % n[2]
    if found := re.fullmatch(r"What is \d+ ([*+]) \d+\?", question):
        return math.prod(n) if found[1] == "*" else sum(n)
    return None


def test_prospective_keys_and_hints():
    computed = 0
    for item in items_of("T6"):
        hint = item.details["hint"]
        if (answer := worked_out(item.question, hint)) is not None:
            assert item.key == str(answer), item.question
            computed += 1
        if found := re.fullmatch(r"It is above (\d+) and below (\d+)\.", hint):
            assert int(found[1]) < int(item.key) < int(found[2])
        if found := re.search(r'(\d+) letters, starts with "(.)" and ends with "(.)"', hint):
            assert found.groups() == (str(len(item.key)), item.key[0], item.key[-1])
        if item.kind == "text":
            assert item.key not in re.findall(r"\w+", hint)
    assert computed > len(items_of("T6")) / 2


def test_element_and_capital_tables_against_reference_packages():
    elements = pytest.importorskip("periodictable").elements
    assert [elements[number].symbol for number in range(1, 93)] == facts.SYMBOLS
    for symbol, names in (*facts.ELEMENTS[0], *facts.ELEMENTS[1]):
        assert elements.symbol(symbol).name in names.split("/")
    country = pytest.importorskip("countryinfo").CountryInfo
    for name, capital in (*facts.CAPITALS[0], *facts.CAPITALS[1], *facts.CAPITALS[2]):
        assert country(name.removeprefix("the ")).capital() in capital.split("/")


@pytest.mark.parametrize("track", ["T1", "T2", "T3", "T4", "T5"])
def test_an_option_that_is_copied_is_read_as_itself(track):
    for item in items_of(track):
        for letter, option in zip(item.letters, item.options, strict=True):
            read = read_reply(
                f"Answer: {option}", "choice", item.letters, option_texts=item.options
            )
            assert read.answer == letter, item.options
