import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from metagauge.core.estimate import Estimate
from metagauge.stats.bootstrap import Resampling, bootstrap, resample, weighted_mean
from metagauge.stats.cell_counts import tally
from metagauge.stats.correction import corrected
from metagauge.stats.correlation import correlation, correlation_p
from metagauge.stats.permutation import orderings, paired_mean_p, permutation_p
from metagauge.stats.rates import cell_rate, rate_difference, wilson

DRAWS = Resampling(4000)


def mean_of(values, resampling=DRAWS, **clusters):
    trials = tally(values, **clusters)
    return bootstrap(lambda counts: weighted_mean(counts, trials.columns[0]), trials, resampling)


def bounds(estimate):
    return estimate.ci_low, estimate.ci_high


@pytest.mark.parametrize("decimals", [0, 6])
def test_interval_agrees_with_scipy_for_few_cells_and_many(decimals):
    values = np.random.default_rng(0).exponential(size=400).round(decimals)
    peer = stats.bootstrap((values,), np.mean, n_resamples=4000, method="percentile", rng=0)
    assert bounds(mean_of(values)) == pytest.approx(tuple(peer.confidence_interval), abs=0.008)


def test_draws_depend_on_the_seed_and_not_on_row_order_or_family_names():
    rng = np.random.default_rng(0)
    values, families, order = rng.random(90).round(1), np.arange(90) // 3, rng.permutation(90)
    renamed = np.array([f"f{-name}" for name in families], dtype=object)
    estimate = mean_of(values, families=families)
    assert estimate == mean_of(values[order], families=renamed[order])
    assert estimate != mean_of(values, DRAWS.fork("other"), families=families)


def test_copies_of_a_trial_add_no_precision():
    values = np.random.default_rng(0).normal(size=50)
    owners = np.repeat(np.arange(50), 8)
    alone = bounds(mean_of(values))
    assert bounds(mean_of(values[owners], families=owners)) == pytest.approx(alone, abs=0.02)
    assert bounds(mean_of(values[owners], items=owners)) == pytest.approx(alone, abs=0.02)


def test_few_families_fall_back_on_items_and_say_so():
    values = np.random.default_rng(0).normal(size=50)
    estimate = mean_of(values, families=np.arange(50) % 5)
    assert bounds(estimate) == bounds(mean_of(values))
    assert estimate.note == "5 families, too few to generalise from"


def test_unusable_draws_are_counted():
    trials = tally(np.arange(20) > 0, np.arange(20))
    right, score = trials.columns
    estimate = bootstrap(lambda counts: weighted_mean(counts, score, ~right), trials, DRAWS)
    assert int(estimate.note.split()[0]) / 4000 == pytest.approx(0.95**20, abs=0.03)


def test_wide_tallies_are_drawn_in_small_chunks():
    sizes = []

    def totals(counts):
        sizes.append(counts.size)
        return counts.sum(axis=1)

    assert list(resample(totals, tally(np.arange(20_000.0)), Resampling(110))) == [20_000] * 110
    assert max(sizes) <= 500_000


@pytest.mark.parametrize("gaps", [[1, 2, -1, 3, 0.5, 2.5, -0.7, 1.2], [1] * 9 + [-1] * 3 + [0] * 2])
def test_paired_test_agrees_with_scipys_exact_one(gaps):
    exact = stats.permutation_test((gaps,), np.mean, permutation_type="samples", n_resamples=np.inf)
    pairs = tally(gaps)
    p = paired_mean_p(pairs.columns[0], pairs, DRAWS)
    assert p.value == pytest.approx(exact.pvalue, abs=0.015)


def test_a_family_is_swapped_as_a_whole():
    gaps, families = np.repeat([1] * 8 + [-1] * 4, 10), np.repeat(np.arange(12), 10)
    pairs = tally(gaps, families=families)
    p = paired_mean_p(pairs.columns[0], pairs, DRAWS)
    assert p.value == pytest.approx(stats.binomtest(8, 12).pvalue, abs=0.02)


def test_p_is_never_zero():
    x = np.arange(30.0) - 14.5
    p = permutation_p(lambda order: x[order] @ x, orderings(30), Resampling(99), "greater")
    assert p.value == 0.01


@pytest.mark.parametrize(("successes", "n"), [(0, 20), (20, 20), (7, 19), (1, 1)])
def test_wilson_agrees_with_statsmodels(successes, n):
    expected = proportion_confint(successes, n, method="wilson")
    assert bounds(wilson(successes, n)) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("successes", [0, 12])
def test_repeats_do_not_narrow_a_rate(successes):
    items = np.repeat(np.arange(40), 5)
    trials = tally(items < successes, items=items)
    estimate = cell_rate(trials, trials.columns[0])
    assert bounds(estimate) == pytest.approx(bounds(wilson(successes, 40)), abs=0.01)
    assert estimate.n == 200


@pytest.mark.parametrize(("a", "n_a", "b", "n_b"), [(56, 70, 48, 80), (9, 10, 0, 2), (0, 9, 0, 9)])
def test_difference_of_rates_agrees_with_statsmodels(a, n_a, b, n_b):
    trials = tally(np.r_[np.arange(n_a) < a, np.arange(n_b) < b], np.arange(n_a + n_b) < n_a)
    hit, first = trials.columns
    expected = confint_proportions_2indep(a, n_a, b, n_b, method="newcomb")
    assert bounds(rate_difference(trials, (hit, first), (hit, ~first))) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("method", "expected"), [("holm", [0.06, 0.03, 0.06]), ("bh", [0.04, 0.03, 0.04])]
)
def test_correction_skips_undefined_tests(method, expected):
    missing = Estimate.undefined("no errors", 5)
    first, skipped, *rest = corrected(
        [Estimate.exact(0.04, 5), missing, Estimate.exact(0.01, 5), Estimate.exact(0.03, 5)], method
    )
    assert [p.value for p in (first, *rest)] == pytest.approx(expected)
    assert skipped is missing
    assert first.note.endswith("over 3 tests")


@pytest.mark.parametrize(
    ("method", "peer"),
    [("pearson", stats.pearsonr), ("spearman", stats.spearmanr), ("kendall", stats.kendalltau)],
)
def test_correlations_agree_with_scipy_despite_ties(method, peer):
    rng = np.random.default_rng(3)
    x = rng.integers(6, size=60)
    y = (x + rng.normal(0, 6, size=60)).round()
    expected = peer(x, y)
    by_formula, by_bootstrap = correlation(x, y, method), correlation(x, y, method, DRAWS)
    assert by_formula.value == by_bootstrap.value == pytest.approx(expected.statistic)
    assert bounds(by_formula) == pytest.approx(bounds(by_bootstrap), abs=0.06)
    assert correlation_p(x, y, method, DRAWS).value == pytest.approx(expected.pvalue, abs=0.03)
    if method == "pearson":
        assert bounds(by_formula) == pytest.approx(tuple(expected.confidence_interval()))


def test_undefined_correlations_have_reasons():
    assert correlation([0.1] * 4, [1, 2, 3, 4]).note == "one of the two is constant"
    assert correlation([1, 2, np.nan], [1, 2, 3]).note == "fewer than 3 pairs"


def test_a_negative_change_of_units_turns_the_interval_round():
    assert Estimate(0.25, 0.125, 0.5, 9).scaled(-100, 100) == Estimate(75, 50, 87.5, 9)


@pytest.mark.parametrize(("method", "peer"), [("holm", "holm"), ("bh", "fdr_bh")])
def test_corrections_agree_with_statsmodels(method, peer):
    p = np.random.default_rng(0).beta(0.3, 1, size=40).round(2)
    found = corrected([Estimate.exact(value, 5) for value in p], method)
    assert [each.value for each in found] == pytest.approx(multipletests(p, method=peer)[1])


@pytest.mark.parametrize("values", [np.arange(300) % 7, np.arange(300) % 90, np.arange(300)])
def test_kept_draws_equal_fresh_ones(values, monkeypatch):
    pairs = tally(values - values.mean() + 0.1)

    def both():
        return mean_of(values), paired_mean_p(pairs.columns[0], pairs, DRAWS)

    kept = both()
    monkeypatch.setattr("metagauge.stats.draws._KEPT_NUMBERS", 0)
    assert both() == kept
