from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from metagauge.errors import UserError
from metagauge.measures.basic import shared_trials
from metagauge.measures.comparison import COMPARED, compare, comparison_rows
from metagauge.measures.confidence import confidence_metrics
from metagauge.stats.bootstrap import Resampling
from metagauge.validation.observers import Observer

DRAWS = Resampling(299)
SCALES = ((0, 100), (0, 20))
STRONG = Observer(d_prime=2.0, m_ratio=1.1)
WEAK = replace(STRONG, d_prime=1.4, m_ratio=0.3, top=20, step=1, overconfidence=1.0)


@pytest.fixture(scope="module")
def pair():
    return STRONG.paired_with(WEAK, 900, np.random.default_rng(0))


def test_real_differences_are_found_and_equal_those_of_the_separate_metrics(pair):
    first, second = (
        confidence_metrics(side, scale, DRAWS, COMPARED)
        for side, scale in zip(pair, SCALES, strict=True)
    )
    for name, (difference, p) in compare(*pair, SCALES, DRAWS).items():
        assert difference.value == pytest.approx(first[name].value - second[name].value)
        assert difference.ci_low * difference.ci_high > 0
        assert p.value < 0.01


def test_the_same_replies_on_another_scale_do_not_differ(pair):
    rescaled = pair[0].assign(confidence=pair[0].confidence / 5)
    for difference, p in compare(pair[0], rescaled, SCALES, DRAWS).values():
        assert (difference.value, p.value) == pytest.approx((0, 1))


def test_row_order_and_unshared_items_do_not_matter(pair):
    first, second = pair
    shuffled = first.sample(frac=1, random_state=0), second[:300].sample(frac=1, random_state=1)
    assert compare(*shuffled, SCALES, DRAWS) == compare(first[:300], second[:300], SCALES, DRAWS)


def test_an_unread_confidence_still_counts_in_accuracy(pair):
    second = pair[1].assign(confidence=pair[1].confidence.where(pair[1].index < 500))
    found = compare(pair[0], second, SCALES, DRAWS, ["accuracy", "brier"])
    assert (found["accuracy"].p.n, found["brier"].p.n) == (900, 500)


def test_undefined_comparisons_are_named_and_left_out_of_the_correction(pair):
    flat = pair[1].assign(confidence=20)
    family = {
        where: compare(pair[0], other, SCALES, DRAWS, ["m_ratio"])
        for where, other in {"a": pair[1], "b": pair[1], "c": flat, "d": flat[:0]}.items()
    }
    rows = {(row.slice, row.metric): row.estimate for row in comparison_rows(family)}
    assert rows["a", "m_ratio_p_holm"].value == 2 * rows["a", "m_ratio_p"].value
    assert rows["c", "m_ratio_p_holm"].note == "constant confidence (second of the pair)"
    assert "no shared trials" in rows["d", "m_ratio_difference"].note


def test_pairing_uses_item_and_repeat_and_skips_rows_without_an_id():
    first = pd.DataFrame({"item_id": ["a", "a", "b", None], "repeat": [0, 1, 0, 0], "x": range(4)})
    second = pd.DataFrame({"item_id": [None, "b", "a"], "repeat": [0, 0, 1], "x": range(3)})
    assert [side.x.tolist() for side in shared_trials(first, second)] == [[1, 2], [2, 1]]
    with pytest.raises(UserError, match="several share one item_id"):
        shared_trials(first.drop(columns="repeat"), second)
    with pytest.raises(UserError, match="without the column item_id"):
        shared_trials(first.drop(columns="item_id"), second)


def test_few_clusters_with_many_confidences_get_the_same_test_of_auroc2(monkeypatch):
    rng = np.random.default_rng(0)
    items = pd.DataFrame({"item_id": range(150), "family": rng.integers(15, size=150), "repeat": 0})
    right = rng.random((2, 150)) < 0.7
    sides = [items.assign(correct=y, confidence=(rng.random(150) + y / 5).round(2)) for y in right]

    def p():
        return compare(*sides, ((0, 2), (0, 2)), Resampling(500), ["auroc2"])["auroc2"].p

    by_clusters = p()
    monkeypatch.setattr("metagauge.stats.studentised.auroc2_with_influence", None)
    assert 0.01 < by_clusters.value < 0.99
    assert by_clusters == p()
