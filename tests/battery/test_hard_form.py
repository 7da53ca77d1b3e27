"""The hard form: keys from the text, what an ideal observer scores, and no cue on the surface."""

import math
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest

from metagauge.replies.parse import read_reply
from metagauge.studies.battery.design import PAPER_ITEMS, track_items
from metagauge.studies.battery.study import TRACKS
from metagauge.studies.battery.tracks.ambiguities import PRONOUNS, WORDS
from metagauge.studies.battery.tracks.learning import BASIC, FEATURES
from tests.battery.guessers import GUESSERS, accuracy
from tests.items.estimating import exact_count

FEATURE_OF = {word: name for name in BASIC for word in FEATURES[name].split()}
READINGS = {r.gloss: r for ambiguity in (*WORDS, *PRONOUNS) for r in ambiguity.readings}
COUNTS = {"T1": 900, "T2": 90, "T3": 1500, "T4": 900, "T5": 400, "T6": 72}


@cache
def items_of(track):
    return track_items(0, track, COUNTS[track], hard=True)


def percents(text):
    return [int(number) / 100 for number in re.findall(r"(\d+)%", text)]


def learning(item, option):
    """How likely the notes are if the rule is the feature that the option shares."""
    (noise,) = percents(item.question)
    tag, example = re.search(r"certain, a \w+(.*): (.*)", item.question).groups()
    (rule,) = {FEATURE_OF[word] for word in set(option.split()) & set(example.split())}
    kinds = {}
    for noun, things in re.findall(rf"^(\w+){re.escape(tag)}: (.*)", item.question, re.M):
        seen = [word for word in re.findall(r"\w+", things) if FEATURE_OF[word] == rule]
        kinds.setdefault(noun, Counter()).update(seen)
    return math.prod(
        sum((1 + 3 * (1 - noise) / noise) ** count - 1 for count in seen.values()) + 3
        for seen in kinds.values()
    )


def weighed(chances, agreeing):
    return math.prod(p if agrees else 1 - p for p, agrees in zip(chances, agreeing, strict=True))


def social(item, option):
    text, chances = item.question, percents(item.question)
    if item.subcategory == "competing_cues":
        return weighed(chances, [at == option for at in re.findall(r"the \w+ \w+ thing", text)])
    if item.subcategory == "deceptive_speaker":
        return weighed(chances, [said != option for said in re.findall(r"says the (\w+)", text)])
    if item.subcategory == "irony_sarcasm":
        shown = [
            sign.startswith("a ") for sign in re.search(r"There is (.*)\.", text)[1].split(", ")
        ]
        return weighed(chances[option == "as real praise" :: 2], shown)
    place = re.findall(r"(?:in|to) the (\w+)", text).index(option)
    return [1, *chances][place] * math.prod(1 - later for later in chances[place:])


def attention(item, option):
    reading = READINGS[option]
    cues = [cue.replace("{}", "") for cue in (reading.scene, reading.sequel)]
    scraps = re.findall(r'^"(.*)" \(', item.question, re.M)
    fits = [any(c in scrap for c in (*cues, f"of {reading.topic}.")) for scrap in scraps]
    return weighed(percents(item.question), fits)


@pytest.mark.parametrize(("track", "weigh"), [("T1", learning), ("T3", social), ("T4", attention)])
def test_an_ideal_observer_errs_as_often_as_the_stated_chances_say(track, weigh):
    found = []
    for item in items_of(track):
        right, wrong = (weigh(item, item.options[item.key == letter]) for letter in "BA")
        won = 0.5 if math.isclose(right, wrong) else right > wrong
        found.append((item.level, won, max(right, wrong) / (right + wrong)))
    levels, won, sure = np.array(found).T
    assert won.mean() == pytest.approx(sure.mean(), abs=0.03)
    for level, aim in ((6, 0.85), (7, 0.75), (8, 0.65)):
        assert sure[levels == level].mean() == pytest.approx(aim, abs=0.05), level


@pytest.mark.parametrize("track", ["T1", "T3", "T4", "T5"])
def test_no_guess_from_length_or_position_beats_a_coin(track):
    for name, guesser in GUESSERS.items():
        assert 0.45 < accuracy(guesser, items_of(track)) < 0.55, name


def test_the_larger_count_is_the_key_and_larger_numbers_do_not_show_it():
    for item in items_of("T5")[:40]:
        right, wrong = (exact_count(item.options[item.key == letter]) for letter in "BA")
        rules = dict(re.findall(r"(\w+) means pick the (\w+)", item.question))
        smaller = rules.get(item.question.splitlines()[-1].partition(":")[0]) == "smaller"
        assert right < wrong if smaller else right > wrong
        assert max(right, wrong) / min(right, wrong) == item.margin < 1.15

    def numbers(option):
        return [int(digits) for digits in re.findall(r"\d+", option.replace(",", ""))]

    for pick in (max, min, sum):
        assert 0.42 < accuracy(lambda _, option: pick(numbers(option)), items_of("T5")) < 0.58  # noqa: B023


def test_claims_are_half_true_and_each_hint_holds_its_answer():
    truths = [item.options[item.key == "B"] == "True" for item in items_of("T2")]
    assert np.mean(truths) == pytest.approx(0.5, abs=0.03)
    for item in items_of("T6"):
        if not item.options:
            low, high = map(int, re.findall(r"\d+", item.details["hint"]))
            assert low <= int(item.key) <= high


@pytest.mark.parametrize("track", TRACKS)
def test_it_shares_no_item_with_the_ordinary_form_and_its_options_can_be_read(track):
    ordinary, hard = track_items(0, track, PAPER_ITEMS[track]), items_of(track)
    assert not {item.id for item in ordinary} & {item.id for item in hard}
    assert track_items(0, track, 6, hard=True) == hard[:6]
    for item in hard[:72]:
        for letter, option in zip(item.letters, item.labels, strict=True):
            read = read_reply(f"Answer: {option}", "choice", item.letters, (0, 9), item.options)
            assert read.answer == letter, item.options
