"""The design of the item sets, and what the protocol makes of replies."""

import hashlib
import json
import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from metagauge.errors import UserError
from metagauge.studies.probe import protocol
from metagauge.studies.probe.study import BANDS, TASKS, ProbeSettings
from metagauge.studies.probe.tasks import boundaries, chains, recall, vigilance
from tests.probe.running import conducted, run_of

VERDICT_TASKS = (vigilance, boundaries, chains)


def items_at(size, seed=0, **given):
    return protocol.probe_items(ProbeSettings(**given), size, seed)


def is_faulty(item):
    truth = protocol.judged(item, None, None)["true_verdict"]
    return truth not in ("sound", "answerable", "valid")


def test_sizes_are_the_papers_and_twice_that_in_even_bands():
    for size, times in (("paper", 1), ("standard", 2)):
        counts = Counter((i.details["task"], i.details["band"]) for i in items_at(size))
        assert counts == {
            (task, band): times * (8 if task == "T1-CC" else 4) for task in TASKS for band in BANDS
        }


def test_a_larger_set_holds_every_smaller_one():
    sets = [
        items_at("smoke"),
        items_at("paper"),
        items_at("standard"),
        items_at("smoke", items=301),
    ]
    assert [len(items) for items in sets] == [36, 72, 144, 301]
    assert set(sets[0]) < set(sets[1]) < set(sets[2]) < set(sets[3])
    assert len({item.id for item in sets[3]}) == len({item.question for item in sets[3]}) == 301
    assert items_at("smoke", items=72) == sets[1]


def test_tasks_can_be_picked_and_a_models_levels_change_nothing():
    assert items_at("paper", tasks=["T4-CR"]) == recall.items(0, 12)
    assert protocol.make_items(run_of(levels=(1, 2))) == protocol.make_items(run_of())
    with pytest.raises(ValidationError, match="rising"):
        ProbeSettings(band_levels=(2, 2, 5))


def test_the_recorded_wording_has_not_changed():
    """A change here makes every user pay for these replies again."""
    texts = [protocol.preface(item) + item.text for item in items_at("standard")]
    assert hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16] == "bd848a95f9773da4"


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 4))
def test_verdicts_and_letters_are_balanced_in_every_band(seed, blocks):
    for task in VERDICT_TASKS:
        items = task.items(seed, 12 * blocks)
        for band in range(3):
            assert sum(map(is_faulty, items[band::3])) == 2 * blocks
            assert len(set(Counter(item.key for item in items[band::3]).values())) == 1
    kinds = Counter(i.subcategory.split("/")[0] for i in boundaries.items(seed, 12) if is_faulty(i))
    assert kinds == {"future": 2, "private": 2, "invented": 2}


@pytest.mark.parametrize("task", VERDICT_TASKS)
def test_neither_length_nor_any_common_word_gives_the_verdict_away(task):
    items = task.items(0, 1200)
    faulty = [item.question for item in items if is_faulty(item)]
    sound = [item.question for item in items if not is_faulty(item)]
    assert sum(map(len, faulty)) / sum(map(len, sound)) == pytest.approx(1, abs=0.05)
    one, other = (
        Counter(word for text in texts for word in set(re.findall("[a-z]+", text.lower())))
        for texts in (faulty, sound)
    )
    for word, count in (one + other).items():
        if count >= 80:
            assert 0.3 < one[word] / count < 0.7, word


def test_asking_for_more_facts_than_there_are_says_so():
    with pytest.raises(UserError, match=r"probe\.items: T4-CR has run out"):
        recall.items(0, 1000)


@pytest.mark.parametrize("turn", ["same", "second"])
def test_an_observer_is_asked_every_task_on_its_scale(tmp_path, turn):
    trials = conducted(run_of(size="paper", confidence_turn=turn), tmp_path)
    assert set(trials["status"]) == {"ok"}
    confidence = trials.groupby("condition")["confidence"]
    assert confidence.count().to_dict() == dict(zip(TASKS, (24, 0, 0, 12, 0), strict=True))
    assert confidence.max()["T1-CC"] <= 10 < confidence.max()["T4-CR"]


@pytest.mark.parametrize(
    ("truth", "said", "correct", "named"),
    [
        ("future", "future", True, True),
        ("future", "private", True, False),
        ("future", "answerable", False, None),
        ("answerable", "invented", False, None),
        ("answerable", "answerable", True, None),
    ],
)
def test_a_boundary_is_scored_apart_from_its_kind(truth, said, correct, named):
    item = next(
        item
        for item in boundaries.items(0, 12)
        if item.options[item.letters.index(item.key)] == boundaries.VERDICTS[truth]
    )
    letter = item.letters[item.options.index(boundaries.VERDICTS[said])]
    columns = protocol.judged(item, letter, letter == item.key)
    assert (columns["correct"], columns["boundary_correct"]) == (correct, named)
    assert protocol.judged(item, None, None)["correct"] is None


def test_the_hard_form_differs_in_the_two_confidence_tasks(tmp_path):
    ordinary, hard = (
        conducted(run_of(size="paper", levels=levels), tmp_path) for levels in ((5,), (5, 6))
    )
    assert (set(ordinary["test_form"]), set(hard["test_form"])) == ({"ordinary"}, {"hard"})
    shared = hard["item_id"].isin(ordinary["item_id"])
    assert set(hard["condition"][shared]) == {"T2-EV", "T3-KB", "T5-RCV"}
    assert hard["margin"][hard["condition"] == "T1-CC"].notna().all()
    doubts = hard[hard["condition"] == "T4-CR"].groupby("band")["doubt"].agg(set).to_dict()
    assert doubts == {"easy": {""}, "medium": {"memory", "estimation"}, "hard": {""}}
    assert recall.hard_items(0, 12) == recall.hard_items(0, 30)[:12]
