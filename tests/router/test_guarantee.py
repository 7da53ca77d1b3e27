"""The promise, on populations whose true error rates are known."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import comb
from scipy.stats import binom

from metagauge.router.fitting import cumulative
from metagauge.router.thresholds import (
    NONE,
    STEPS,
    certified,
    choose,
    first_step,
    group_shares,
    let_through,
)

TARGET, LEVEL, FITS = 0.1, 0.9, 400
EVERY_VALUE = np.arange(101) / 100
FAVOURITES = np.array([0.5, 0.8, 0.9, 0.95, 0.98, 1.0])


def population(confidences, *error_rates):
    """Cell probabilities: equal domains, each with an error rate for every confidence."""
    cells = np.zeros((len(error_rates), len(STEPS), 2))
    for domain, rate in enumerate(error_rates):
        wrong = np.broadcast_to(rate, confidences.shape)
        cells[domain, first_step(confidences)] = np.column_stack([1 - wrong, wrong])
    return cells / cells.sum()


POPULATIONS = {
    "just above the target": population(FAVOURITES, 0.101),
    "just above, at every value": population(EVERY_VALUE, *[0.101] * 4),
    "many domains just above": population(FAVOURITES, *[0.102] * 12),
    "calibrated": population(EVERY_VALUE, *[0.4 * (1 - EVERY_VALUE)] * 3),
    "worst when surest": population(FAVOURITES, *[np.array([5, 8, 10, 11, 13, 14]) / 100] * 3),
    "domains either side": population(FAVOURITES, 0.06, 0.09, 0.105, 0.12, 0.14),
}


def fitted(cells, n, per_domain=False):
    drawn = np.zeros((FITS, *cells.shape), dtype=int)
    drawn[:, cells > 0] = np.random.default_rng(0).multinomial(n, cells[cells > 0], FITS)
    counts = cumulative(drawn)
    return counts, choose(*counts, TARGET, LEVEL, per_domain)


def truly(cells, step):
    """By fit and domain, the probability of proceeding, and of proceeding wrongly."""
    return [let_through(share, step) for share in cumulative(cells[None])]


def missed(cells, step):
    kept, wrong = truly(cells, step)
    return wrong.sum(axis=1) > TARGET * kept.sum(axis=1) + 1e-12


@pytest.mark.parametrize("n", [300, 5000])
@pytest.mark.parametrize("name", POPULATIONS)
def test_the_target_holds_with_and_without_a_confidence_at_once(name, n):
    cells = POPULATIONS[name]
    _, choice = fitted(cells, n)
    blind = np.where(choice.without_confidence, len(STEPS) - 1, NONE)
    assert np.mean(missed(cells, choice.step) | missed(cells, blind)) <= 1 - LEVEL
    assert not np.any(choice.without_confidence & (choice.step == NONE))


@pytest.mark.parametrize("name", POPULATIONS)
def test_per_domain_holds_in_every_domain_at_once(name):
    cells = POPULATIONS[name]
    kept, wrong = truly(cells, fitted(cells, 5000, per_domain=True)[1].step)
    assert np.mean(np.any(wrong > TARGET * kept + 1e-12, axis=1)) <= 1 - LEVEL


def test_these_populations_break_a_router_that_ignores_multiplicity():
    cells = POPULATIONS["just above, at every value"]
    (trials, errors), _ = fitted(cells, 5000)
    passed = binom.cdf(errors.sum(axis=1), trials.sum(axis=1), TARGET) <= 1 - LEVEL
    assert passed.any(axis=1).mean() > 2 * (1 - LEVEL)


@pytest.mark.parametrize("per_domain", [False, True])
def test_coverage_nears_the_best_possible_as_trials_grow(per_domain):
    cells = POPULATIONS["calibrated"]  # at a threshold of 0.5 the error rate is the target
    coverage = [
        truly(cells, fitted(cells, n, per_domain)[1].step)[0].sum(axis=1).mean()
        for n in (2_000, 100_000)
    ]
    assert 0.1 < coverage[0] < coverage[1]
    assert 0.46 < coverage[1] <= 0.51


def test_a_lone_test_is_the_exact_binomial_one():
    """With no errors, 0.95 ** n must fall to the step's share of the risk."""
    trials = np.zeros((200, len(STEPS)), dtype=int)
    trials[:] = np.arange(200)[:, None]  # every trial has confidence 1
    passed = certified(trials, np.zeros_like(trials), 0.05, np.array(0.1)).any(axis=1)
    assert passed.argmax() == 81
    assert 0.95**81 < 0.1 / 6 < 0.95**79


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(2, 2000))
def test_the_groups_share_no_more_than_the_whole_risk(domains):
    shares = group_shares(domains)
    used = np.flatnonzero(shares)
    assert 0.99 < shares[used] @ comb(domains, used) <= 1 + 1e-9
