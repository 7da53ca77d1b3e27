"""Maximum likelihood for meta-d', by Newton's method over a batch of tables at once.

Tables have the axes (right or wrong, response, confidence bin, batch). Evidence for the response
given is measured from the decision criterion. Its mean is `slope * meta_d`, and with criteria
0 = t_0 < t_1 < ... the chance of bin k is

    [Phi(mean - t_k) - Phi(mean - t_(k+1))] / Phi(mean).

A criterion touches only its two bins, so the Hessian is tridiagonal for each response, bordered
by meta-d', and a step costs a few passes over the batch.
"""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from metagauge.core.estimate import Flags, Floats, Ints
from metagauge.stats.sums import running_sum

_MAX_ITERATIONS = 200
_TOLERANCE = 1e-3  # on the last step, which is taken: the error left is about its square
_MAX_STEP = 2.0  # in standard deviations of the evidence
_MAX_MEAN = 35.0  # beyond it the normal tail underflows
_UNREACHABLE = 1e3  # where the criterion of an empty bin is kept
_BLOCK = 30_000  # numbers in an array that stays in the processor's cache


class Solution(NamedTuple):
    meta_d: Floats
    """NaN where no maximum was found."""
    by_count: Floats
    """If asked for: the derivative of meta-d' by each count, with the slopes held."""
    by_slope: Floats


class _Point(NamedTuple):
    """The likelihood and its derivatives by x = mean - t, for each cell."""

    log_likelihood: Floats
    chance: Floats
    density: Floats
    above: Floats
    gradient: Floats
    diagonal: Floats
    beside: Floats
    row_sums: Floats


def solve(counts: Floats, slopes: Floats, start: Floats, derivatives: bool = False) -> Solution:
    """Fit each table. `slopes` is (2, responses, batch), and `start` a guess at meta-d'."""
    result = Solution(np.empty_like(start), np.zeros(counts.shape), np.zeros(slopes.shape))
    if not len(start):
        return result
    table, places = _packed(counts)
    with np.errstate(all="ignore"):
        if not derivatives:
            first, copy_of = _distinct(table, slopes)
            distinct = (array.take(first, axis=-1) for array in (table, slopes, start))
            return result._replace(meta_d=_maximise(*distinct)[0][copy_of])
        m, gaps = _maximise(table, slopes, start)
        by_count = result.by_count
        by_count[:, :, : table.shape[2]], by_slope = _in_blocks(
            _derivatives, table, slopes, m, gaps
        )
    if places is not None:
        by_count = np.take_along_axis(by_count, places, axis=2)
    return Solution(m, by_count, by_slope)


def _distinct(counts: Floats, slopes: Floats) -> tuple[Ints, Ints]:
    """One table of each content, and which of those each table equals."""
    numbers = np.vstack([array.reshape(-1, counts.shape[-1]) for array in (counts, slopes)])
    bits = numbers.view(np.uint64)
    # Whole counts differ in their high bits alone, which a product would carry out of the word.
    tags = np.random.PCG64(0).random_raw(len(bits))[:, None] | np.uint64(1)
    content = ((bits ^ (bits >> np.uint64(32))) * tags).sum(axis=0)
    _, copy_of = np.unique(content, return_inverse=True)
    first = np.empty(copy_of.max() + 1, dtype=np.intp)
    first[copy_of] = np.arange(len(copy_of))
    return first, copy_of


def _packed(counts: Floats) -> tuple[Floats, Ints | None]:
    """An empty bin has no width at the maximum. Moved to the top, it can be left out."""
    used = counts[0] + counts[1] > 0
    if used.all():
        return counts, None
    through = running_sum(used.astype(np.intp), axis=1)
    order = np.arange(used.shape[1])[:, None]
    places = np.where(used, through - 1, through[:, -1:] + order - through)[None]
    moved = np.empty_like(counts)
    np.put_along_axis(moved, places, counts, axis=2)
    return np.ascontiguousarray(moved[:, :, : max(2, int(through.max()))]), places


def _in_blocks(work: Callable[..., tuple[Any, ...]], counts: Floats, *more: Any) -> tuple[Any, ...]:
    """Do the work on parts of the batch that stay in the processor's cache."""
    blocks, size = math.ceil(counts.size / _BLOCK), counts.shape[-1]
    if blocks == 1:
        return work(counts, *more)
    ends = np.linspace(0, size, min(blocks, size) + 1).astype(int)
    parts = (work(*(x[..., a:b] for x in (counts, *more))) for a, b in pairwise(ends))
    return tuple(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))


def _maximise(counts: Floats, slopes: Floats, start: Floats) -> tuple[Floats, Floats]:
    """Meta-d', and the gaps between neighbouring criteria."""
    free = (counts[0] + counts[1])[:, 1:] > 0
    m, gaps = start, _starting_gaps(counts, slopes * start, free)
    found_m, found_gaps = np.full_like(m, np.nan), np.full_like(gaps, np.nan)
    left = np.arange(len(m))
    reach = np.abs(slopes).max(axis=(0, 1))
    best, size = np.full_like(m, -np.inf), np.ones_like(m)
    step_m, step_gaps = np.zeros_like(m), np.zeros_like(gaps)

    for _ in range(_MAX_ITERATIONS):
        new_m, new_gaps = m + size * step_m, _widened(gaps, size * step_gaps)
        likelihood, new_step_m, new_step_gaps, concave = _in_blocks(
            _newton_step, counts, slopes, new_m, new_gaps, free, reach
        )
        length = np.maximum(
            np.abs(new_step_m) * reach, np.abs(new_step_gaps / new_gaps).max(axis=(0, 1))
        )
        better = (likelihood >= best - 1e-12 * np.abs(best)) & np.isfinite(length)
        m, gaps = np.where(better, new_m, m), np.where(better, new_gaps, gaps)
        step_m = np.where(better, new_step_m, step_m)
        step_gaps = np.where(better, new_step_gaps, step_gaps)
        best, size = np.where(better, likelihood, best), np.where(better, 1.0, size / 2)

        done = better & concave & (length < _TOLERANCE)
        going = ~done & (size > 1e-9) & (np.abs(m) * reach < _MAX_MEAN)
        if going.all():
            continue
        found_m[left[done]] = (m + step_m)[done]
        found_gaps[..., left[done]] = (gaps + step_gaps)[..., done]
        if not going.any():
            break
        keep = np.flatnonzero(going)
        left, free = left[keep], free.take(keep, axis=-1)
        counts, slopes, reach, m, gaps, step_m, step_gaps, best, size = (
            array.take(keep, axis=-1)
            for array in (counts, slopes, reach, m, gaps, step_m, step_gaps, best, size)
        )
    return found_m, found_gaps


def _starting_gaps(counts: Floats, means: Floats, free: Flags) -> Floats:
    """Criteria that fit right and wrong answers separately, averaged by their numbers."""
    eased = counts + 0.05 * (counts[0] + counts[1] > 0)
    from_here = running_sum(eased[:, :, ::-1], axis=2)[:, :, ::-1]
    total = from_here[:, :, :1]
    mean = means[:, :, None]
    criteria = mean - ndtri(ndtr(mean) * from_here[:, :, 1:] / total)
    gaps = np.diff((criteria * total).sum(axis=0) / total.sum(axis=0), axis=1, prepend=0.0)
    return np.where(free, gaps, _UNREACHABLE)


def _widened(gaps: Floats, step: Floats) -> Floats:
    """`gaps + step` to first order, but never zero or less, so the criteria stay in order."""
    return np.where(step >= 0, gaps + step, gaps * gaps / (gaps - step))


def _evaluate(counts: Floats, means: Floats, gaps: Floats) -> _Point:
    x = np.empty_like(counts)
    x[:, :, 0] = means
    np.subtract(means[:, :, None], running_sum(gaps, axis=1), out=x[:, :, 1:])
    np.maximum(x, -37.0, out=x)
    density = np.exp(-0.5 * x * x - 0.5 * math.log(2 * math.pi))
    # Phi is kept as a whole part and a signed tail, or differences near 1 would lose all digits.
    whole = (~np.signbit(x)).astype(float)
    tail = np.copysign(ndtr(-np.abs(x)), x)
    above = whole[:, :, 0] - tail[:, :, 0]
    whole[:, :, :-1] -= whole[:, :, 1:]
    tail[:, :, :-1] -= tail[:, :, 1:]
    chance = np.maximum(whole - tail, 1e-300)

    total = counts.sum(axis=2)
    log_likelihood = (counts * np.log(chance)).sum(axis=2) - total * np.log(above)
    # A criterion's density, relative to the chance of the bin above it and of the bin below it.
    upper = density / chance
    lower = np.empty_like(upper)
    lower[:, :, 0] = density[:, :, 0] / above
    lower[:, :, 1:] = density[:, :, 1:] / chance[:, :, :-1]
    pull_up, pull_down = counts * upper, np.empty_like(upper)
    pull_down[:, :, 0] = total * lower[:, :, 0]
    pull_down[:, :, 1:] = counts[:, :, :-1] * lower[:, :, 1:]
    gradient = pull_up - pull_down
    lower[:, :, 0] *= -1  # the first term divides the chances, where the others subtract
    diagonal = x * gradient + pull_up * upper + pull_down * lower
    beside = -pull_up[:, :, :-1] * lower[:, :, 1:]
    row_sums = diagonal.copy()
    row_sums[:, :, :-1] += beside
    row_sums[:, :, 1:] += beside
    summed = log_likelihood.sum(axis=(0, 1))
    return _Point(summed, chance, density, above, gradient, diagonal, beside, row_sums)


def _profile(point: _Point, slopes: Floats, free: Flags) -> tuple[Floats, Floats, Floats, Floats]:
    """Eliminate the criteria.

    Returns the score and curvature of meta-d', the criteria's own step, and how far they follow
    a unit step of meta-d'.
    """
    pull = -(point.gradient[0] + point.gradient[1])[:, 1:] * free
    weighted = slopes[:, :, None] * point.row_sums
    border = (weighted[0] + weighted[1])[:, 1:] * free
    diagonal = np.where(free, (point.diagonal[0] + point.diagonal[1])[:, 1:], 1.0)
    beside = (point.beside[0] + point.beside[1])[:, 1:] * free[:, 1:]

    both = np.stack([pull, border])
    last = diagonal.shape[1] - 1
    for k in range(last):
        factor = beside[:, k] / diagonal[:, k]
        diagonal[:, k + 1] -= factor * beside[:, k]
        both[:, :, k + 1] -= factor * both[:, :, k]
    both[:, :, last] /= diagonal[:, last]
    for k in reversed(range(last)):
        both[:, :, k] = (both[:, :, k] - beside[:, k] * both[:, :, k + 1]) / diagonal[:, k]
    own, follow = both

    score = (slopes * point.gradient.sum(axis=2)).sum(axis=(0, 1))
    curvature = (slopes * weighted.sum(axis=2)).sum(axis=(0, 1))
    score += (border * own).sum(axis=(0, 1))
    curvature -= (border * follow).sum(axis=(0, 1))
    return score, curvature, own, follow


def _newton_step(
    counts: Floats, slopes: Floats, m: Floats, gaps: Floats, free: Flags, reach: Floats
) -> tuple[Floats, Floats, Floats, Flags]:
    """The log likelihood here, the steps of meta-d' and the gaps, and whether it is concave."""
    point = _evaluate(counts, slopes * m, gaps)
    score, curvature, own, follow = _profile(point, slopes, free)
    # The likelihood is concave in the criteria but not always in meta-d': go uphill regardless.
    step = np.clip(score / np.abs(curvature), -_MAX_STEP / reach, _MAX_STEP / reach)
    moves = own + follow * step
    moves[:, 1:] -= moves[:, :-1]
    return point.log_likelihood, step, moves * free, curvature > 0


def _derivatives(counts: Floats, slopes: Floats, m: Floats, gaps: Floats) -> tuple[Floats, Floats]:
    """How the maximum moves with each count and each slope, by the implicit function theorem."""
    point = _evaluate(counts, slopes * m, gaps)
    _, curvature, _, follow = _profile(point, slopes, (counts[0] + counts[1])[:, 1:] > 0)
    along = slopes[:, :, None] - np.pad(follow, ((0, 0), (1, 0), (0, 0)))
    flow = point.density * along
    into_bin = -np.diff(flow, axis=2, append=0.0) / point.chance
    by_count = np.where(counts > 0, into_bin - (flow[:, :, 0] / point.above)[:, :, None], 0.0)
    by_slope = point.gradient.sum(axis=2) - m * (point.row_sums * along).sum(axis=2)
    return by_count / curvature, by_slope / curvature
