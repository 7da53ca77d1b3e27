"""The permutation test that every study uses.

A statistic takes a matrix with one rearrangement in each row, as made by `swaps` or `orderings`,
and returns a value for each row that is near zero under the null hypothesis.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from metagauge.core.estimate import Estimate, Floats, Ints
from metagauge.stats.cell_counts import CellCounts
from metagauge.stats.draws import Chunks, Resampling, swapped_clusters
from metagauge.stats.rates import wilson


@dataclass(frozen=True)
class Rearrangements:
    unchanged: Ints
    draw: Callable[[Resampling], Chunks]
    n: int
    note: str = ""


def swaps(pairs: CellCounts, width: int = 0) -> Rearrangements:
    """Each cluster's two sides change places with probability one half.

    A row says how many clusters of each kind were swapped; `pairs.cell_counts` turns that into
    the number of swapped pairs in each cell. `width` warns of wider matrices in the statistic.
    """
    draw = partial(swapped_clusters, pairs.copies, width=max(width, *pairs.kinds.shape))
    return Rearrangements(np.zeros_like(pairs.copies), draw, pairs.n, pairs.note)


def orderings(n: int) -> Rearrangements:
    """A row is a random order of `range(n)`, with which to index labels. Sort the data first."""
    order = np.arange(n)

    def draw(resampling: Resampling) -> Chunks:
        for rng, size in resampling.chunks(n):
            yield rng.permuted(np.tile(order, (size, 1)), axis=1)

    return Rearrangements(order, draw, n)


def permutation_p(
    statistic: Callable[[Ints], Floats],
    rearrangements: Rearrangements,
    resampling: Resampling,
    alternative: Literal["two-sided", "greater"] = "two-sided",
    credit: float = 1.0,
) -> Estimate:
    """`(1 + as extreme) / (1 + usable draws)`. The interval is the Monte Carlo error of p.

    `credit` is the share of the observed statistic that counts.
    """
    n = rearrangements.n
    if n == 0:
        return Estimate.undefined("no trials", 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        observed = credit * float(statistic(rearrangements.unchanged[None, :])[0])
        if math.isnan(observed):
            return Estimate.undefined("undefined", n)
        draws = np.concatenate([statistic(chunk) for chunk in rearrangements.draw(resampling)])
    usable = draws[~np.isnan(draws)]
    if alternative == "two-sided":
        observed, usable = abs(observed), np.abs(usable)
    # Rounding must not break a tie with the observed value.
    extreme = int(np.sum((usable >= observed) | np.isclose(usable, observed, 1e-6, 1e-9)))
    p, lost = wilson(1 + extreme, 1 + len(usable)), len(draws) - len(usable)
    return Estimate(p.value, p.ci_low, p.ci_high, n).noted(
        rearrangements.note, f"{lost} of {len(draws)} permutations unusable" if lost else ""
    )


def paired_mean_p(differences: ArrayLike, pairs: CellCounts, resampling: Resampling) -> Estimate:
    """Test that the cells' differences average zero.

    Swapping leaves the clusters' sum of squares unchanged, so the sum ranks the draws exactly as
    the studentised mean would.
    """
    by_kind = pairs.kinds @ np.asarray(differences, dtype=float)
    return permutation_p(
        lambda swapped: (pairs.copies - 2.0 * swapped) @ by_kind, swaps(pairs), resampling
    )
