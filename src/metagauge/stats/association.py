"""The permutation test of whether binned confidence holds any information about being right."""

import numpy as np

from metagauge.core.estimate import Estimate, Flags, Floats, Ints
from metagauge.stats.cell_counts import CellCounts
from metagauge.stats.discrimination import information
from metagauge.stats.draws import Chunks, Resampling
from metagauge.stats.permutation import Rearrangements, permutation_p
from metagauge.stats.ratings import QUARTILES, quantile_bins


def association_p(trials: CellCounts, resampling: Resampling) -> Estimate:
    """Shuffle correctness over a tally of confidence and correctness, with both grades in it.

    A shuffle treats the trials as independent. Where they are not, the observed information is
    divided by its design effect (Rao and Scott, 1981).
    """
    confidence, right = trials.columns
    _, level = np.unique(confidence, return_inverse=True)
    place = quantile_bins(np.bincount(level, trials.counts).astype(float), QUARTILES.bins)[level]
    members = place == np.unique(place)[:, None]
    sizes, errors = ((members @ (trials.counts * w)).astype(np.intp) for w in (1, ~right))

    def draw(resampling: Resampling) -> Chunks:
        for rng, size in resampling.chunks(len(sizes)):
            yield rng.multivariate_hypergeometric(sizes, int(errors.sum()), size)

    def statistic(wrong: Ints) -> Floats:
        return information(np.array([(sizes - wrong).T, wrong.T], dtype=float)[:, None])

    effect = 1.0 if trials.independent else max(1.0, _design_effect(trials, members, right))
    note = f"allows for a design effect of {effect:.1f}" if effect >= 1.05 else ""
    shuffles = Rearrangements(errors, draw, trials.n, trials.note)
    return permutation_p(statistic, shuffles, resampling, "greater", credit=1 / effect).noted(note)


def _design_effect(trials: CellCounts, members: Flags, right: Flags) -> float:
    """How much more the covariances of grade and bin vary than with independent trials."""
    weights = trials.counts / trials.n
    shares = members @ weights
    products = (members.T - shares) / np.sqrt(shares) * (right - right @ weights)[:, None]
    products -= weights @ products
    alone = trials.counts @ (products**2).sum(axis=1)
    together = trials.copies @ ((trials.kinds @ products) ** 2).sum(axis=1)
    return float(together / alone * trials.clusters / max(1, trials.clusters - 1)) if alone else 1.0
