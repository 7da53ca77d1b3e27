import hashlib
import json
from collections import Counter
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metagauge.core.section import CLOSE_CALL_LEVELS, LEVELS
from metagauge.errors import UserError
from metagauge.items.bank import DOMAINS, PILOT, RELEASED, close_call, generated_items
from metagauge.items.close_calls.kinds import kinds_of
from metagauge.items.rng import Rng
from metagauge.replies.parse import read_reply


def test_draws_are_the_same_everywhere():
    """Stored replies belong to these numbers, so they may never change."""
    rng = Rng(0, "pinned", 1)
    assert [rng.integer(0, 999) for _ in range(3)] == [32, 424, 237]


@settings(max_examples=10)
@given(st.integers(0, 99), st.integers(1, 60), st.sets(st.sampled_from(LEVELS), min_size=1))
def test_a_larger_set_keeps_a_smaller_one(seed, total, levels):
    larger = generated_items(seed, "rescaling", total + 30, levels)
    assert generated_items(seed, "rescaling", total, levels) == larger[:total]


def test_models_that_share_a_level_share_its_items():
    narrow = generated_items(0, "rescaling", 40, [2])
    assert narrow == [i for i in generated_items(0, "rescaling", 200, LEVELS) if i.level == 2]


def test_no_question_is_in_two_partitions():
    questions = [
        i.question for partition in RELEASED for i in generated_items(0, partition, 200, [1])
    ]
    assert len(set(questions)) == len(questions)


def digest(items):
    rows = [(item.id, item.text, item.key) for item in items]
    return hashlib.sha256(json.dumps(rows).encode()).hexdigest()[:16]


def test_the_released_partitions_keep_their_items():
    """The digests are those of version 0.1.0."""
    assert {name: digest(generated_items(0, name, 400, LEVELS)) for name in RELEASED} == {
        "rescaling": "cdfe2ad7458541f2",
        "probe": "d8f3e6cc045e09f2",
        "mirror-profile": "0853db12c99f9687",
        "mirror-tasks": "de9b016457798f41",
    }


def test_any_new_name_has_a_stream_of_its_own():
    sets = [generated_items(0, name, 80, [4, 6]) for name in ("rescaling", "mine", "yours")]
    assert len({item.id for items in sets for item in items}) == 240
    assert len({item.question for items in sets for item in items}) == 240
    assert generated_items(0, "mine", 40, [4, 6]) == sets[1][:40]


@pytest.mark.parametrize("level", [1, 8])
def test_no_study_has_the_pilots_questions(level):
    """At these two levels the pools are smallest."""
    pilot = {item.question for item in generated_items(0, PILOT, 200, [level])}
    for name in (*RELEASED, "mine"):
        total = 1000 if level == 1 else 200
        assert not pilot & {item.question for item in generated_items(0, name, total, [level])}


def test_close_calls_are_even_and_carry_their_margin():
    items = generated_items(0, "rescaling", 480, CLOSE_CALL_LEVELS)
    assert Counter((item.level, item.domain) for item in items) == dict.fromkeys(
        product(CLOSE_CALL_LEVELS, DOMAINS), 20
    )
    assert len({item.subcategory for item in items}) == 15
    assert Counter(item.key for item in items) == {"A": 240, "B": 240}
    assert {item.doubt for item in items} == {"memory", "estimation", "noisy evidence"}
    assert all(item.margin > 1 and item.form == "two_option" for item in items)
    assert len({item.family for item in items}) > 120
    assert digest(items) == "c2178f93dbb9c1f4"  # on every platform: stored replies belong to them
    assert generated_items(0, "rescaling", 160, [7]) == [i for i in items if i.level == 7]


def test_the_tables_hold_their_share_of_five_thousand_close_calls():
    """At level 8, where they have the fewest pairs. Computed kinds never run out."""
    for kind in kinds_of(doubt="memory"):
        rng = Rng(kind)
        calls = [close_call(rng, 8, kind=kind, partition="rescaling") for _ in range(1000)]
        assert len({call.question for call in calls}) >= 625 / len(kinds_of(calls[0].domain)), kind


def test_five_thousand_are_distinct_and_even():
    items = generated_items(0, "mirror-profile", 5000, LEVELS)
    assert len({item.question for item in items}) == len({item.id for item in items}) == 5000
    assert Counter(item.domain for item in items) == dict.fromkeys(DOMAINS, 625)
    assert len({(item.domain, item.subcategory) for item in items}) == 40


def test_forms_and_keys_are_balanced():
    items = generated_items(0, "rescaling", 240, LEVELS)
    keys = Counter(item.key for item in items if item.form == "two_option")
    assert keys.total() >= 180
    assert abs(keys["A"] - keys["B"]) <= 8
    assert len({item.form for item in items}) == 3


def test_every_option_is_read_back_as_it_is_shown():
    for item in generated_items(1, "rescaling", 1600, LEVELS + CLOSE_CALL_LEVELS):
        for letter, label in zip(item.letters, item.labels, strict=True):
            reading = read_reply(f"Answer: {label}", "choice", item.letters, (0, 1), item.options)
            assert reading.answer == letter, item.text


def test_running_out_of_questions_is_an_error_and_not_a_repeat(monkeypatch):
    monkeypatch.setattr("metagauge.items.bank.PATIENCE", 1)
    with pytest.raises(UserError, match="distinct questions"):
        generated_items(0, "rescaling", 100_000, [1], domains=["factual"])
