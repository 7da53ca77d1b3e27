"""Confidence thresholds by Learn-then-Test (Angelopoulos and others, arXiv 2110.01052).

Each hypothesis says of a group of domains and a threshold that the answers let through are wrong
more often than the target. An exact binomial test rejects it, which *certifies* the pair. The
chance of failure, 1 - level, is shared out among all groups and thresholds before any trial is
seen. So with probability `level` every certified pair meets the target, and any choice among them
is safe, however the data suggested it. Disjoint groups that each meet the target do so together.

Counts have the shape (samples, domains, steps): the trials at or above each of `STEPS`. They are
whole numbers, except in a projection to more trials.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, betainc, comb

from metagauge.core.estimate import Flags, Floats, Ints
from metagauge.router.scoring import TOLERANCE

Counts = NDArray[Any]
STEPS = np.array([1, 0.9999, 0.999, 0.995, *(np.arange(99, -1, -1) / 100)])
"""From strict to lenient. The last lets everything through, with a confidence or without."""
NONE = -1
"""In place of a step, where no threshold is certified."""
MIN_POOLED = 10
"""Trials that a domain must have at a threshold before it may rely on other domains' evidence."""

# A sequence of tests ends at its first failure, and a strict threshold may fail for want of
# trials. So it starts afresh at the values that models favour, and a little at every step.
_STARTS = np.flatnonzero(np.isin(STEPS, [1, 0.98, 0.95, 0.9, 0.8, 0]))
_STEP_SHARES = np.full(len(STEPS), 0.05 / len(STEPS))
_STEP_SHARES[_STARTS] += 0.95 / len(_STARTS)
_ALL_TOGETHER, _EACH_ALONE, _OTHER_GROUPS = 0.6, 0.2, 0.2
_MOST_LEFT_OUT = 8


class Choice(NamedTuple):
    """Each is (samples, domains)."""

    step: Ints
    pooled: Flags
    """Whether the step was certified for a group of domains, and not for this one alone."""
    without_confidence: Flags


def first_step(confidence: Floats) -> Ints:
    """The strictest step that lets each confidence through. Only the last lets NaN through."""
    return np.searchsorted(-STEPS, -(np.nan_to_num(confidence) + TOLERANCE))


def choose(trials: Counts, errors: Counts, target: float, level: float, per_domain: bool) -> Choice:
    """The certified rule that lets most of these trials through."""
    domains, risk = trials.shape[1], 1 - level
    if per_domain or domains == 1:
        alone = certified(trials, errors, target, np.array(risk / domains))
        return Choice(_widest(alone, trials), np.zeros(trials.shape[:2], bool), alone[..., -1])

    shares = group_shares(domains)
    alone = certified(trials, errors, target, np.array(risk * shares[1]))
    # A pool must not hide a domain that is barely known, or that plainly misses the target.
    unfit = (trials < MIN_POOLED) | (_tail(trials, trials - errors, 1 - target) <= risk)
    pools = _pools(trials, errors, unfit, alone[..., -1])

    def pooled(counts: Counts) -> Counts:
        return np.asarray(pools.astype(float) @ counts.astype(float), dtype=trials.dtype)

    together = pooled(trials)
    passed = certified(together, pooled(errors), target, risk * shares[pools.sum(axis=2)])
    passed &= pooled(unfit) == 0

    step, in_pool = _best_rule(trials, pools, _widest(passed, together), _widest(alone, trials))
    # A domain that escalates at every confidence does not proceed without one either.
    whole = passed[..., -1] & ~(pools & (step == NONE)[:, None]).any(axis=2)
    last = len(STEPS) - 1
    blind, _ = _best_rule(
        trials, pools, np.where(whole, last, NONE), np.where(alone[..., -1], last, NONE)
    )
    return Choice(step, in_pool, blind != NONE)


def certified(trials: Counts, errors: Counts, target: float, risk: Floats) -> Flags:
    """Which steps meet the target. The chance that any is wrongly passed is at most `risk`.

    This is Wiens's fallback procedure: a step that passes hands its share on to the next.
    """
    p = np.moveaxis(_tail(trials, errors, target), -1, 0).copy()
    passed = np.empty(p.shape, dtype=bool)
    held = np.zeros(p.shape[1:])
    for step, share in enumerate(_STEP_SHARES):
        held += share * risk
        passed[step] = p[step] <= held
        held *= passed[step]
    return np.moveaxis(passed, 0, -1)


def group_shares(domains: int) -> Floats:
    """By its size, one group's share of the risk. Over all possible groups they sum to 1."""
    shares = np.zeros(domains + 1)
    left_out = np.arange(1, domains - 1)
    by_size = 1 / (left_out * (left_out + 1))
    shares[domains - left_out] = _OTHER_GROUPS * by_size / by_size.sum() / comb(domains, left_out)
    shares[1], shares[domains] = _EACH_ALONE / domains, _ALL_TOGETHER
    return shares if len(left_out) else shares / (1 - _OTHER_GROUPS)


def let_through(counts: Counts, step: Ints) -> Counts:
    """The counts at each row's step."""
    return np.where(step == NONE, 0, np.take_along_axis(counts, step[..., None], axis=-1)[..., 0])


def _tail(trials: Counts, hits: Counts, rate: float) -> Floats:
    """The binomial chance of so few hits, or 1 where they are no fewer than expected."""
    # Models use few values, so most steps repeat the one before.
    new = np.ones(trials.shape, dtype=bool)
    new[..., 1:] = trials[..., 1:] != trials[..., :-1]
    n, k = trials[new], hits[new]
    few = k < rate * n
    p = np.ones(len(n))
    n, k = n[few], k[few]
    p[few] = betainc(n - k, k + 1, 1 - rate) if k.dtype.kind == "f" else bdtr(k, n, rate)
    return np.repeat(p, np.diff(np.flatnonzero(new), append=new.size)).reshape(trials.shape)


def _widest(passed: Flags, trials: Counts) -> Ints:
    """The passed step with most trials, and of equals the strictest."""
    return np.where(passed.any(axis=-1), (passed * trials).argmax(axis=-1), NONE)


def _pools(trials: Counts, errors: Counts, unfit: Flags, clear: Flags) -> Flags:
    """(samples, pools, domains): the groups worth testing. The first is empty."""
    domains = trials.shape[1]
    rank = ((errors[..., -1] + 1) / (trials[..., -1] + 2)).argsort(kind="stable").argsort()
    sizes = np.array([0, *range(domains, max(1, domains - _MOST_LEFT_OUT - 1), -1)])
    best = rank[:, None] < sizes[:, None]
    fit = ~unfit[..., _STARTS].swapaxes(1, 2)
    return np.concatenate([best[:, :1], ~clear[:, None], best[:, 1:], fit], axis=1)


def _best_rule(trials: Counts, pools: Flags, pool_step: Ints, own_step: Ints) -> tuple[Ints, Flags]:
    """A rule is one pool at its step, and every other domain at its own."""
    inside = pools & ((pool_step != NONE) & (pools.sum(axis=2) > 1))[..., None]
    steps = np.where(inside, pool_step[..., None], own_step[:, None])
    best = let_through(trials[:, None], steps).sum(axis=2).argmax(axis=1)
    samples = np.arange(len(best))
    return steps[samples, best], inside[samples, best]
