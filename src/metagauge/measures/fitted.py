"""d', meta-d' and the M-ratio of rated trials, with their resamples."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from metagauge.core.estimate import Estimate, Floats
from metagauge.measures.approximation import FITTED
from metagauge.measures.diagnosis import warnings, why_undefined
from metagauge.measures.rated import Rated
from metagauge.stats.bootstrap import Resampling, interval
from metagauge.stats.meta_d import REASONS, fit
from metagauge.stats.ratings import Binning, binned

_BATCH = 10_000


def fitted_metrics(
    rated: Rated, binnings: Sequence[Binning], resampling: Resampling
) -> list[dict[str, Estimate]]:
    """For each binning, `FITTED` and `confidence_bins`."""
    ((table, levels),) = rated.observed
    reasons = [why_unfitted(FITTED, table, levels, binning) for binning in binnings]
    # d' is the same for any bins, and a single one spares the fit.
    used = [Binning(1) if why["meta_d"] else b for b, why in zip(binnings, reasons, strict=True)]
    distinct = list(dict.fromkeys(used))
    if not reasons[0]["d_prime"]:
        (values,), (draws,) = resampled_fits(rated, distinct, resampling)

    results = []
    for binning, fitted_with, why in zip(binnings, used, reasons, strict=True):
        found = {}
        for row, name in enumerate(FITTED):
            at = row, distinct.index(fitted_with)
            estimate = Estimate.undefined(why[name], rated.n)
            if not why[name]:
                estimate = interval(float(values[at]), draws[at], rated.trials)
                estimate = estimate.noted(*warnings(name, table), rated.note)
            found[name] = estimate.noted(rated.model_note if rated.n else "")
        found["confidence_bins"] = _occupied(rated, binning) if rated.n else found["meta_d"]
        results.append(found)
    return results


def why_unfitted(
    names: Sequence[str], table: Floats, levels: Floats, binning: Binning
) -> dict[str, str]:
    """For each of these of `FITTED`, why it has no value, or else nothing."""
    reasons = {name: why_undefined(name, table, levels, binning) for name in names}
    if hopeful := [name for name in names if not reasons[name]]:
        fits = fit(binned(table, levels, binning))
        reasons |= {n: REASONS[fits.reason[0]] for n in hopeful if np.isnan(getattr(fits, n)[0])}
    return reasons


def resampled_fits(
    rated: Rated, binnings: Sequence[Binning], resampling: Resampling, ratio_only: bool = False
) -> tuple[Floats, Floats]:
    """Values (sides, `FITTED`, binnings), and their draws along a further axis.

    All binnings are fitted together, since with many ties they often give the same table.
    """
    shape = len(binnings), 2, 2 if rated.two_class else 1, max(b.bins for b in binnings)

    def merged(table: Floats, levels: Floats, binning: Binning) -> Floats:
        bins = np.zeros((*shape[1:], table.shape[-1]))
        bins[:, :, : binning.bins] = binned(table, levels, binning)
        return bins.reshape(-1, table.shape[-1])

    def fits(flat: Floats) -> Floats:
        tables = np.moveaxis(flat.reshape(*shape, -1), 0, -2).reshape(*shape[1:], -1)
        found = np.array(fit(tables, ratio_only=ratio_only)[: len(FITTED)], dtype=float)
        return found.reshape(len(FITTED), len(binnings), -1)

    def in_batches(flat: Floats) -> Floats:
        starts = range(0, flat.shape[-1], _BATCH)
        return np.concatenate([fits(flat[:, at : at + _BATCH]) for at in starts], axis=-1)

    return rated.bootstrap([partial(merged, binning=b) for b in binnings], resampling, in_batches)


def _occupied(rated: Rated, binning: Binning) -> Estimate:
    by_bin = binned(*rated.observed[0], binning).sum(axis=(0, 1))
    return Estimate.exact(int(np.count_nonzero(by_bin)), rated.n, f"of {binning.bins}, for meta-d'")
