"""Rates, means and differences over a table of trials.

`values` is a column's name, or one value for each row. Missing values are left out. The columns
`family` and `item_id`, where present, say which trials are not independent (see `tally`).
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from metagauge.core.estimate import Estimate, Flags, Floats, Ints
from metagauge.errors import UserError
from metagauge.measures.diagnosis import why_differences_untested
from metagauge.stats.bootstrap import Resampling, bootstrap, weighted_mean
from metagauge.stats.cell_counts import MIN_CLUSTERS, CellCounts, tally
from metagauge.stats.permutation import paired_mean_p
from metagauge.stats.rates import cell_rate, rate_difference

Values: TypeAlias = "str | pd.Series[Any] | NDArray[Any]"


class PairedTest(NamedTuple):
    difference: Estimate
    p: Estimate

    def named(self, metric: str) -> dict[str, Estimate]:
        return {f"{metric}_difference": self.difference, f"{metric}_p": self.p}


def numbers(trials: pd.DataFrame, values: Values) -> Floats:
    """One float for each row: NaN where missing, 0 or 1 for a boolean."""
    column = trials[values] if isinstance(values, str) else pd.Series(values)
    if isinstance(values, pd.Series) and not values.index.equals(trials.index):
        column = values.loc[trials.index]
    return column.to_numpy(dtype=float, na_value=np.nan)


def tally_trials(
    trials: pd.DataFrame, *columns: ArrayLike, where: Flags | None = None
) -> CellCounts:
    """Tally the columns, in the rows `where`, clustered as the trials are."""
    rows = slice(None) if where is None or where.all() else where
    items = _labels(trials, "item_id", None)
    families = _labels(trials, "family", items)
    return tally(
        *(np.asarray(column)[rows] for column in columns),
        families=None if families is None else families[rows],
        items=None if items is None else items[rows],
    )


def clusters(trials: pd.DataFrame) -> Ints:
    """For each row, a number from 0 for the trials that `tally_trials` keeps together."""
    items = _labels(trials, "item_id", None)
    families = _labels(trials, "family", items)
    labels = items if families is None or len(np.unique(families)) < MIN_CLUSTERS else families
    return np.arange(len(trials)) if labels is None else np.unique(labels, return_inverse=True)[1]


def with_numbered_clusters(trials: pd.DataFrame) -> pd.DataFrame:
    """The same trials, but quicker to tally many times. They can no longer be paired."""
    items = _labels(trials, "item_id", None)
    labels = {"item_id": items, "family": _labels(trials, "family", items)}
    numbered = {name: codes for name, codes in labels.items() if codes is not None}
    if all(np.diff(np.sort(codes)).all() for codes in numbered.values()):
        return trials.drop(columns=list(numbered))
    return trials.assign(**numbered)


def rate(trials: pd.DataFrame, values: Values) -> Estimate:
    """The share that is true, with a Wilson interval."""
    hit = numbers(trials, values)
    counted = tally_trials(trials, hit == 1, where=~np.isnan(hit))
    return cell_rate(counted, counted.columns[0])


def mean(trials: pd.DataFrame, values: Values, resampling: Resampling) -> Estimate:
    x = numbers(trials, values)
    counted = tally_trials(trials, x, where=~np.isnan(x))
    return bootstrap(lambda counts: weighted_mean(counts, counted.columns[0]), counted, resampling)


def difference(
    trials: pd.DataFrame, values: Values, first: Values, resampling: Resampling
) -> Estimate:
    """The mean where `first` is true minus the mean where it is false. Unpaired."""
    x, side = numbers(trials, values), numbers(trials, first)
    counted = tally_trials(trials, x, side == 1, where=~np.isnan(x + side))
    x, in_first = counted.columns
    if _binary(x):
        return rate_difference(counted, (x, in_first), (x, ~in_first))
    return bootstrap(
        lambda counts: weighted_mean(counts, x, in_first) - weighted_mean(counts, x, ~in_first),
        counted,
        resampling,
        undefined="no trials in one of the groups",
    )


def shared_trials(
    first: pd.DataFrame, second: pd.DataFrame, on: Sequence[str] = ("item_id", "repeat")
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The trials that both tables hold, row for row. Keys that a table lacks are ignored."""
    keys = [key for key in on if key in first and key in second]
    if not keys or keys == ["repeat"]:
        raise UserError(f"Trials cannot be paired without the column {on[0]}.")
    code = np.zeros(len(first) + len(second), dtype=np.intp)
    for key in keys:
        labels, names = pd.factorize(np.concatenate([first[key], second[key]]))
        code = np.where((code < 0) | (labels < 0), -1, code * len(names) + labels)
    sides = np.split(code, [len(first)])
    if any(len(np.unique(side[side >= 0])) < np.sum(side >= 0) for side in sides):
        raise UserError(f"Trials cannot be paired: several share one {' and '.join(keys)}.")
    shared, here, there = np.intersect1d(sides[0], sides[1], return_indices=True)
    here, there = here[shared >= 0], there[shared >= 0]
    order = np.argsort(here)
    return (
        first.take(here[order]).reset_index(drop=True),
        second.take(there[order]).reset_index(drop=True),
    )


def paired_difference(
    trials: pd.DataFrame, first: Values, second: Values, resampling: Resampling
) -> PairedTest:
    """The mean of first minus second, where each row holds both (see `shared_trials`)."""
    a, b = numbers(trials, first), numbers(trials, second)
    both = ~np.isnan(a - b)
    pairs = tally_trials(trials, a - b, where=both)
    (gap,) = pairs.columns
    if pairs.n == 0:
        nothing = Estimate.undefined("no shared trials", 0)
        return PairedTest(nothing, nothing)
    if _binary(a[both]) and _binary(b[both]):
        estimate = rate_difference(pairs, (gap > 0, True), (gap < 0, True))
        return PairedTest(estimate, paired_mean_p(gap, pairs, resampling))  # an exact sign test
    estimate = bootstrap(lambda counts: weighted_mean(counts, gap), pairs, resampling)
    if reason := why_differences_untested(gap, pairs.counts):
        return PairedTest(estimate, Estimate.undefined(reason, pairs.n))
    return PairedTest(estimate, paired_mean_p(gap, pairs, resampling))


def _binary(values: Floats) -> bool:
    return bool(np.all((values == 0) | (values == 1)))


def _labels(trials: pd.DataFrame, column: str, otherwise: Ints | None) -> Ints | None:
    """Whole numbers for a column's labels. Rows without one are grouped by `otherwise`, or not."""
    if column not in trials:
        return None
    if trials[column].dtype == np.intp:
        return trials[column].to_numpy()
    codes, names = trials[column].array.factorize()
    spare = np.arange(len(codes)) if otherwise is None else otherwise - otherwise.min(initial=0)
    return np.where(codes >= 0, codes, len(names) + spare)
