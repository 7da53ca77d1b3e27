"""A paired permutation test for any measure on rating tables.

Two scales differ in their ties even at equal sensitivity, so swapping their ratings is not exact.
Dividing each draw's difference by that draw's own standard error keeps the test valid in large
samples (Chung and Romano, 2013), and it stays exact where the two sides are exchangeable.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import eye_array, vstack

from metagauge.core.estimate import Estimate, Floats, Ints
from metagauge.stats.bootstrap import Resampling
from metagauge.stats.cell_counts import CellCounts
from metagauge.stats.discrimination import auroc2_of_clusters, auroc2_with_influence
from metagauge.stats.permutation import permutation_p, swaps
from metagauge.stats.ratings import Ratings

WithInfluence = Callable[[Floats], tuple[Floats, Floats]]
"""From tables to their values, and the derivative of the value by each count."""


def studentised_p(
    measure: WithInfluence,
    pairs: CellCounts,
    sides: tuple[Ratings, Ratings],
    codes: tuple[Ints, Ints],
    levels: int,
    resampling: Resampling,
    bias: float = 0.0,
) -> Estimate:
    """`codes` puts each side's confidence levels on a common axis of length `levels`.

    `bias` is taken off the observed difference. It is what one side may owe to its sparser bins,
    which the swaps would even out.
    """
    first, second = (
        (pairs.kinds @ side.places(code[side.level], levels).T).tocsr()
        for side, code in zip(sides, codes, strict=True)
    )
    kinds, width = first.shape
    shape: tuple[int, ...] = (2, sides[0].responses, levels)
    if measure is auroc2_with_influence and 4 * kinds < width:  # the same test, on smaller arrays
        measure = auroc2_of_clusters(vstack([first, second]).T.toarray().reshape(*shape, -1))
        first, second = (eye_array(kinds, 2 * kinds, k=at, format="csr") for at in (0, kinds))
        shape = (2 * kinds,)
    copies = pairs.copies.astype(float)[:, None]
    first_total, second_total, moved = first.T @ copies, second.T @ copies, (second - first).T

    def side_of(counts: Floats) -> tuple[Floats, Floats]:
        value, influence = measure(counts.reshape(*shape, -1))
        return value, influence.reshape(counts.shape)

    def statistic(rows: Ints) -> Floats:
        swapped = np.ascontiguousarray(rows.T, dtype=float)
        change = moved @ swapped
        (a, on_a), (b, on_b) = side_of(first_total + change), side_of(second_total - change)
        if_kept, if_swapped = first @ on_a - second @ on_b, second @ on_a - first @ on_b
        variance = np.einsum("kd,kd,kd->d", copies - swapped, if_kept, if_kept)
        variance += np.einsum("kd,kd,kd->d", swapped, if_swapped, if_swapped)
        return np.asarray((a - b) / np.sqrt(variance + 1e-10 / pairs.n))

    credit = 1.0
    if bias:
        gap = abs(side_of(first_total)[0][0] - side_of(second_total)[0][0])
        credit = 1 - bias / max(gap, bias)
    return permutation_p(statistic, swaps(pairs, width), resampling, credit=credit)
