import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import ndtr, ndtri

from metagauge.errors import UserError
from metagauge.stats import meta_d_solver
from metagauge.stats.meta_d import fit, meta_d


def direct_fit(s1, s2):
    """Maniscalco and Lau's likelihood as they write it, under a general optimiser."""
    s1, s2 = np.asarray(s1, float), np.asarray(s2, float)
    k = len(s1) // 2
    hit, false_alarm = ndtri(s2[k:].sum() / s2.sum()), ndtri(s1[k:].sum() / s1.sum())
    relative = -(hit + false_alarm) / 2 / (hit - false_alarm)

    def loss(parameters):
        m, gaps = parameters[0], np.exp(parameters[1:]).reshape(2, -1).cumsum(axis=1)
        cuts = m * relative + np.r_[-np.inf, -gaps[0, ::-1], 0, gaps[1], np.inf]
        total = 0
        for counts, mean in ((s1, -m / 2), (s2, m / 2)):
            chance = np.maximum(np.diff(ndtr(cuts - mean)), 1e-300).reshape(2, k)
            total -= counts @ np.log(chance / chance.sum(axis=1, keepdims=True)).ravel()
        return total

    return minimize(loss, np.r_[0.5, np.full(2 * k - 2, -1.0)], method="BFGS").x[0]


def test_matches_the_values_that_three_packages_publish(samples):
    cases = json.loads((samples / "meta_d_cases.json").read_text())
    assert len(cases) == 13
    for case in cases:
        result = meta_d(case["nR_S1"], case["nR_S2"], case["padding_per_cell"])
        expected = [case["expected"][name] for name in ("dprime", "meta_d", "m_ratio")]
        tolerance = 0.005 if case["id"] == "rm_pooled" else 0.001
        found = [result.d_prime, result.meta_d, result.m_ratio]
        assert found == pytest.approx(expected, abs=tolerance), case["id"]


def test_symmetric_form_recovers_an_ideal_observer():
    table = np.array([[[1499, 1915, 1915, 3085]], [[918, 441, 165, 62]]], float)[..., None]
    fits = fit(table, padding=0)
    assert (fits.d_prime[0], fits.meta_d[0]) == pytest.approx((2, 2), abs=0.001)


@pytest.mark.parametrize(
    ("s1", "s2"),
    [
        ([900, 0, 1, 0, 0, 0, 1, 2], [3, 0, 0, 0, 1, 0, 0, 40]),
        ([1, 0, 30, 2, 0, 9], [8, 0, 1, 25, 0, 1]),
        ([5, 1, 40, 60], [0, 1, 3, 400]),
        ([2, 0, 0, 1], [0, 0, 1, 1]),
    ],
)
def test_sparse_and_lopsided_tables_agree_with_a_general_optimiser(s1, s2):
    padding = 1 / len(s1)
    expected = direct_fit(np.add(s1, padding), np.add(s2, padding))
    assert meta_d(s1, s2).meta_d == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize("trials", [12, 100, 5000])
def test_converges_on_any_padded_table_with_some_sensitivity(trials):
    rng = np.random.default_rng(trials)
    result = meta_d(*rng.multinomial(trials, rng.dirichlet([0.3] * 8, (2, 2000))))
    sensitive = np.abs(result.d_prime) >= 0.2
    assert sensitive.sum() > 1000
    assert "the fit did not converge" not in set(result.reason[sensitive])


def test_says_when_it_does_not_converge(monkeypatch):
    monkeypatch.setattr(meta_d_solver, "_MAX_ITERATIONS", 1)
    result = meta_d([32, 23, 14, 9], [6, 13, 26, 33])
    assert np.isnan([result.meta_d, result.m_ratio]).all()
    assert result.reason == "the fit did not converge"


@pytest.mark.parametrize(
    ("s1", "s2", "padding", "reason"),
    [
        ([0, 0, 5, 1], [0, 0, 0, 6], None, "the same response throughout"),
        ([0, 0, 0, 0], [0, 0, 0, 0], None, "no trials"),
        ([9, 4, 2, 1], [0, 0, 0, 0], None, "one stimulus class"),
        ([9, 4, 0, 0], [0, 0, 4, 9], None, "no errors"),
        ([9, 0, 0, 3], [2, 0, 0, 9], None, "constant confidence"),
        ([9, 4, 4, 9], [9, 4, 4, 9], None, "d' is zero"),
        ([26, 26, 24, 24], [24, 24, 26, 26], None, "d' is below 0.2"),
        ([9, 5, 2, 0], [0, 2, 5, 9], 0, "separates right from wrong"),
        ([9, 5, 0, 0], [1, 2, 5, 9], 0, "rate of 0 or 1"),
    ],
)
def test_an_undefined_m_ratio_has_its_reason(s1, s2, padding, reason):
    result = meta_d(s1, s2, padding)
    assert np.isnan(result.m_ratio)
    assert reason in result.reason


def test_an_unused_rating_changes_nothing_without_padding():
    with_gap = meta_d([32, 0, 23, 14, 0, 9], [6, 0, 13, 26, 0, 33], 0)
    assert with_gap.meta_d == pytest.approx(meta_d([32, 23, 14, 9], [6, 13, 26, 33], 0).meta_d)


counts = st.lists(st.integers(0, 200), min_size=6, max_size=6)


@settings(max_examples=25)
@given(counts, counts)
def test_a_batch_equals_single_fits_and_the_classes_can_change_names(s1, s2):
    single = meta_d(s1, s2)
    batch = meta_d([s1, [9, 8, 7, 3, 2, 1], s2[::-1]], [s2, [1, 2, 3, 7, 8, 9], s1[::-1]])
    assert isinstance(single.meta_d, float)
    assert batch.m_ratio[[0, 2]] == pytest.approx([single.m_ratio] * 2, nan_ok=True, abs=1e-5)


@pytest.mark.parametrize("responses", [1, 2])
def test_influence_is_the_derivative_of_the_m_ratio(responses):
    table = np.random.default_rng(0).integers(5, 40, (2, responses, 4, 1)).astype(float)
    table[0] *= 3
    table[:, :, 1] = 0
    nudges = 0.01 * np.eye(table.size).reshape(*table.shape[:3], -1) * (table > 0)
    slopes = (fit(table + nudges).m_ratio - fit(table - nudges).m_ratio) / 0.02
    influence = (fit(table, influence=True).influence * (table > 0)).ravel()
    assert influence == pytest.approx(slopes, abs=1e-5)


@pytest.mark.parametrize(
    "arguments",
    [
        ([1, 2, 3], [1, 2, 3]),
        ([1, 2], [1, 2, 3, 4]),
        ([1, -2], [1, 2]),
        ([1, np.nan], [1, 2]),
        ("ab", "cd"),
        ([1, 2], [1, 2], -1),
    ],
)
def test_bad_counts_are_refused(arguments):
    with pytest.raises(UserError):
        meta_d(*arguments)


def test_an_empty_batch_gives_empty_arrays():
    assert meta_d(np.zeros((0, 4)), np.zeros((0, 4))).m_ratio.shape == (0,)
