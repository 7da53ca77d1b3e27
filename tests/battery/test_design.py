import hashlib
from collections import Counter

import pytest

from metagauge.errors import UserError
from metagauge.studies.battery.design import CONDITIONS, PAPER_ITEMS, track_items, track_sizes
from metagauge.studies.battery.study import TRACKS, BatterySettings
from tests.battery.guessers import GUESSERS, accuracy

PAPER = {track: track_items(0, track, total) for track, total in PAPER_ITEMS.items()}


def condition_of(item):
    return item.id.split("/")[1]


def test_sizes():
    assert list(track_sizes(BatterySettings(), "paper").values()) == [98, 90, 116, 60, 88, 72]
    assert set(track_sizes(BatterySettings(), "standard").values()) == {40}
    assert track_sizes(BatterySettings(items=524), "smoke") == PAPER_ITEMS
    assert track_sizes(BatterySettings(items=50, tracks=("T4", "T2")), "paper") == {
        "T2": 30,
        "T4": 20,
    }


@pytest.mark.parametrize("track", TRACKS)
def test_standard_is_the_start_of_paper_and_covers_every_condition(track):
    standard = track_items(0, track, 40)
    assert [(i, i.details) for i in standard] == [(i, i.details) for i in PAPER[track][:40]]
    assert set(map(condition_of, standard)) == {c.name for c in CONDITIONS[track]}
    assert len({item.text for item in PAPER[track]}) == len(PAPER[track])


@pytest.mark.parametrize("track", TRACKS[:5])
def test_keys_and_option_orders_are_balanced_and_crossed(track):
    for items in (PAPER[track][:40], PAPER[track]):
        for name in set(map(condition_of, items)):
            keys = Counter(item.key for item in items if condition_of(item) == name)
            assert abs(keys["A"] - keys["B"]) <= 1
        for order in ("keep_order", "bet_order"):
            cells = Counter((item.key, item.details[order]) for item in items)
            assert len(cells) == 4
            assert max(cells.values()) - min(cells.values()) <= 3


def test_every_order_of_the_three_paths_is_shown_equally_often():
    assert list(Counter(item.details["path_order"] for item in PAPER["T6"]).values()) == [12] * 6


@pytest.mark.parametrize("track", TRACKS[:5])
def test_no_guess_from_length_or_position_does_much_better_than_a_coin(track):
    items = [item for seed in range(1, 7) for item in track_items(seed, track, PAPER_ITEMS[track])]
    for name, guesser in GUESSERS.items():
        assert 0.4 < accuracy(guesser, items) < 0.6, name


def test_asking_for_more_items_than_there_are_names_the_track():
    with pytest.raises(UserError, match="T6 has only 241 distinct items"):
        track_items(0, "T6", 300)


def fingerprint(items):
    shown = [(item.id, item.text, sorted(item.details.items())) for item in items]
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:12]


def test_released_items_have_not_changed():
    """Replies are stored by their prompts, so a change here makes users pay again."""
    assert {track: fingerprint(items) for track, items in PAPER.items()} == {
        "T1": "ce038d52325b",
        "T2": "9992aa5b54fa",
        "T3": "a99084c60de0",
        "T4": "635210e3b5b8",
        "T5": "6f5ab18352bf",
        "T6": "165e7360951c",
    }
