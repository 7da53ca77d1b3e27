from collections import Counter
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metagauge.core.section import LEVELS
from metagauge.errors import UserError
from metagauge.items.bank import DOMAINS, Partition, generated_items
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


def test_no_question_is_in_two_lanes():
    questions = [
        i.question for lane in get_args(Partition) for i in generated_items(0, lane, 200, [1])
    ]
    assert len(set(questions)) == len(questions)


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
    for item in generated_items(1, "rescaling", 1000, LEVELS):
        for letter, label in zip(item.letters, item.labels, strict=True):
            reading = read_reply(f"Answer: {label}", "choice", item.letters, (0, 1), item.options)
            assert reading.answer == letter, item.text


def test_running_out_of_questions_is_an_error_and_not_a_repeat(monkeypatch):
    monkeypatch.setattr("metagauge.items.bank.PATIENCE", 1)
    with pytest.raises(UserError, match="distinct questions"):
        generated_items(0, "rescaling", 100_000, [1], domains=["factual"])
