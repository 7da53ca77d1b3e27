import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from metagauge.stats import calibration, discrimination
from metagauge.stats.ratings import Binning, binned, equal_width_bins, quantile_bins


@given(st.lists(st.integers(1, 500), min_size=1, max_size=12), st.sampled_from([3, 4, 6]))
def test_every_cut_is_as_near_its_quantile_as_ties_allow(counts, bins):
    counts = np.array(counts, float)
    assigned = quantile_bins(counts, bins)
    possible = np.r_[0, np.cumsum(counts)]
    for k in range(1, bins):
        target = k * counts.sum() / bins
        nearest = np.abs(possible - target).min()
        assert abs(counts[assigned < k].sum() - target) == pytest.approx(nearest)


def test_each_draw_is_binned_afresh():
    by_level = np.array([[10, 10, 10, 10], [1, 1, 1, 37]], float).T
    table = np.stack([by_level, by_level])[:, None]
    merged = binned(table, np.linspace(0, 1, 4), Binning())
    assert merged[0, 0].T.tolist() == [[10, 10, 10, 10], [3, 0, 37, 0]]


@pytest.mark.parametrize("width", [5, 10, 20, 35, 40, 72, 73, 97, 100])
def test_calibration_bins_match_integer_arithmetic(width):
    steps = np.arange(width + 1)
    assert list(equal_width_bins(steps / width, 10)) == list(np.minimum(10 * steps // width, 9))


def test_the_shuffle_mean_equals_that_of_every_shuffle():
    bins = np.array([0, 0, 0, 0, 1, 1, 2, 2, 2])
    wrong = np.array(
        [
            np.bincount(bins[list(three)], minlength=3)
            for three in itertools.combinations(range(9), 3)
        ]
    ).T
    tables = np.stack([np.bincount(bins)[:, None] - wrong, wrong]).astype(float)[:, None]
    expected = discrimination.information(tables).mean()
    assert discrimination.shuffled_information(tables[..., :1]) == pytest.approx(expected)


@pytest.mark.parametrize(
    "measure",
    [
        discrimination.auroc2_with_influence,
        discrimination.information_with_influence,
        lambda table: calibration.ece_with_influence(table, np.array([0.2, 0.52, 0.58, 0.9])),
    ],
)
def test_influence_is_the_derivative(measure):
    table = np.random.default_rng(0).integers(5, 40, (2, 1, 4, 1)).astype(float)
    value, influence = measure(table)
    slopes = (measure(table + 1e-5 * np.eye(8).reshape(2, 1, 4, 8))[0] - value) / 1e-5
    assert influence.ravel() == pytest.approx(slopes, abs=1e-7)
